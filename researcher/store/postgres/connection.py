"""A connection whose waits can be cancelled, and which sends a batch of statements in one round trip."""

import logging
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import psycopg
from psycopg.abc import RV, Buffer, PQGen
from psycopg.adapt import Dumper

from researcher.core.call import current_call

Statement = tuple[str, Sequence[object] | Mapping[str, object]]
Rows = list[Any]

logging.getLogger("psycopg").addHandler(logging.NullHandler())  # each failure is raised too


def storable(text: str) -> bytes:
    """Postgres takes no NUL and no lone surrogate. Each becomes one other character, so offsets hold."""
    return text.replace("\0", "\ufffd").encode(errors="replace")


class _Text(Dumper):
    def dump(self, obj: str) -> Buffer:
        return storable(obj)


class Connection(psycopg.Connection[Any]):
    deadline = float("inf")

    @classmethod
    def to(cls, options: Mapping[str, Any]) -> "Connection":
        """Nothing is prepared or set for the session, since a pooler may give each transaction another."""
        made = cls.connect(autocommit=True, prepare_threshold=None, **options)
        made.adapters.register_dumper(str, _Text)
        return made

    def batch(self, statements: Iterable[Statement]) -> list[Rows]:
        with self.pipeline():
            cursors = [self.execute(sql.encode(), given or None, binary=True) for sql, given in statements]
        return [cursor.fetchall() if cursor.description else [] for cursor in cursors]

    def rows(self, sql: str, *given: object) -> Rows:
        return self.batch([(sql, given)])[0]

    def load(self, table: str, rows: Sequence[Sequence[object]] | str) -> None:
        """Text must be in the format of COPY already."""
        if rows:
            with self.cursor().copy(f"COPY {table} FROM STDIN".encode()) as copy:
                if isinstance(rows, str):
                    copy.write(storable(rows))
                for row in () if isinstance(rows, str) else rows:
                    copy.write_row(row)

    def wait(self, gen: PQGen[RV], *arguments: Any, **options: Any) -> RV:
        return super().wait(self._watched(gen), *arguments, **options)

    def _watched(self, steps: PQGen[RV]) -> PQGen[RV]:
        """psycopg comes back to it several times a second, whether the server has answered or not."""
        try:
            wanted = next(steps)
            while True:
                if not (ready := (yield wanted)):
                    current_call().check()
                    if time.monotonic() > self.deadline:
                        raise psycopg.errors.QueryCanceled("it did not answer in time")
                wanted = steps.send(ready)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
