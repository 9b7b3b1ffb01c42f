"""A limit on the whole of a call.

A library's timeout is for one read, so a server that drips bytes outlasts it, and a name look-up has
none. The work therefore runs on a daemon thread, which holds up neither the caller nor the exit.
"""

import queue
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Generic, TypeVar

from researcher.net.faults import Fault, as_faults

T = TypeVar("T")


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        """Never zero, which a socket takes to mean "don't block"."""
        return max(0.001, self._end - time.monotonic())

    @property
    def missed(self) -> Fault:
        return Fault("timeout", f"did not answer within {self.seconds:.3g} s")

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise self.missed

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


class Pending(Generic[T]):
    """Work that has begun on a thread of its own."""

    def __init__(self, items: Generator[T], deadline: Deadline) -> None:
        self._deadline = deadline
        self._arrived: queue.SimpleQueue[tuple[T] | Exception | None] = queue.SimpleQueue()
        self._unwanted = threading.Event()
        threading.Thread(target=self._produce, args=[items], daemon=True).start()

    def result(self) -> T:
        with closing(self.items()) as items:
            return next(items)

    def items(self) -> Generator[T]:
        try:
            while (item := self._arrived.get(timeout=self._deadline.left)) is not None:
                if isinstance(item, Exception):
                    raise (
                        self._deadline.missed if isinstance(item, Fault) and item.kind == "timeout" else item
                    )
                yield item[0]
                self._deadline.check()
        except queue.Empty:
            raise self._deadline.missed from None
        finally:
            self._unwanted.set()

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
