"""Our copies of the files that were dropped on the page, in a folder for each collection."""

import filecmp
import os
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from researcher.core.errors import StoreError, UsageError
from researcher.core.plain_text import plain
from researcher.core.whole_files import write_whole
from researcher.store.library import checked_name
from researcher.store.notebook import PAGE_DATA

_VERSION = 1
_DEEPEST, _LONGEST_BYTES = 16, 200
_ABANDONED_SECONDS = 3600
_NOT_ON_EVERY_DISK = re.compile(r'[<>:"|?*\t\n]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.IGNORECASE)
_NAMING = threading.Lock()


class Uploads:
    def __init__(self, home: Path) -> None:
        self._root = (home / PAGE_DATA / "uploads").resolve()
        self._stamp = self._root / ".version"

    def folder(self, collection: str) -> Path:
        return self._root / checked_name(collection)

    def place(self, collection: str, name: str) -> Path:
        """Of the first file to come under this name."""
        return self.folder(collection).joinpath(*_parts(name))

    def holds(self, path: str | Path) -> bool:
        return Path(path).is_relative_to(self._root)

    def files(self) -> dict[str, list[Path]]:
        """By collection."""
        self._check_version()
        folders = sorted(self._root.glob("[!.]*"))
        return {each.name: [path for path in each.rglob("*") if path.is_file()] for each in folders}

    def add(self, collection: str, name: str, chunks: Iterable[bytes]) -> Path:
        """Whole or not at all. A file of the same name with other bytes is kept, and this one numbered."""
        wanted = first = self.place(collection, name)
        with self._explained():
            self._prepare()
            with tempfile.TemporaryDirectory(dir=self._root, prefix=".arriving-") as scratch:
                (draft := Path(scratch, "file")).touch(mode=0o600)
                with draft.open("wb") as file:
                    file.writelines(chunks)
                    file.flush()
                    os.fsync(file.fileno())
                others = (first.with_stem(f"{first.stem} ({n})") for n in count(2))
                with _NAMING:
                    while wanted.exists() and not filecmp.cmp(wanted, draft, shallow=False):
                        wanted = next(others)
                    wanted.parent.mkdir(parents=True, exist_ok=True)
                    return wanted if wanted.exists() else draft.replace(wanted)

    def purge(self, paths: Iterable[str], collections: Iterable[str], spared: Set[str]) -> None:
        """Those of the paths that are uploads, and all that went to the collections."""
        held = self.files()
        doomed = {*map(Path, paths), *(path for name in collections for path in held.get(name, ()))}
        with self._explained():
            for path in (path for own in held.values() for path in own):
                if path in doomed and str(path) not in spared:
                    path.unlink(missing_ok=True)
                    with suppress(OSError):  # it stops at the first folder that holds more
                        os.removedirs(path.parent)

    def _prepare(self) -> None:
        self._check_version()
        with _NAMING:
            for folder in reversed([each for each in self._stamp.parents if not each.exists()]):
                folder.mkdir(mode=0o700, exist_ok=True)
            if not self._stamp.exists():
                write_whole(self._stamp, b"%d\n" % _VERSION)
        for left in self._root.glob(".arriving-*"):  # by a kill
            with suppress(FileNotFoundError):
                if time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(left, ignore_errors=True)

    def _check_version(self) -> None:
        with self._explained(), suppress(FileNotFoundError):
            if (found := self._stamp.read_text("ascii", "replace").strip()) != str(_VERSION):
                raise StoreError(
                    f"{self._root} has format version {found}, and this release reads up to {_VERSION}. "
                    "Upgrade researcher to use it."
                )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"cannot use {self._root}: {error.strerror}. Check the disk's free space and its permissions."
            ) from error


def _parts(name: str) -> list[str]:
    """A name from a browser, as folders and a file that stay inside ours and that indexing will see."""
    cleaned = (_NOT_ON_EVERY_DISK.sub("_", plain(part).strip(" .~$")) for part in re.split(r"[/\\]", name))
    parts = list(filter(None, cleaned))
    if not 0 < len(parts) <= _DEEPEST or any(len(part.encode()) > _LONGEST_BYTES for part in parts):
        raise UsageError(
            f"a file's name needs 1 to {_LONGEST_BYTES} bytes, in under {_DEEPEST} folders. Rename it."
        )
    return parts
