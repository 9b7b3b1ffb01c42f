"""What a person makes in the page, in one database."""

import threading
from collections.abc import Sequence
from pathlib import Path

from researcher.store.notebook import PAGE_DATA
from researcher.store.sqlite.database import AMONG, Database, listed
from researcher.store.sqlite.notebook.notes import Notes
from researcher.store.sqlite.notebook.reviews import Reviews
from researcher.store.traces import Traces


class Notebook:
    """Its file is opened on first use, and again once a damaged one has been moved away."""

    def __init__(self, home: Path) -> None:
        self._path = home / PAGE_DATA / "notebook.sqlite"
        self._opened: Database | None = None
        self._lock = threading.RLock()

    @property
    def notes(self) -> Notes:
        return Notes(self._db)

    @property
    def reviews(self) -> Reviews:
        return Reviews(self._db)

    def watched(self) -> list[str]:
        rows = self._db.rows("SELECT collection FROM watched") if self._path.exists() else []
        return [name for (name,) in rows]

    def watch(self, collection: str, *, on: bool) -> None:
        sql = "INSERT OR IGNORE INTO watched VALUES (?)" if on else "DELETE FROM watched WHERE collection = ?"
        self._db.many(sql, [(collection,)])

    def purge(self, traces: Traces, collections: Sequence[str]) -> tuple[int, int]:
        """`collections` are gone as a whole. Counts the notes and the marks that went."""
        with self._db.transaction():
            self._db.rows(f"DELETE FROM watched WHERE collection {AMONG}", [listed(collections)])
            counts = self.notes.purge(traces), self.reviews.purge(traces, collections)
        self._db.scrub()
        return counts

    def close(self) -> None:
        with self._lock:
            if self._opened:
                self._opened.close()
            self._opened = None

    @property
    def _db(self) -> Database:
        with self._lock:
            if self._opened and self._opened.is_stale:
                self.close()
            self._opened = self._opened or Database(self._path, "notebook")
            return self._opened
