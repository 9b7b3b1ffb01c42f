"""A question, analysed once. Whatever needs its names, references, codes or date takes them from here."""

import re
from dataclasses import dataclass
from datetime import date

from researcher.language.dates import find_dates, years_in
from researcher.language.digits import GROUPED
from researcher.language.names import Name
from researcher.language.question_parts import is_comparison, names_in, parts_of, sides_of
from researcher.language.references import Reference, find_references
from researcher.language.words import content_terms, terms

_EXACT = re.compile(
    r"[\"“«]([^\"“”«»]{3,80})[\"”»]"
    r"|(?<![\w/-])((?=[\w/-]{0,30}\d)(?=[\d/_-]{0,30}[A-Za-z])[A-Za-z\d]{1,20}(?:[_/-][A-Z\d]{1,20}){1,6}"
    rf"|[A-Z]{{1,6}}\d{{3,20}}[A-Z\d]{{0,9}}|{GROUPED}|\d{{5,20}})(?![\w/-])"
)
_WHEN = re.compile(
    r"\b(?:on|in|as of|as at|at|during|from|for|under|the|nel|il|am|im|en|le)\s$", re.IGNORECASE
)
_BEFORE = re.compile(r"\b(?:before|prior to|until)\s$", re.IGNORECASE)
# Words that ask for a part, and say nothing of what is in it.
ASKING = frozenset(
    content_terms(
        "say says said state provide cover contain mean show give "
        "read quote explain describe summarise summarize "
        "summary main key more section part chapter clause article document report paper contract agreement "
        "policy text set out"
    )
)


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    terms: tuple[str, ...]  # of the words that carry meaning, in order
    names: tuple[Name, ...]
    references: tuple[Reference, ...]  # to numbered parts of a document
    quotations: tuple[str, ...]  # these and the next are each a phrase of terms, joined by spaces
    codes: tuple[str, ...]  # large numbers too
    years: tuple[int, ...]
    day: date | None  # the one asked about
    timeless: str  # the text without that day
    is_comparison: bool
    sides: tuple["Question", ...]  # the things compared, or the questions joined in it; else empty
    besides: str = ""  # the answer that a follow-up has had already, and so does not ask for

    @classmethod
    def of(cls, text: str, *, divided: bool = True, besides: str = "") -> "Question":
        sides = (sides_of(text) or parts_of(text)) if divided and not besides else []
        exact = [match for match in _EXACT.finditer(text) if not re.fullmatch(r"FY\d+", match[0])]
        quotations, codes = (
            tuple(phrase for match in exact if (phrase := " ".join(terms(match[n] or "")))) for n in (1, 2)
        )
        day, timeless = _day_asked(text)
        return cls(
            text=text,
            terms=tuple(content_terms(text)),
            names=tuple(names_in(text)),
            references=tuple(find_references(text)),
            quotations=quotations,
            codes=codes,
            years=tuple(years_in(text)),
            day=day,
            timeless=timeless,
            is_comparison=is_comparison(text),
            sides=tuple(cls.of(side, divided=False) for side in sides) if len(sides) > 1 else (),
            besides=besides,
        )

    @property
    def is_for_text(self) -> bool:
        """Whether it asks what a part says, and not for a fact."""
        return bool(self.references or ASKING.intersection(self.terms)) or len(self.terms) == len(
            self.text.split()
        )

    def has_had(self, short: str) -> bool:
        """Whether these are the words of the answer that it has had already."""
        return bool(self.besides) and content_terms(short) == content_terms(self.besides)

    def part(self, text: str | None) -> "Question":
        """Itself, or the side or the rest of it that has these words."""
        known = (each for each in (self, *self.sides) if each.text == (text or self.text))
        return next(known, None) or Question.of(text or "", divided=False)


def _day_asked(question: str) -> tuple[date | None, str]:
    """A month or a year stands for its last day, or for today while it lasts."""
    for dated in find_dates(question):
        lead, today = question[: dated.start], date.today()
        if dated.precision == "yearless":
            continue
        rest = _BEFORE.sub("", _WHEN.sub("", lead)).rstrip() + question[dated.end :]
        if _BEFORE.search(lead):
            return date.fromordinal(dated.first.toordinal() - 1), rest
        if dated.precision != "year" or _WHEN.search(lead):
            return today if dated.first <= today <= dated.last else dated.last, rest
    return None, question
