"""The words of a sentence that are the kind of fact which a question asks for."""

from researcher.knowledge.mentions import find_spans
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


def facts_in(text: str, wanted: Wanted | None, question: str) -> tuple[str, ...]:
    """What the question says itself is no answer to it."""
    if wanted is None:
        return ()
    if wanted in _KINDS:
        given = set(find_values(question))
        return tuple(
            text[v.start : v.end]
            for v in find_values(text)
            if v.kind in _KINDS[wanted] and v not in given and text[v.start : v.end].lower() != "one"
        )
    said = set(terms(question)) | STOP_WORDS
    kinds = {"person", "name", "organisation"} | ({"project"} if wanted == "name" else set())
    names = [text[start:end] for kind, start, end in find_spans(text) if kind in kinds]
    return tuple(name for name in names if not set(terms(name)) <= said)
