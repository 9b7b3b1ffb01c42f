"""What a thread keeps of each question and its answer."""

from dataclasses import dataclass
from datetime import date

from researcher.core.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Resolved:
    question: str
    typed: str  # built from the user's own words alone: all that may become a web query
    as_of: date | None = None


@dataclass(frozen=True, slots=True)
class Turn:
    resolved: Resolved
    sources: tuple[Evidence, ...]
    facts: tuple[str, ...]

    @property
    def short(self) -> str:
        return next(iter(self.facts), "")
