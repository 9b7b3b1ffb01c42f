"""The names in a question, and the smaller questions that it compares or joins."""

import re

from researcher.language.dates import MONTHS, find_dates
from researcher.language.names import Name, find_names
from researcher.language.references import find_references
from researcher.language.words import STOP_WORDS, blanked, content_terms, fold

_COMPARING = re.compile(
    r"\b(?:compar\w+|contrast|differ\w*|versus|vs|both|each|respectively)\b", re.IGNORECASE
)
_ASKING_AGAIN = re.compile(
    r"(?:\?\s+|;\s+(?:and\s+)?|,?\s+and\s+)(?=(?:what|how|when|where|why)\b)|\?\s+(?:and\s+)?"
    r"|,?\s+and\s+(?=(?:who|which|is|are|does|do|can)\b)",
    re.IGNORECASE,
)
_ASKS = re.compile(r"(?:wh\w+|how|is|are|does|do|can|tell|find|give|show)\b", re.IGNORECASE)
_MOST_PARTS = 6


def names_in(question: str) -> list[Name]:
    """Its names and codes, as a document's are found, less what is a date or the number of a clause."""
    if question.isupper() and " " in question:
        return []
    taken = [(reference.start, reference.end) for reference in find_references(question)]
    taken += [(dated.start, dated.end) for dated in find_dates(question) if dated.precision != "year"]
    return [name for name in find_names(blanked(question, taken)) if not _is_plain(name.text)]


def _is_plain(name: str) -> bool:
    """Has its capitals by the rules of grammar: "I'm", "March"."""
    return name != "US" and all(
        word in STOP_WORDS or word in MONTHS for word in re.split("[ '’]", fold(name))
    )


def is_comparison(question: str) -> bool:
    return bool(_COMPARING.search(question))


def sides_of(question: str) -> list[str]:
    """A comparison of named things, as one question about each. Empty for any other question."""
    names = names_in(question)
    if not is_comparison(question) or not 2 <= len(names) <= _MOST_PARTS:
        return []
    sides = []
    for name in names:
        text = question
        for other in reversed(names):
            if other is not name:
                before = re.sub(
                    r"(?:,|\s(?:and|or|with|to|from|vs\.?|versus))?(?: the)?\s$", " ", text[: other.start]
                )
                after = re.sub(r"^(?:['’]s)?(?:,| and| or| vs\.?| versus)?", "", text[other.end :])
                text = before + after
        sides.append(" ".join(_COMPARING.sub("", text).split()))
    return sides


def parts_of(question: str) -> list[str]:
    """The questions that are joined in one. A later one with no name of its own is about the first one's."""
    parts = [part.strip(" ,;?") for part in _ASKING_AGAIN.split(question)]
    parts = [part for part in parts if content_terms(part)][:_MOST_PARTS]
    if len(parts) < 2 or not all(_ASKS.match(part) for part in parts):
        return [question]
    subject = ", ".join(name.text for name in names_in(parts[0]))
    refers_back = re.compile(r"\b(?:it|its|they|their|them|that)\b")
    return [
        f"{p} ({subject})?" if subject and not names_in(p) and refers_back.search(p) else f"{p}?"
        for p in parts
    ]
