"""What to search for, and what its wording gives away."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

from researcher.core.settings import Settings
from researcher.language.dates import find_dates
from researcher.language.digits import GROUPED
from researcher.language.words import STOP_WORDS, content_terms, terms, words

_EXACT = re.compile(
    r"[\"“«]([^\"“”«»]{3,80})[\"”»]"
    r"|(?<![\w/-])((?=[\w/-]{0,30}\d)(?=[\d/_-]{0,30}[A-Za-z])[A-Za-z\d]{1,20}(?:[_/-][A-Z\d]{1,20}){1,6}"
    rf"|[A-Z]{{1,6}}\d{{3,20}}[A-Z\d]{{0,9}}|{GROUPED}|\d{{5,20}})(?![\w/-])"
)
_WHEN = re.compile(
    r"\b(?:on|in|as of|as at|at|during|from|for|under|the|nel|il|am|im|en|le)\s$", re.IGNORECASE
)
_BEFORE = re.compile(r"\b(?:before|prior to|until)\s$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    k: int = 8
    within: tuple[str, ...] = ()  # globs: a hard scope
    as_of: date | None = None
    mmr: bool = True  # whether a passage that adds something is preferred

    @classmethod
    def of(
        cls,
        settings: Settings,
        text: str,
        within: Sequence[str] = (),
        as_of: date | None = None,
        k: int | None = None,
    ) -> Self:
        return cls(text, k or settings.top_k, tuple(within), as_of, settings.search_type == "mmr")

    @property
    def day(self) -> date:
        """The date asked about: `as_of`, else one in the question, else today."""
        return self.as_of or date_asked(self.text) or date.today()


def date_asked(question: str) -> date | None:
    """A month or a year stands for its last day, or for today while it lasts."""
    for dated in find_dates(question):
        lead, today = question[: dated.start], date.today()
        if dated.precision == "yearless":
            continue
        if _BEFORE.search(lead):
            return date.fromordinal(dated.first.toordinal() - 1)
        if dated.precision != "year" or _WHEN.search(lead):
            return today if dated.first <= today <= dated.last else dated.last
    return None


def exact_phrases(question: str, *, quotations: bool = True) -> list[str]:
    """Its quotations, codes and large numbers, each as terms joined by spaces."""
    found = ((quotations and match[1]) or match[2] or "" for match in _EXACT.finditer(question))
    return [" ".join(terms(text)) for text in found if terms(text) and not re.fullmatch(r"FY\d+", text)]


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
