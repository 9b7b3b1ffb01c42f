"""Progress with the time left: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from contextlib import AbstractContextManager

from researcher.cli.console import is_fancy, say, say_event
from researcher.core.events import Event, Progress

_BAR = 24
_LOG_EVERY_SECONDS, _DRAW_EVERY_SECONDS = 10, 0.1


class ProgressLine(AbstractContextManager["ProgressLine"]):
    def __init__(self) -> None:
        self._fancy = is_fancy(sys.stderr)
        self._first: Progress | None = None
        self._started = self._shown = time.monotonic()

    def __call__(self, event: Event) -> None:
        if not isinstance(event, Progress):
            self.clear()
            say_event(event)
            return
        now = time.monotonic()
        if not self._first or event.task != self._first.task or event.done < self._first.done:
            self._first, self._started = event, now
        if event.done >= event.total:
            self.clear()
            self._first = None
        elif now - self._shown >= (_DRAW_EVERY_SECONDS if self._fancy else _LOG_EVERY_SECONDS):
            self._shown = now
            self._show(event, (now - self._started) / max(1, event.done - self._first.done))

    def __exit__(self, *_: object) -> None:
        self.clear()  # so that an error starts on a clean line

    def clear(self) -> None:
        if self._fancy:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def _show(self, event: Progress, seconds_each: float) -> None:
        minutes, seconds = divmod(round(seconds_each * (event.total - event.done)), 60)
        count = f"{event.done:,} of {event.total:,}" + (
            f", {minutes}:{seconds:02} left" if seconds_each else ""
        )
        if self._fancy:
            bar = ("━" * (_BAR * event.done // event.total)).ljust(_BAR, "·")
            print(f"\r\x1b[K{event.task:9} {bar} {count}", end="", file=sys.stderr, flush=True)
        else:
            say(f"{event.task}: {count}")
