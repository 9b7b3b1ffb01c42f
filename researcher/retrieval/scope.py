"""Which documents a question names, by their title, file name, parties or year."""

import math
import re
from collections import defaultdict
from collections.abc import Collection as Many
from dataclasses import dataclass, field

from researcher.knowledge.cards import unglued
from researcher.language.words import content_terms, terms
from researcher.retrieval.query import exact_phrases, without
from researcher.store import cards, passages
from researcher.store.cards import Card
from researcher.store.collection import Collection

_IN_TITLE, _IN_NAMES, _IN_OPENING = 1.0, 0.7, 0.6
_PLAIN_WORD = 0.5  # a word of a title that the question doesn't write as a name may be only its topic
_NEAR_BEST = 0.6
_SURE = 1.3  # in terms that each fit one document alone
_SHORTLIST, _MOST_DOCUMENTS = 60, 6
_SHARPNESS = 4
_NAME = re.compile(r"(?<![.?!;] )(?<!^)\b[A-ZÀ-Þ\d][\w&.-]*|\b\w*[A-Z\d]\w*[A-Z\d]\w*")
_KINDS = frozenset(terms("agreement contract policy lease report document guide manual handbook minutes"))


@dataclass(frozen=True, slots=True)
class Scope:
    strength: dict[int, float] = field(default_factory=dict)  # by document, from 0 to 1, the likeliest first
    rest: str = ""  # the question without the words that name them


def named_documents(collection: Collection, question: str, allowed: Many[int] | None) -> Scope:
    total = cards.count(collection)
    written = " ".join(_NAME.findall(question))
    as_names = set(terms(f"{written} {unglued(written)}"))
    # A code is searched for, wherever it stands.
    codes = {term for phrase in exact_phrases(question, quotations=False) for term in phrase.split()}
    asked = set(content_terms(f"{question} {unglued(question)}")) - codes
    holders = {term: cards.holding(collection, term) for term in asked}
    rough: dict[int, float] = defaultdict(float)
    for ids in holders.values():
        for id in ids if allowed is None else ids & set(allowed):
            rough[id] += _rarity(len(ids), total)
    shortlist = sorted(rough, key=lambda id: -rough[id])[:_SHORTLIST]
    # A document of a passage or two is found by searching; there is nothing to search for within it.
    long = [id for id, length in passages.lengths(collection, shortlist).items() if length > 2]
    matched = {
        id: _matched(card, asked, as_names) for id, card in cards.of_documents(collection, long).items()
    }
    rarity = {}
    for term, ids in holders.items():
        # Against a document that has the term in its title, one that only mentions it is a lesser rival.
        weights = [matched[id].get(term, 0) if id in matched else _IN_OPENING for id in ids]
        rarity[term] = _rarity(sum((w / max(weights)) ** 3 for w in weights if w), total)
    scores = {id: sum(rarity[term] * weight for term, weight in each.items()) for id, each in matched.items()}
    if total < 2 or not (best := max(scores.values(), default=0)):
        return Scope()
    named = sorted((id for id in scores if scores[id] >= _NEAR_BEST * best), key=lambda id: -scores[id])
    strength = {
        id: min(1, best / _SURE) * (scores[id] / best) ** _SHARPNESS for id in named[:_MOST_DOCUMENTS]
    }
    naming = {term: w for id in strength if scores[id] >= 0.9 * best for term, w in matched[id].items()}
    rest = without(question, _naming_words(question, naming))
    return Scope(strength, rest if content_terms(rest) else question)


def _rarity(holders: float, total: int) -> float:
    """1 for a term that one document has, and 0 for one that all have."""
    return math.log((total + 1) / (max(1, holders) + 0.5)) / math.log((total + 2) / 1.5)


def _matched(card: Card, asked: set[str], as_names: set[str]) -> dict[str, float]:
    found = {term: _IN_OPENING for term in card.opening if term in as_names}
    found |= {term: _IN_NAMES for term in card.names}
    found |= {term: _IN_TITLE if term in as_names or term in found else _PLAIN_WORD for term in card.title}
    return {term: weight for term, weight in found.items() if term in asked}


def _naming_words(question: str, naming: dict[str, float]) -> set[str]:
    """Its names, and the plain words of a title where they run up to a kind: "the boat hire agreement"."""
    words = {term for term, weight in naming.items() if weight > _PLAIN_WORD}
    run: list[str] = []
    for term in terms(question):
        if term in _KINDS and run:
            words |= {*run, term}
        run = [*run, term] if term in naming else []
    glued = {
        term for term in terms(question) if (parts := set(terms(unglued(term))) - {"fy"}) and parts <= words
    }
    return words | glued
