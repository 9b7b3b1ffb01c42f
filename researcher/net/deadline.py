"""A limit on the whole of a call.

A library's timeout is for one read, so a server that drips bytes outlasts it, and a name look-up has
none. The work therefore runs on a daemon thread, which holds up neither the caller nor the exit.
"""

import queue
import socket
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from contextvars import copy_context
from typing import Generic, TypeVar

from researcher.core.call import POLL_SECONDS, current_call
from researcher.net.faults import Fault, as_faults

T = TypeVar("T")


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._call = current_call()
        self._end = time.monotonic() + seconds
        self._connections: list[socket.socket] = []

    @property
    def left(self) -> float:
        """Never zero, which a socket takes to mean "don't block"."""
        return max(0.001, self._end - time.monotonic())

    @property
    def missed(self) -> Fault:
        return Fault("timeout", f"did not answer within {self.seconds:.3g} s")

    def check(self) -> None:
        try:
            self._call.check()
            if time.monotonic() >= self._end:
                raise self.missed
        except Exception:
            self._hang_up()
            raise

    def watch(self, connection: socket.socket) -> None:
        """Close it once the wait is given up. A model that still reads its prompt would otherwise go on."""
        self._connections.append(connection)
        self.check()

    def start(self, work: Callable[[], T]) -> "Pending[T]":
        def once() -> Generator[T]:
            yield work()

        return Pending(once(), self)

    def call(self, work: Callable[[], T]) -> T:
        """Its result, or a `Fault`."""
        return self.start(work).result()

    def stream(self, items: Generator[T]) -> Generator[T]:
        """Its items as they come, or a `Fault`."""
        return Pending(items, self).items()

    def _hang_up(self) -> None:
        for connection in self._connections:
            with suppress(OSError):  # it has closed already
                socket.socket.shutdown(connection, socket.SHUT_RDWR)  # under TLS, which another thread is in


class Pending(Generic[T]):
    """Work that has begun on a thread of its own."""

    def __init__(self, items: Generator[T], deadline: Deadline) -> None:
        self._deadline = deadline
        self._arrived: queue.SimpleQueue[tuple[T] | Exception | None] = queue.SimpleQueue()
        self._unwanted = threading.Event()
        threading.Thread(target=copy_context().run, args=[self._produce, items], daemon=True).start()

    def result(self) -> T:
        with closing(self.items()) as items:
            return next(items)

    def items(self) -> Generator[T]:
        try:
            while (item := self._next()) is not None:
                if isinstance(item, Exception):
                    raise (
                        self._deadline.missed if isinstance(item, Fault) and item.kind == "timeout" else item
                    )
                yield item[0]
                self._deadline.check()
        finally:
            self._unwanted.set()

    def _next(self) -> tuple[T] | Exception | None:
        while True:
            with suppress(queue.Empty):
                return self._arrived.get(timeout=min(POLL_SECONDS, self._deadline.left))
            self._deadline.check()

    def _produce(self, items: Generator[T]) -> None:
        try:
            with as_faults(), closing(items):
                for item in items:
                    self._arrived.put((item,))
                    if self._unwanted.is_set():
                        break  # which closes the connection, and that makes a model stop writing
            self._arrived.put(None)
        except Exception as error:
            self._arrived.put(error)
