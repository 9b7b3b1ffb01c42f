"""A run as the history keeps it."""

from dataclasses import dataclass
from typing import Literal

from researcher.core.events import ModelUsed
from researcher.core.requests import Options
from researcher.core.results import Answer

SourceState = Literal["unchanged", "changed", "gone", "not checked"]


@dataclass(frozen=True, slots=True)
class Step:
    id: str
    parent: str | None
    name: str
    detail: str = ""
    is_specialist: bool = False
    seconds: float | None = None  # None while it runs
    ok: bool = True


@dataclass(frozen=True, slots=True)
class StoredRun:
    at: str
    answer: Answer
    options: Options
    steps: tuple[Step, ...] = ()
    model_calls: tuple[ModelUsed, ...] = ()


@dataclass(frozen=True, slots=True)
class Rechecked:
    then: StoredRun
    states: tuple[SourceState, ...]  # one for each source that it cited
    now: Answer

    @property
    def changed(self) -> bool:
        return "changed" in self.states or "gone" in self.states
