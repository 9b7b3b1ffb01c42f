"""Read-only SQL over a spreadsheet's tables or a user's SQLite file, with a time limit and no file access."""

import re
import sqlite3
import threading
import time
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Literal

from researcher.core.errors import StoreError

Cell = str | int | float | None
Kind = Literal["number", "date", "text"]
SECONDS = 5.0
MOST_ROWS = 30
_MOST_VALUES = 20_000
_SAMPLE_ROWS = 500
_LONGEST_VALUE = 1_000_000
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T].*)?")
_QUOTED = re.compile(r"""'(?:[^']|'')*'|"((?:[^"]|"")*)\"""")
_FILE_FUNCTIONS = {"load_extension", "readfile", "writefile", "fts3_tokenizer"}


class QueryFailed(StoreError):
    """The query is wrong, too slow, or would do more than read."""


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Kind
    values: tuple[str, ...] = ()  # of a text column, unless they are too many


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    columns: tuple[Column, ...]


@dataclass(frozen=True, slots=True)
class Rows:
    header: tuple[str, ...]
    rows: list[tuple[Cell, ...]]  # the first MOST_ROWS
    count: int
    tables: frozenset[str]  # those that the query read


class Workbook:
    """Safe to share between threads."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self._read: set[str] = set()
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.executescript("PRAGMA query_only=ON; PRAGMA temp_store=MEMORY; PRAGMA trusted_schema=OFF")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        connection.set_authorizer(partial(_authorize, self._read))
        weakref.finalize(self, connection.close)

    @classmethod
    def of_tables(cls, tables: Sequence[tuple[str, Sequence[str], Sequence[Sequence[Cell]]]]) -> "Workbook":
        """Each table is a name, a header and rows."""
        connection = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        try:
            with connection:
                for name, header, rows in tables:
                    columns = ", ".join(f"{identifier(column)} COLLATE NOCASE" for column in header)
                    connection.execute(f"CREATE TABLE {identifier(name)} ({columns})")
                    marks = ", ".join("?" * len(header))
                    connection.executemany(f"INSERT INTO {identifier(name)} VALUES ({marks})", rows)
        except sqlite3.Error as error:
            connection.close()
            raise QueryFailed(str(error)) from error
        return cls(connection)

    @classmethod
    def of_file(cls, path: Path) -> "Workbook":
        try:
            uri = f"{path.resolve().as_uri()}?mode=ro"
            return cls(sqlite3.connect(uri, SECONDS, uri=True, check_same_thread=False, cached_statements=0))
        except sqlite3.Error as error:
            raise QueryFailed(str(error)) from error

    @cached_property
    def headers(self) -> dict[str, tuple[str, ...]]:
        """Each table's column names, which cost no scan to find."""
        sql = """SELECT name FROM sqlite_master WHERE type IN ('table', 'view')
                 AND name NOT LIKE 'sqlite_%' AND sql NOT LIKE 'CREATE VIRTUAL%'"""
        names = [str(name) for (name,) in self._run(sql, _MOST_VALUES).rows]
        return {name: self._run(f"SELECT * FROM {identifier(name)} LIMIT 0", 0).header for name in names}

    def sheet(self, name: str) -> Sheet:
        return Sheet(name, tuple(self._column(name, column) for column in self.headers[name]))

    def query(self, sql: str) -> Rows:
        # SQLite reads an unknown name in double quotes as a string, and would sum it to 0 with no error.
        strict = _QUOTED.sub(lambda m: m[0] if m[1] is None else _backticked(m[1].replace('""', '"')), sql)
        return self._run(strict, MOST_ROWS)

    def _column(self, table: str, name: str) -> Column:
        cells = f"{identifier(name)} FROM {identifier(table)} WHERE {identifier(name)} <> ''"
        sample = [cell for (cell,) in self._run(f"SELECT {cells} LIMIT {_SAMPLE_ROWS}", _SAMPLE_ROWS).rows]
        if sample and all(isinstance(cell, int | float) for cell in sample):
            return Column(name, "number")
        if sample and all(isinstance(cell, str) and _ISO_DATE.fullmatch(cell) for cell in sample):
            return Column(name, "date")
        found = self._run(f"SELECT DISTINCT {cells} LIMIT {_MOST_VALUES + 1}", _MOST_VALUES)
        values = tuple(cell for (cell,) in found.rows if isinstance(cell, str))
        return Column(name, "text", values if found.count <= _MOST_VALUES else ())

    def _run(self, sql: str, most_rows: int) -> Rows:
        with self._lock:
            self._read.clear()
            end = time.monotonic() + SECONDS
            self._connection.set_progress_handler(lambda: time.monotonic() > end, 1000)
            try:
                cursor = self._connection.execute(sql)
                rows = cursor.fetchmany(most_rows) if most_rows else []
                count = len(rows) + sum(1 for _ in cursor)
            except (sqlite3.Error, ValueError, MemoryError) as error:
                late = time.monotonic() > end
                raise QueryFailed(f"the query ran past {SECONDS:g} s" if late else str(error)) from error
            header = tuple(column[0] for column in cursor.description or ())
            return Rows(header, rows, count, frozenset(self._read))


def _authorize(read: set[str], action: int, first: str | None, second: str | None, *_: str | None) -> int:
    if action == sqlite3.SQLITE_READ and first:
        read.add(first)
    reads = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ)
    computes = action == sqlite3.SQLITE_FUNCTION and second not in _FILE_FUNCTIONS
    return sqlite3.SQLITE_OK if reads or computes else sqlite3.SQLITE_DENY


def identifier(name: str) -> str:
    return '"{}"'.format(name.replace("\0", "").replace('"', '""'))


def literal(value: str | float) -> str:
    return "'{}'".format(value.replace("'", "''")) if isinstance(value, str) else f"{value:.15g}"


def _backticked(name: str) -> str:
    return "`{}`".format(name.replace("`", "``"))
