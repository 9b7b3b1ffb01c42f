"""What belongs to one call of a service that threads share: its events, consent, folder and cancellation."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path

from researcher.core.errors import Cancelled
from researcher.core.events import SILENT, Reporter

# Given a query and why the user is asked, it returns the query to send, or None to send nothing.
Confirm = Callable[[str, str], str | None]
POLL_SECONDS = 0.05  # how long any wait goes on before it looks for a cancellation


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    report: Reporter = SILENT
    confirm: Confirm | None = None  # None in a script
    folder: Path | None = None  # where the user stands: None for the process's own
    cancels: tuple[threading.Event, ...] = ()  # setting any of them stops the call
    timeout: float | None = None
    started: float = field(default_factory=time.monotonic)

    @property
    def here(self) -> Path:
        return (self.folder or Path.cwd()).resolve()

    def locate(self, path: str | Path) -> Path:
        """A path as the user typed it, made absolute. Links in it are not followed."""
        given = Path(path).expanduser()
        return given if given.is_absolute() else self.here / given

    def check(self) -> None:
        if any(cancel.is_set() for cancel in self.cancels):
            raise Cancelled("the call was cancelled.")
        if self.timeout is not None and time.monotonic() - self.started > self.timeout:
            raise Cancelled(f"the call was stopped after {self.timeout:g} s. Give it a longer timeout.")

    def also_ended_by(self, cancel: threading.Event) -> "Call":
        """For a part of the work that may be given up alone."""
        return replace(self, cancels=(*self.cancels, cancel))

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make it the `current_call()`. A new thread has none, and a generator must not yield inside."""
        self.check()
        token = _CURRENT.set(self)
        try:
            yield
        finally:
            _CURRENT.reset(token)


_CURRENT: ContextVar[Call | None] = ContextVar("call", default=None)


def current_call() -> Call:
    """For the parts that calls share, such as the encoders: whom to tell, and whether to go on."""
    return _CURRENT.get() or Call()
