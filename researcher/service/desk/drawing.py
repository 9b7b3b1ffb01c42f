"""Pages as pictures. PDFium may crash or hang, and two threads must not call it, so other processes draw."""

import queue
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from researcher.core.call import POLL_SECONDS, current_call
from researcher.core.errors import UnreadableFile
from researcher.ingest.worker import TooSlow, Worker
from researcher.resources import Resources
from researcher.service.desk.shelves import document_in
from researcher.service.desk.viewing import can_be_drawn

MOST_PIXELS = 4000  # along the longer side
_SECONDS, _WORKERS = 10, 2


class Easel:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._seconds = min(_SECONDS, resources.settings.read_timeout)
        self._workers = [
            Worker(replace(resources.settings, read_timeout=self._seconds)) for _ in range(_WORKERS)
        ]
        self._idle = queue.LifoQueue[Worker]()  # so the second starts only when the first is busy
        for worker in self._workers:
            self._idle.put(worker)

    def warm_up(self) -> None:
        worker = self._taken()
        try:
            worker.start()
        finally:
            self._idle.put(worker)

    def draw(self, name: str, id: int, page: int, pixels: int) -> bytes:
        """A JPEG. The file must be the one that was indexed, or the marks would lie."""
        collection, document = document_in(self._resources, name, id)
        if not can_be_drawn(collection.store.files([document.path]).get(document.path)):
            raise UnreadableFile(f"{document.file} has changed or gone, or has no pages to draw.")
        worker = self._taken()
        try:
            return worker.draw(Path(document.path), page, pixels)
        except TooSlow:
            raise UnreadableFile(
                f"page {page} took over {self._seconds:g} s to draw. Read its text."
            ) from None
        except UnreadableFile as error:
            raise UnreadableFile(f"page {page} can't be drawn: it isn't there, or {error}") from None
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def _taken(self) -> Worker:
        while True:
            current_call().check()
            with suppress(queue.Empty):
                return self._idle.get(timeout=POLL_SECONDS)
