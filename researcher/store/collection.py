"""A collection: one database, and what this process has worked out from it."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from researcher.store.database import Database

T = TypeVar("T")
DATABASE_FILE = "collection.sqlite"
VECTORS_FILE = "vectors.faiss"


class Collection:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self.folder = folder
        self.db = Database(folder / DATABASE_FILE, "collection")
        self._cache: dict[object, tuple[tuple[int, int], Any]] = {}
        self._cache_lock = threading.RLock()

    def meta(self, key: str) -> str | None:
        value: str | None = self.db.value("SELECT value FROM meta WHERE key = ?", [key])
        return value

    def set_meta(self, key: str, value: str) -> None:
        self.db.many("INSERT OR REPLACE INTO meta VALUES (?, ?)", [(key, value)])

    @property
    def embedder(self) -> str | None:
        """The name of the model that made its vectors."""
        return self.meta("embedder")

    @property
    def apart(self) -> bool:
        """Whether it is searched only by name, or from inside its folder."""
        return self.meta("apart") == "yes"

    @property
    def roots(self) -> list[Path]:
        """The folders and single files that were given to `index`."""
        return [Path(row[0]) for row in self.db.rows("SELECT path FROM roots ORDER BY path")]

    def cached(self, build: Callable[["Collection"], T]) -> T:
        """`build(self)`, kept until the database changes. `build` is the key: pass a named function."""
        with self._cache_lock:
            revision = self.db.revision
            if build not in self._cache or self._cache[build][0] != revision:
                self._cache[build] = revision, build(self)
            value: T = self._cache[build][1]
            return value
