"""Which of a shared collection's files this machine has had, and with which bytes.

A folder here may be an old or partial copy of the team's. What it never had is not missing from it.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from researcher.core.errors import StoreError
from researcher.core.whole_files import write_whole
from researcher.store.mounts import Mounted
from researcher.store.records import FileRecord

_VERSION = "1"


class Sightings:
    """A line for each, hashed, so that no name outlasts a `remove`. Write under the collection's lock."""

    def __init__(self, file: Path, mounted: Mounted) -> None:
        self._file, self._mounted, self._marks = file, mounted, set[str]()
        with suppress(FileNotFoundError):
            version, *marks = file.read_text("ascii", "replace").split() or [_VERSION]
            if version != _VERSION:
                raise StoreError(
                    f"{file} has format version {version}, and this release reads up to {_VERSION}. "
                    "Upgrade researcher to use it."
                )
            self._marks = set(marks)

    def has(self, path: str, digest: str | None = None) -> bool:
        return self._mark(path, digest) in self._marks

    def add(self, records: Iterable[FileRecord]) -> None:
        if new := {self._mark(x.path, digest) for x in records for digest in (None, x.digest)} - self._marks:
            self._marks |= new
            write_whole(self._file, "\n".join([_VERSION, *self._marks]).encode())

    def _mark(self, path: str, digest: str | None) -> str:
        return hashlib.blake2b(ascii((self._mounted.find(path), digest)).encode(), digest_size=8).hexdigest()
