"""What a thread keeps of each question and its answer."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Self

from researcher.core.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Resolved:
    question: str
    typed: str  # built from the user's own words alone: all that may become a web query
    as_of: date | None = None
    besides: str = ""  # the last answer, which is not wanted again

    @property
    def shown(self) -> str:
        return self.question + (f" (as of {self.as_of})" if self.as_of else "")

    @classmethod
    def from_shown(cls, shown: str, typed: str) -> Self:
        if dated := re.fullmatch(r"(.*) \(as of (\d{4}-\d\d-\d\d)\)", shown):
            with suppress(ValueError):
                return cls(dated[1], typed, date.fromisoformat(dated[2]))
        return cls(shown, typed)


@dataclass(frozen=True, slots=True)
class Turn:
    resolved: Resolved
    sources: tuple[Evidence, ...]
    facts: tuple[str, ...]

    @property
    def short(self) -> str:
        return next(iter(self.facts), "")
