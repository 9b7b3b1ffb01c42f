"""Whether an earlier search can stand in for a new one."""

import re
from collections.abc import Callable, Iterable
from datetime import timedelta

from researcher.language.names import find_names
from researcher.language.words import content_terms

_SHELF_LIVES = (
    (
        r"today|tonight|tomorrow|yesterday|now|live|breaking|weather|this (morning|evening)",
        timedelta(hours=1),
    ),
    (r"latest|newest|current(ly)?|recent(ly)?|news|this (week|month)", timedelta(days=1)),
)
_USUAL_SHELF_LIFE = timedelta(days=7)
_SAME_MEANING = 0.85
_MOST_COMPARED = 5


def shelf_life(question: str) -> timedelta:
    lives = (life for cue, life in _SHELF_LIVES if re.search(rf"\b({cue})\b", question, re.IGNORECASE))
    return next(lives, _USUAL_SHELF_LIFE)


def same_search(
    query: str,
    question: str,
    earlier: Iterable[str],
    likeness: Callable[[str, str], float],
) -> str | None:
    """The earlier query with the same words, or else with the same meaning, names and numbers.

    Embeddings alone would take "wages in Italy, 2025" for "wages in Spain, 2026".
    """
    wanted = set(content_terms(query))
    names = _names(question) | _names(query)
    near = []
    for other in earlier:
        terms = set(content_terms(other))
        if other == query or (terms and terms == wanted):
            return other
        exact = names | _names(other)
        differs = any(term in exact or re.search(r"\d", term) for term in terms ^ wanted)
        if not differs and (overlap := len(terms & wanted) / max(1, len(terms | wanted))) >= 1 / 3:
            near.append((overlap, other))
    closest = (other for _, other in sorted(near, reverse=True)[:_MOST_COMPARED])
    return next((other for other in closest if likeness(query, other) >= _SAME_MEANING), None)


def _names(text: str) -> set[str]:
    return {term for name in find_names(text) for term in content_terms(name.text)}
