"""A workspace with a collection for each of some organisations."""

from collections.abc import Sequence
from pathlib import Path

from researcher.core.events import SILENT
from researcher.core.settings import Settings
from researcher.ingest.library_run import index_paths
from researcher.resources import Resources


def indexed(settings: Settings, folders: Sequence[Path]) -> Resources:
    resources = Resources(settings)
    for folder in folders:
        docs = [folder / "docs"]
        list(
            index_paths(
                settings, resources.encoders, resources.library(), docs, SILENT, collection=folder.name
            )
        )
    return resources
