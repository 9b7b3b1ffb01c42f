"""The words of a sentence that are the kind of fact which a question asks for."""

import re

from researcher.language.names import find_names
from researcher.language.questions import Wanted
from researcher.language.values import find_values
from researcher.language.words import STOP_WORDS, terms

_KINDS: dict[Wanted, set[str]] = {
    "amount": {"amount", "percentage", "number", "duration"},
    "percentage": {"percentage", "number"},
    "duration": {"duration"},
    "number": {"number", "duration", "amount", "percentage"},
    "date": {"date", "time", "duration"},
}
_RECURRING = re.compile(
    r"\b(?:(?:dai|week|month|quarter|year|annual)ly|(?:each|every) (?:\w*day|week|month|quarter|year))\b",
    re.IGNORECASE,
)


def facts_in(text: str, wanted: Wanted | None, question: str) -> tuple[str, ...]:
    """What the question says itself is no answer to it."""
    if wanted is None:
        return ()
    if wanted in _KINDS:
        given = set(find_values(question))
        stated = tuple(
            text[v.start : v.end]
            for v in find_values(text)
            if v.kind in _KINDS[wanted] and v not in given and text[v.start : v.end].lower() != "one"
        )
        if stated or wanted != "date":
            return stated
        return tuple(each for each in _RECURRING.findall(text) if each.lower() not in question.lower())
    said = set(terms(question)) | STOP_WORDS
    kinds = {"person", "name", "organisation"} | ({"project"} if wanted == "name" else set())
    names = [name.text for name in find_names(text, lower_case=()) if name.kind in kinds]
    return tuple(name for name in names if not set(terms(name)) <= said)
