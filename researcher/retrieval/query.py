"""What to search for."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Self

from researcher.core.settings import Settings
from researcher.language.questions import Question
from researcher.language.words import STOP_WORDS, content_terms, words


@dataclass(frozen=True, slots=True)
class Query:
    question: Question
    k: int = 8
    within: tuple[str, ...] = ()  # globs: a hard scope
    as_of: date | None = None
    mmr: bool = True  # whether a passage that adds something is preferred
    home: Path | None = None  # the workspace, for its own measures

    @classmethod
    def of(
        cls,
        settings: Settings,
        question: Question,
        within: Sequence[str] = (),
        as_of: date | None = None,
        k: int | None = None,
    ) -> Self:
        mmr = settings.search_type == "mmr"
        return cls(question, k or settings.top_k, tuple(within), as_of, mmr, settings.home)

    @property
    def text(self) -> str:
        return self.question.text

    @property
    def day(self) -> date:
        """The date asked about: `as_of`, else one in the question, else today."""
        return self.as_of or self.question.day or date.today()


def without(question: str, unwanted: Container[str]) -> str:
    """Less each word whose terms are all unwanted, and the small words that this leaves stranded."""
    kept: list[str] = []
    after_cut = False
    for token in question.split():
        own = content_terms(token)
        if own and all(term in unwanted for term in own):
            while after_cut and kept and kept[-1] and set(words(kept[-1])) <= STOP_WORDS:
                kept.pop()
            after_cut = True
        else:
            kept.append(token)
            after_cut = after_cut and not own
    return " ".join(kept)
