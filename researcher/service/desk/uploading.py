"""Files that are dropped on the page."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath

from researcher.core.errors import UsageError
from researcher.ingest.limits import FILE_BYTES
from researcher.ingest.reading import SUFFIXES
from researcher.resources import Resources
from researcher.store.uploads import Uploads

__all__ = ["SUFFIXES", "UPLOAD_BYTES", "Uploaded", "Uploading"]

UPLOAD_BYTES = FILE_BYTES


@dataclass(frozen=True, slots=True)
class Uploaded:
    name: str  # that it is kept under
    namesake: str | None  # the path of another file that had its name


class Uploading:
    def __init__(self, resources: Resources) -> None:
        self._resources, self._uploads = resources, Uploads(resources.settings.home)

    def add(self, collection: str, name: str, chunks: Iterable[bytes]) -> Uploaded:
        if PurePath(name).name.startswith("~$"):
            raise UsageError("it is only the lock of a document that is open in Office.")
        if PurePath(name.strip(" .")).suffix.lower() not in SUFFIXES:
            raise UsageError("it is not in a format that can be read. Save it as PDF, DOCX or text.")
        library = self._resources.library()
        if collection in library.names() and (sharing := library.open(collection).store.sharing):
            sharing.require("writer")
        kept, first = self._uploads.add(collection, name, chunks), self._uploads.place(collection, name)
        return Uploaded(
            kept.relative_to(self.folder(collection)).as_posix(), None if kept == first else str(first)
        )

    def folder(self, collection: str) -> Path:
        return self._uploads.folder(collection)

    def unindexed(self) -> list[str]:
        """The collections with uploads that no run has looked at, as after a kill."""
        library, waiting = self._resources.library(), []
        for name, paths in self._uploads.files().items():
            if name not in library.damaged():
                known = library.open(name).store.files() if name in library.names() else {}
                waiting += [name] * any(str(path) not in known for path in paths)
        return waiting

    def drop_if_unreadable(self, collection: str) -> None:
        """After a whole run. With no collection to list them in, nobody could remove them."""
        if collection not in self._resources.library().names():
            self._uploads.purge((), [collection], spared=set())
