"""A workspace's collections, each in a folder of its own."""

import shutil
import threading
from pathlib import Path

from researcher.store.sqlite.collection_reads import DATABASE_FILE
from researcher.store.sqlite.collection_writes import SqliteCollection


class SqliteStore:
    def __init__(self, home: Path) -> None:
        self._folder = home / "collections"
        self._web = home / "web_cache" / ".index" / "web"  # hidden, so that indexing web_cache/ passes it by
        self._open: dict[Path, SqliteCollection] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self._folder.glob(f"[!.]*/{DATABASE_FILE}"))

    def open(self, name: str) -> SqliteCollection:
        return self._at(self._folder / name)

    def delete(self, name: str) -> None:
        with self._lock:
            if opened := self._open.pop(self._folder / name, None):
                opened.db.close()
            for leftover in self._folder.glob(".deleted-*"):
                shutil.rmtree(leftover, ignore_errors=True)
            # Renamed first, so that an interruption never leaves half a collection under its name.
            shutil.rmtree((self._folder / name).rename(self._folder / f".deleted-{name}"))

    def has_web_cache(self) -> bool:
        return self._web.exists()

    def web_cache(self) -> SqliteCollection:
        return self._at(self._web)

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].db.close()

    def _at(self, folder: Path) -> SqliteCollection:
        with self._lock:
            # Another process may have removed it, and made a new one under the same name.
            if folder in self._open and self._open[folder].db.replaced:
                self._open.pop(folder).db.close()
            if folder not in self._open:
                self._open[folder] = SqliteCollection(folder)
            return self._open[folder]
