"""One SQLite file with numbered migrations: `schema/KIND/N/*.sql` takes it from version N - 1 to N."""

import errno
import json
import os
import sqlite3
import threading
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from researcher.core.errors import StoreError
from researcher.store.sqlite import files
from researcher.store.sqlite.faults import check_release, damaged, explained, fault

_SCHEMAS = Path(__file__).parent / "schema"
_BUSY_SECONDS = 60
_UNWRITABLE = ("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR")
AMONG = "IN (SELECT value FROM json_each(?))"  # takes `listed(...)`, however long


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


class Database:
    """Safe to share between threads. Each has a connection to itself for as long as it reads or writes.

    One that can't be opened for writing is opened for reading, and `check_writable` says why.
    """

    def __init__(self, path: Path, kind: str) -> None:
        self.path, self._kind = path.absolute(), kind
        self._idle: list[sqlite3.Connection] = []
        self._held = threading.local()
        self._writer = threading.RLock()  # SQLite's own wait is a poll, which would starve a thread
        self._closed, self._unwritable = False, ""
        # mode=rw, so that a collection which has just been deleted is not made again, empty.
        self._uri, self._pragmas = files.uri(self.path, "mode=rw"), ["synchronous=NORMAL"]
        check_release()
        try:
            with explained(path):
                if not path.exists():
                    files.create(path)
                files.check_size(path)
                self._inode, self._written = path.stat().st_ino, files.last_written(path)
                self._open()
        except BaseException:
            self.close()
            raise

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
        self.check_writable()
        # In WAL, a read that turns into a write fails at once instead of waiting.
        with self._writer, self._begun("BEGIN IMMEDIATE"):
            yield

    def snapshot(self) -> AbstractContextManager[None]:
        """The reads inside it all see one moment."""
        return self._begun("BEGIN")

    def connect(self, **options: Any) -> sqlite3.Connection:
        connection: sqlite3.Connection = sqlite3.connect(
            self._uri, timeout=_BUSY_SECONDS, uri=True, check_same_thread=False, **options
        )
        try:
            for pragma in (*self._pragmas, "foreign_keys=ON", "secure_delete=ON"):
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()  # or Windows would not let the file be set aside
            raise
        return connection

    @property
    def is_stale(self) -> bool:
        """Whether to open it again: it has gone or been replaced, or what kept it read-only may be over."""
        try:
            is_unsure = self._unwritable and (
                self._is_permitted or files.last_written(self.path) != self._written
            )
            return bool(is_unsure) or self.path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def check_writable(self) -> None:
        if self._unwritable:
            raise StoreError(self._unwritable)

    def check(self) -> None:
        """Read all of it, and raise `DamagedStore` at any flaw."""
        # Some releases, such as 3.40, see NULLs that aren't there in tables without row ids.
        if self.rows(
            "SELECT 1 FROM pragma_integrity_check(2000000000) "
            "WHERE integrity_check != 'ok' AND integrity_check NOT LIKE 'NULL value in %' LIMIT 1"
        ):
            raise damaged(self.path, "part of it is garbled")
        for (index,) in self.rows("SELECT name FROM sqlite_master WHERE sql LIKE '%USING fts5%'"):
            with self.transaction():
                self.rows(f"INSERT INTO {index} ({index}) VALUES ('integrity-check')")

    def scrub(self) -> None:
        """Leave no byte of deleted rows in the file or its log."""
        self.rows("VACUUM")
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """A connection that is in use closes when its thread has done."""
        self._closed = True
        self._let_go()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with explained(self.path):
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

    @property
    def _is_permitted(self) -> bool:
        return os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)

    def _open(self) -> None:
        if not self._is_permitted:
            return self._open_to_read(fault(self.path, PermissionError(errno.EACCES, "")))
        try:
            is_old = self._is_old()
            self.rows("PRAGMA journal_mode=WAL")
            return self._migrate() if is_old else None
        except StoreError as error:
            if not getattr(error.__cause__, "sqlite_errorname", "").startswith(_UNWRITABLE):
                raise
            return self._open_to_read(error)

    def _open_to_read(self, why: StoreError) -> None:
        self._let_go()
        self._uri, self._pragmas = files.uri_without_locks(self.path), ["locking_mode=EXCLUSIVE"]
        if self._is_old():  # it is migrated in memory, which lasts as long as `_copy` does
            self._let_go()
            with closing(self.connect()) as original:
                self._uri, self._pragmas = f"file:{uuid.uuid4().hex}?mode=memory&cache=shared", []
                self._copy = self.connect()
                original.backup(self._copy)
            self._migrate()
        self._unwritable = str(why)

    def _let_go(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @property
    def _latest(self) -> int:
        return max(int(folder.name) for folder in (_SCHEMAS / self._kind).iterdir())

    def _is_old(self) -> bool:
        if (found := int(self.value("PRAGMA user_version"))) > (latest := self._latest):
            raise StoreError(
                f"{self.path} has format version {found}, and this release reads up to {latest}. "
                "Upgrade researcher to open it."
            )
        return found < latest

    def _migrate(self) -> None:
        with self.transaction():
            for version in range(self.value("PRAGMA user_version") + 1, self._latest + 1):
                for script in sorted((_SCHEMAS / self._kind / str(version)).glob("*.sql")):
                    self._run_script(script.read_text("utf-8"))
            self.rows(f"PRAGMA user_version={self._latest}")

    def _run_script(self, script: str) -> None:
        """Statement by statement, since `executescript` would commit."""
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.rows(statement)
                statement = ""
