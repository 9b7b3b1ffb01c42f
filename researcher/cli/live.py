"""What a run shows on stderr as it goes: a live tree in a terminal, and plain lines elsewhere."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from researcher.cli.console import is_fancy, say, say_event
from researcher.cli.progress import ProgressLine
from researcher.core.events import (
    Event,
    Finished,
    Noted,
    Progress,
    RouteChosen,
    StepEnded,
    StepStarted,
    Token,
    Warned,
)
from researcher.core.plain_text import plain
from researcher.core.recorder import Recorder
from researcher.core.runs import Step

if TYPE_CHECKING:
    from rich.live import Live
    from rich.text import Text

_MOST_LINES, _DRAFT_CHARS = 14, 600


def tree_lines(steps: Sequence[Step], parent: str | None = None, prefix: str = "") -> Iterator[str]:
    children = [step for step in steps if step.parent == parent]
    for step in children:
        last = step is children[-1]
        state = "…" if step.seconds is None else f"{step.seconds:.2f} s" + ("" if step.ok else ", failed")
        detail = f" ({step.detail[:48]})" if step.detail else ""
        yield plain(f"{prefix}{'└─' if last else '├─'} {step.name}{detail}  {state}")
        yield from tree_lines(steps, step.id, prefix + ("   " if last else "│  "))


class RunView:
    def __init__(self, *, verbose: bool = False) -> None:
        self._verbose = verbose
        self._recorder, self._progress = Recorder(), ProgressLine()
        self._live: Live | None = None
        self._draft = self._count = ""
        self._lock = threading.RLock()

    def __call__(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, StepStarted) or (
                isinstance(event, StepEnded) and event.id in self._recorder.steps
            ):
                self._recorder(event)
                self._start()
            elif isinstance(event, Token):
                self._draft += event.text
            elif isinstance(event, Progress) and self._live:
                self._count = f"{event.task} {event.done} of {event.total}"
            elif isinstance(event, Progress):
                self._progress(event)
            elif isinstance(event, Finished):
                steps = self.stop()
                for line in tree_lines(steps) if self._verbose else ():
                    print(line, file=sys.stderr)
            elif isinstance(event, Warned | Noted) or (self._verbose and isinstance(event, RouteChosen)):
                with self._paused():
                    say_event(
                        Noted(f"Route: {event.route}, as {event.reason}.")
                        if isinstance(event, RouteChosen)
                        else event
                    )

    def stop(self) -> list[Step]:
        if self._live:
            self._live.stop()
        self._progress.clear()
        steps = list(self._recorder.steps.values())
        self._live, self._recorder, self._draft, self._count = None, Recorder(), "", ""
        return steps

    def confirm(self, query: str, why: str) -> str | None:
        with self._lock, self._paused():
            say(f"{why} This would be sent to the web:".strip())
            say(f"  {query}", "bold")
            choice = ask_user("Send, edit or skip? [y/e/N] ").lower()
            if choice.startswith("e"):
                return ask_user("Query: ") or None
            return query if choice in ("y", "yes", "send") else None

    @contextmanager
    def _paused(self) -> Iterator[None]:
        self._progress.clear()
        if live := self._live:
            live.stop()
            self._live = None
        yield
        if live:
            self._start()

    def _start(self) -> None:
        if not self._live and is_fancy(sys.stderr):
            from rich.console import Console
            from rich.live import Live

            self._live = Live(
                console=Console(stderr=True),
                get_renderable=self._drawn,
                transient=True,
                refresh_per_second=10,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()

    def _drawn(self) -> "Text":
        from rich.text import Text

        lines = [*tree_lines(list(self._recorder.steps.values())), self._count][-_MOST_LINES:]
        return Text.assemble(
            ("\n".join(filter(None, lines)), "dim"), "\n" + plain(self._draft[-_DRAFT_CHARS:])
        )


def can_prompt() -> bool:
    return sys.stdin is not None and not sys.stdin.closed and sys.stdin.isatty() and sys.stderr.isatty()


def ask_user(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()
