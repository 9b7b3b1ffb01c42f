"""`remove`: purge a path or a collection from every store."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Removal:
    collections: tuple[str, ...]  # those that are gone as a whole
    paths: tuple[str, ...]  # of the documents
    runs: int  # the past runs that held or named them
    saved_answers: tuple[Path, ...]  # left in place: they are the user's own files
    notes: int = 0  # kept in the page, that held them
    corrections: int = 0  # of their cells, and ticks
