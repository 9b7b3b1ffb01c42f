"""The calls that a service is serving, so that nothing is closed under them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from researcher.core.call import Call

T = TypeVar("T")


class InFlight:
    def __init__(self) -> None:
        self._count = 0
        self._changed = threading.Condition()
        self._closing = threading.Event()

    @contextmanager
    def serving(self, call: Call) -> Iterator[None]:
        with self._changed:
            call = call.also_ended_by(self._closing)
            self._count += 1
        try:
            with call.active():
                yield
        finally:
            with self._changed:
                self._count -= 1
                self._changed.notify_all()

    def stepwise(self, call: Call, steps: Iterator[T]) -> Iterator[T]:
        """Between two steps the thread is the caller's again, and may serve another call."""
        while True:
            with self.serving(call):
                try:
                    step = next(steps)
                except StopIteration:
                    return
            yield step

    @contextmanager
    def drained(self) -> Iterator[None]:
        """Cancels the calls and waits for them to end. Later ones start once the block is left."""
        with self._changed:
            while self._count:
                self._closing.set()
                self._changed.wait()
            self._closing = threading.Event()
            yield
