"""LangGraph's checkpoints, in the history's file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from langgraph.checkpoint.sqlite import SqliteSaver

from researcher.store.sqlite.database import Database
from researcher.store.sqlite.faults import explained


class Checkpoints(SqliteSaver):
    """It fails as the rest of the store does, with the cause named."""

    def __init__(self, db: Database) -> None:
        db.check_writable()
        self._path = db.path
        with explained(db.path):
            super().__init__(db.connect())
            self.setup()

    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        with explained(self._path), super().cursor(transaction) as cursor:
            yield cursor
