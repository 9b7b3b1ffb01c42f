"""OpenDocument text."""

from researcher.ingest.readers.opendocument.text_file import read

__all__ = ["read"]
