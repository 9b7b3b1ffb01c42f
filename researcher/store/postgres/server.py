"""Transactions on the server, tried again when a connection is lost."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import psycopg

from researcher.core.call import current_call
from researcher.core.errors import LeftOut, Refused, StoreError
from researcher.net.door import Door
from researcher.store.postgres.address import Address
from researcher.store.postgres.connection import Connection, Rows, Statement
from researcher.store.postgres.faults import explained, may_pass

T = TypeVar("T")
_READ_SECONDS = 60
_READERS_WAIT, _WRITERS_WAIT, _PAUSE = 3, 30, 0.2  # seconds, for a server that was there and has gone
_MOST_IDLE = 8
# A writer that falls silent loses its transaction, or it would hold up all the others.
_ENTER = """
    SELECT set_config('search_path', concat_ws(',', quote_ident(%s), (
               SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'vector'
           ), 'pg_temp'), true),
           set_config('jit', 'off', true), set_config('work_mem', '64MB', true),
           set_config('statement_timeout', %s, true),
           set_config('idle_in_transaction_session_timeout', '60s', true)"""


def entering(schema: str, *, to_read: bool = False) -> list[Statement]:
    """What each transaction begins with."""
    mode = "REPEATABLE READ READ ONLY" if to_read else "READ COMMITTED"
    return [(f"BEGIN ISOLATION LEVEL {mode}", ()), (_ENTER, (schema, f"{_READ_SECONDS * to_read}s"))]


class Server:
    """It keeps its own idle connections, since psycopg's pool would hide why one can't be made."""

    def __init__(self, url: str, door: Door) -> None:
        self.address, self.door = Address.of(url), door
        self._idle: list[Connection] = []
        self._lock = threading.Lock()
        self._was_reached = self._was_permitted = False
        self._outage: tuple[float, StoreError] | None = None  # and until when it is taken to last

    def read(self, schema: str, statements: Sequence[Statement], subject: str) -> list[Rows]:
        """In one round trip, and from one snapshot."""
        batch = [*entering(schema, to_read=True), *statements, ("COMMIT", ())]
        return self.run(lambda each: each.batch(batch), subject, to_read=True)[2:-1] if statements else []

    def write(self, schema: str, statements: Sequence[Statement], subject: str) -> list[Rows]:
        batch = [*entering(schema), *statements, ("COMMIT", ())]
        return self.run(lambda each: each.batch(batch), subject)[2:-1]

    def run(self, work: Callable[[Connection], T], subject: str, *, to_read: bool = False) -> T:
        """`work` may be done twice, since a commit's reply can be lost."""
        started = time.monotonic()
        if to_read and (outage := self._outage) and started < outage[0]:
            raise outage[1].with_traceback(None)
        lost_at = None
        while True:
            try:
                return self._once(work, to_read)
            except psycopg.Error as error:
                now = time.monotonic()
                is_first, lost_at = lost_at is None, lost_at or now
                patience = _READERS_WAIT if to_read else _WRITERS_WAIT
                if not may_pass(error) or not self._was_reached or now - lost_at > patience:
                    raise self._noted(error, subject, now - started) from None
                self.close()  # the idle ones have most likely gone too
                time.sleep(0 if is_first else _PAUSE)
                current_call().check()

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for connection in idle:
            connection.close()

    def _once(self, work: Callable[[Connection], T], to_read: bool) -> T:
        with self._lock:
            idle = self._idle.pop() if self._idle else None
        connection = idle or self._connected()
        connection.deadline = time.monotonic() + _READ_SECONDS if to_read else float("inf")
        try:
            result = work(connection)
        except BaseException:
            connection.close()  # which rolls back, whatever state it is in
            raise
        with self._lock:
            self._idle.append(connection)
            if len(self._idle) > _MOST_IDLE:
                self._idle.pop(0).close()
        return result

    def _connected(self) -> Connection:
        if self.address.is_remote and not self._was_permitted:
            try:
                self.door.permit("database", self.address.shown, "the terms and vectors of searches")
            except (Refused, StoreError) as error:
                raise LeftOut(f"the shared collections are left out, since {error}") from None
            self._was_permitted = True
        connection = Connection.to(self.address.options)
        self._was_reached = True
        return connection

    def _noted(self, error: psycopg.Error, subject: str, waited: float) -> StoreError:
        """One question makes many calls, and only the first should wait for a server that is away."""
        failure = explained(error, self.address, subject)
        if may_pass(error) or isinstance(error, psycopg.errors.QueryCanceled):
            self._outage, self._was_reached = (time.monotonic() + min(2 * waited, 20), failure), False
        return failure
