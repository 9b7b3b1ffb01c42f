"""Excel workbooks."""

from researcher.ingest.readers.excel.excel_file import read, read_sheets

__all__ = ["read", "read_sheets"]
