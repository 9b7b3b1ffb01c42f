"""The one stream of events that feeds the terminal, the stored trace and the Python API."""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from researcher.core.results import Answer, Route


@dataclass(frozen=True, slots=True)
class RouteChosen:
    route: Route
    reason: str


@dataclass(frozen=True, slots=True)
class StepStarted:
    id: str
    parent: str | None
    name: str
    detail: str = ""
    is_specialist: bool = False


@dataclass(frozen=True, slots=True)
class StepEnded:
    id: str
    seconds: float
    ok: bool


@dataclass(frozen=True, slots=True)
class Token:
    """A piece of an answer as the model writes it, before it is verified."""

    text: str


@dataclass(frozen=True, slots=True)
class Warned:
    message: str


@dataclass(frozen=True, slots=True)
class Noted:
    """Worth saying, though nothing is wrong: which model was picked, that a download has begun."""

    message: str


@dataclass(frozen=True, slots=True)
class Progress:
    task: str
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class ModelUsed:
    step: str | None
    model: str
    prompt_tokens: int
    output_tokens: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Finished:
    answer: Answer


Event = RouteChosen | StepStarted | StepEnded | Token | Warned | Noted | Progress | ModelUsed | Finished


@dataclass(frozen=True, slots=True)
class Reporter:
    """Sends events to a listener, from within one step. With no listener, it is silent."""

    listener: Callable[[Event], None] | None = None
    step_id: str | None = None

    def emit(self, event: Event) -> None:
        if self.listener:
            self.listener(event)

    def warn(self, message: str) -> None:
        self.emit(Warned(message))

    def note(self, message: str) -> None:
        self.emit(Noted(message))

    @contextmanager
    def step(self, name: str, detail: str = "", *, is_specialist: bool = False) -> Iterator["Reporter"]:
        child, started, ok = uuid.uuid4().hex[:8], time.monotonic(), False
        self.emit(StepStarted(child, self.step_id, name, detail, is_specialist))
        try:
            yield Reporter(self.listener, child)
            ok = True
        finally:
            self.emit(StepEnded(child, round(time.monotonic() - started, 3), ok))


SILENT = Reporter()
