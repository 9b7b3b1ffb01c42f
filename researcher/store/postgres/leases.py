"""The queue of files and the collection's lock, as leases by the server's clock. A dead machine's lapse."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from researcher.core.call import Call, current_call
from researcher.core.errors import ResearcherError
from researcher.store.postgres.connection import Rows, Statement
from researcher.store.postgres.writes import PostgresWriter
from researcher.store.records import Update

_POLL_SECONDS = 0.2
_UNTIL = "clock_timestamp() + make_interval(secs => %(seconds)s)"
_IS_FREE = "(queue.holder IS NULL OR queue.holder = %(me)s OR queue.until < clock_timestamp())"


class Leases:
    """One run's."""

    def __init__(self, collection: PostgresWriter, seconds: float) -> None:
        self._collection, self._seconds, self._me = collection, seconds, secrets.token_hex(12)

    @contextmanager
    def kept_alive(self) -> Iterator["Leases"]:
        ended = threading.Event()

        def renew() -> None:
            while not ended.wait(self._seconds / 4):
                with suppress(ResearcherError):  # the run's own next write will say so
                    self._write(f"UPDATE queue SET until = {_UNTIL} WHERE holder = %(me)s")

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield self
        finally:
            ended.set()
            with suppress(ResearcherError), Call(timeout=2).active():  # the run's own may be cancelled
                self._write("UPDATE queue SET holder = NULL WHERE holder = %(me)s")

    def lock(self, on_wait: Callable[[], None]) -> Statement:
        """Returns a statement that gives a row for as long as the lock is this run's."""
        sql = f"""INSERT INTO queue VALUES ('', NULL, %(me)s, {_UNTIL}) ON CONFLICT (path)
                  DO UPDATE SET holder = %(me)s, until = {_UNTIL} WHERE {_IS_FREE} RETURNING 1"""
        if not self._write(sql):
            on_wait()
            while not self._write(sql):
                current_call().check()
                time.sleep(_POLL_SECONDS)
        return "SELECT 1 FROM queue WHERE path = '' AND holder = %s", [self._me]

    def offer(self, sizes: Mapping[str, int], under: Sequence[Path]) -> None:
        mounted = self._collection.mounted
        given = {"paths": list(map(mounted.stored, sizes)), "sizes": list(sizes.values())}
        inside = (
            "EXISTS (SELECT FROM unnest(%(under)s::text[]) top WHERE starts_with(path || '/', top || '/'))"
        )
        unwanted = f"{inside} AND {_IS_FREE} AND path NOT IN (SELECT unnest(%(paths)s::text[]))"
        self._write(f"DELETE FROM queue WHERE {unwanted}", under=mounted.known(map(str, under)), **given)
        rows = "unnest(%(paths)s::text[], %(sizes)s::bigint[])"
        self._write(f"INSERT INTO queue (path, size) SELECT * FROM {rows} ON CONFLICT DO NOTHING", **given)

    def claim(self, paths: Sequence[str]) -> tuple[str | None, set[str]]:
        here = {self._collection.mounted.stored(path): path for path in paths}
        among = "path = ANY(%(paths)s::text[])"
        sql = f"""WITH claimed AS (
                      UPDATE queue SET holder = %(me)s, until = {_UNTIL} WHERE path = (
                          SELECT path FROM queue WHERE {among} AND {_IS_FREE}
                          ORDER BY array_position(%(paths)s::text[], path) LIMIT 1 FOR UPDATE SKIP LOCKED)
                      RETURNING path)
                  SELECT path, path IN (SELECT * FROM claimed) FROM queue WHERE {among}"""
        rows = self._write(sql, paths=list(here))
        claimed = next((here[path] for path, is_mine in rows if is_mine), None)
        return claimed, {here[path] for path, is_mine in rows if not is_mine}

    def finish(self, path: str, update: Update) -> bool:
        sql = "DELETE FROM queue WHERE path = %s AND holder = %s RETURNING 1"
        return self._collection.apply_if(update, (sql, [self._collection.mounted.stored(path), self._me]))

    def _write(self, sql: str, **given: object) -> Rows:
        own = self._collection
        statement: Statement = sql, given | {"me": self._me, "seconds": self._seconds}
        return own.server.write(own.schema, [statement], own.name)[0]
