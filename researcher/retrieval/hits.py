"""A passage while it is being ranked. Its evidence record stays untouched until the ranking is over."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from researcher.core.evidence import Evidence, Role

_FULL_SCORE = 4.0  # about the most that the signals add up to


@dataclass(frozen=True, slots=True)
class Hit:
    source: Evidence
    score: float = 0.0
    signals: tuple[tuple[str, float], ...] = ()
    role: Role = "match"
    asked: str | None = None
    about: str = ""
    via: str | None = None

    @property
    def id(self) -> int:
        return self.source.passage_id or 0

    @property
    def document_id(self) -> int:
        return self.source.document_id or 0

    def plus(self, signal: str, value: float) -> "Hit":
        return replace(self, score=self.score + value, signals=(*self.signals, (signal, value)))

    def found(self) -> Evidence:
        """The passage, with how it came to be chosen."""
        return replace(
            self.source,
            score=min(1.0, max(0.0, self.score / _FULL_SCORE)),
            signals=self.signals,
            role=self.role,
            asked=self.asked,
            about=self.about,
            via=self.via,
        )


def best_first(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)
