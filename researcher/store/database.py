"""One SQLite file with numbered migrations: `schema/KIND/N/*.sql` takes it from version N - 1 to N."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from researcher.core.errors import StoreError

_SCHEMAS = Path(__file__).parent / "schema"
_BUSY_SECONDS = 60


class Database:
    """Safe to share between threads."""

    def __init__(self, path: Path, kind: str) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._commits = 0
        with self._explained():
            for folder in reversed([folder for folder in path.parents if not folder.exists()]):
                folder.mkdir(mode=0o700, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._connection.row_factory = sqlite3.Row
            self._inode = path.stat().st_ino
            self._migrate(kind)

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[sqlite3.Row]:
        with self._lock, self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def many(self, sql: str, parameters: Iterable[Sequence[Any]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, parameters)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. An inner transaction joins the outer one."""
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield
                return
            # In WAL, a read that turns into a write fails at once instead of waiting.
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()
                self._commits += 1

    @property
    def revision(self) -> tuple[int, int]:
        """Differs after any transaction, of this process or another."""
        return self._commits, self.value("PRAGMA data_version")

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
        with self._lock:
            self._connection.close()

    def _migrate(self, kind: str) -> None:
        latest = max(int(folder.name) for folder in (_SCHEMAS / kind).iterdir())
        if (found := self.value("PRAGMA user_version")) > latest:
            self.close()
            raise StoreError(
                f"{self.path} has format version {found}, and this release reads up to {latest}. "
                "Upgrade researcher to open it."
            )
        for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON"):
            self.rows(f"PRAGMA {pragma}")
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
                self._connection.execute(statement)
                statement = ""

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            raise StoreError(
                f"cannot use {self.path}: {error}. Check the disk's free space and the file's permissions."
            ) from error
