"""One SQLite file with numbered migrations: `schema/KIND/N/*.sql` takes it from version N - 1 to N."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from researcher.core.errors import StoreError

_SCHEMAS = Path(__file__).parent / "schema"
_BUSY_SECONDS = 60
AMONG = "IN (SELECT value FROM json_each(?))"  # takes `listed(...)`, however long


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


class Database:
    """Safe to share between threads. Each has a connection to itself for as long as it reads or writes."""

    def __init__(self, path: Path, kind: str) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        self._held = threading.local()
        self._writer = threading.RLock()  # SQLite's own wait is a poll, which would starve a thread
        self._closed = False
        with self._explained():
            for folder in reversed([folder for folder in path.parents if not folder.exists()]):
                folder.mkdir(mode=0o700, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            self._inode = path.stat().st_ino
            self._migrate(kind)

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._connection() as connection:
            try:
                return connection.execute(sql, parameters).fetchall()
            except UnicodeEncodeError:  # an argument that was typed in another encoding
                valid = [p.encode(errors="replace").decode() if isinstance(p, str) else p for p in parameters]
                return connection.execute(sql, valid).fetchall()

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def many(self, sql: str, parameters: Iterable[Sequence[Any]]) -> None:
        with self.transaction(), self._connection() as connection:
            connection.executemany(sql, parameters)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. An inner transaction joins the outer one."""
        # In WAL, a read that turns into a write fails at once instead of waiting.
        with self._writer, self._begun("BEGIN IMMEDIATE"):
            yield

    def snapshot(self) -> AbstractContextManager[None]:
        """The reads inside it all see one moment."""
        return self._begun("BEGIN")

    def connect(self, **options: Any) -> sqlite3.Connection:
        # mode=rw, so that a collection which has just been deleted is not made again, empty.
        uri = f"{self.path.absolute().as_uri()}?mode=rw"
        connection: sqlite3.Connection = sqlite3.connect(
            uri, timeout=_BUSY_SECONDS, uri=True, check_same_thread=False, **options
        )
        for pragma in ("synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    @property
    def replaced(self) -> bool:
        """Whether the open file has been deleted, or another has taken its place."""
        try:
            return self.path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def scrub(self) -> None:
        """Leave no byte of deleted rows in the file or its log."""
        self.rows("VACUUM")
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """A connection that is in use closes when its thread has done."""
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            if held := getattr(self._held, "connection", None):
                yield held
                return
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self.connect(isolation_level=None)
            self._held.connection = connection
            try:
                yield connection
            finally:
                self._held.connection = None
                self._idle.append(connection)
                if self._closed:
                    self.close()

    @contextmanager
    def _begun(self, begin: str) -> Iterator[None]:
        with self._connection() as connection:
            if connection.in_transaction:
                yield
                return
            connection.execute(begin)
            try:
                yield
                connection.commit()
            finally:
                connection.rollback()

    def _migrate(self, kind: str) -> None:
        latest = max(int(folder.name) for folder in (_SCHEMAS / kind).iterdir())
        if (found := self.value("PRAGMA user_version")) > latest:
            self.close()
            raise StoreError(
                f"{self.path} has format version {found}, and this release reads up to {latest}. "
                "Upgrade researcher to open it."
            )
        self.rows("PRAGMA journal_mode=WAL")
        if found < latest:
            with self.transaction():
                for version in range(self.value("PRAGMA user_version") + 1, latest + 1):
                    for script in sorted((_SCHEMAS / kind / str(version)).glob("*.sql")):
                        self._run_script(script.read_text("utf-8"))
                self.rows(f"PRAGMA user_version={latest}")

    def _run_script(self, script: str) -> None:
        """Statement by statement, since `executescript` would commit."""
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.rows(statement)
                statement = ""

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            raise StoreError(
                f"cannot use {self.path}: {error}. Check the disk's free space and the file's permissions."
            ) from error
