"""The files that a run has to read: its own list, or its part of a queue that several machines share."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from researcher.ingest.scanning import Found
from researcher.store.interface import CollectionStore, Queue
from researcher.store.records import Update

_AT_ONCE, _PAUSE_SECONDS = 64, 0.5


class Waiting:
    def __init__(self, files: Sequence[Found], store: CollectionStore) -> None:
        self.left, self._store = deque(files), store

    def take(self) -> Found | None:
        """None while nothing is free, though some may be `left`."""
        return self.left.popleft() if self.left else None

    def finish(self, file: Found, update: Update) -> bool:
        self._store.apply(update)
        return True


class Queued(Waiting):
    """It takes only files that this machine has found itself. One that a dead machine held comes free."""

    def __init__(
        self, files: Sequence[Found], store: CollectionStore, queue: Queue, is_due: Callable[[Found], bool]
    ) -> None:
        super().__init__(files, store)
        self._queue, self._is_due, self._resumes = queue, is_due, 0.0

    def take(self) -> Found | None:
        while self.left and time.monotonic() >= self._resumes:
            files = [self.left.popleft() for _ in range(min(_AT_ONCE, len(self.left)))]
            by_path = {str(file.path): file for file in files}
            claimed, undone = self._queue.claim(list(by_path))
            others = [file for file in files if str(file.path) in undone]
            if claimed is None:
                self.left.extend(others)
                self._resumes = time.monotonic() + _PAUSE_SECONDS * bool(others)
                continue
            self.left.extendleft(reversed(others))
            # Another machine may have stored it between this one's survey and its offer.
            if self._is_due(by_path[claimed]):
                return by_path[claimed]
            self._queue.finish(claimed, Update())
        return None

    def finish(self, file: Found, update: Update) -> bool:
        if not (is_stored := self._queue.finish(str(file.path), update)):
            self.left.append(file)  # to see that whoever has it now gets to the end
        return is_stored
