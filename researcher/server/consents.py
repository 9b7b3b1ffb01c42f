"""A web query waits here while the client is asked whether it may leave."""

import queue
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from researcher.core.call import POLL_SECONDS, Call, Confirm, current_call
from researcher.core.errors import Missing

_PATIENCE = 240  # seconds; silence is a no, and comes before a specialist's own time is up


@dataclass(frozen=True, slots=True)
class Consent:
    id: str
    query: str
    why: str


class Consents:
    def __init__(self) -> None:
        self._waiting: dict[str, queue.SimpleQueue[str | None]] = {}

    def asker(self, call: Call) -> Confirm:
        def confirm(query: str, why: str) -> str | None:
            id, until = secrets.token_hex(8), time.monotonic() + _PATIENCE
            reply = self._waiting[id] = queue.SimpleQueue()
            try:
                cast(Callable[[object], None], call.report.emit)(Consent(id, query, why))
                while time.monotonic() < until:
                    call.check()
                    current_call().check()
                    with suppress(queue.Empty):
                        return reply.get(timeout=POLL_SECONDS)
                call.report.warn("nothing was sent to the web, since nobody said that it may be.")
                return None
            finally:
                self._waiting.pop(id, None)

        return confirm

    def reply(self, id: str, query: str | None) -> None:
        if not (waiting := self._waiting.pop(id, None)):
            raise Missing("that query is no longer waiting, and was not sent. Ask the question again.")
        waiting.put(query)
