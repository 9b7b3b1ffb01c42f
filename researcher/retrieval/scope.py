"""Which documents a question names, by their title, file name, parties or year."""

import math
import re
from collections import Counter
from collections.abc import Collection as Many
from dataclasses import dataclass, field

from researcher.knowledge.cards import unglued
from researcher.language.words import content_terms, terms
from researcher.retrieval.query import without
from researcher.store import cards, passages
from researcher.store.cards import Card
from researcher.store.collection import Collection

_IN_TITLE, _IN_NAMES, _IN_OPENING = 1.0, 0.8, 0.6
_PLAIN_WORD = 0.5  # a word of a title that the question doesn't write as a name may be only its topic
_NEAR_BEST = 0.6
_SURE = 1.5  # in terms that each fit one document alone
_MOST_DOCUMENTS = 6
_SHARPNESS = 3
_NAME = re.compile(r"(?<![.?!;] )(?<!^)\b[A-ZÀ-Þ\d][\w&.-]*|\b\w*[A-Z\d]\w*[A-Z\d]\w*")


@dataclass(frozen=True, slots=True)
class Scope:
    strength: dict[int, float] = field(default_factory=dict)  # by document, from 0 to 1, the likeliest first
    rest: str = ""  # the question without the words that name them


def named_documents(collection: Collection, question: str, allowed: Many[int] | None) -> Scope:
    written = " ".join(_NAME.findall(question))
    as_names = set(terms(f"{written} {unglued(written)}"))
    total = cards.count(collection)
    holders = {
        term: cards.holding(collection, term) for term in content_terms(f"{question} {unglued(question)}")
    }
    rarity = {t: math.log((total + 1) / (len(ids) + 0.5)) / math.log((total + 1) / 1.5) for t, ids in holders.items() if ids}  # fmt: skip
    if total < 2 or not rarity:
        return Scope()
    rough: Counter[int] = Counter()
    for term, weight in rarity.items():
        rough.update({id: weight for id in holders[term] if allowed is None or id in allowed})  # type: ignore[misc]
    shortlist = [id for id, _ in rough.most_common(60)]
    # A document of one passage is found by searching; there is nothing to search for within it.
    lengths = passages.lengths(collection, shortlist)
    matched = {
        id: _matched(card, rarity.keys(), as_names)
        for id, card in cards.of_documents(collection, shortlist).items()
        if lengths.get(id, 0) > 1
    }
    uses = Counter(term for each in matched.values() for term, weight in each.items())
    for term, count in uses.items():
        if len(shortlist) == len(rough):
            rarity[term] = math.log((total + 1) / (count + 0.5)) / math.log((total + 1) / 1.5)
    scores = {id: sum(rarity[t] * weight for t, weight in each.items()) for id, each in matched.items()}
    best = max(scores.values(), default=0)
    named = sorted((id for id in scores if scores[id] >= _NEAR_BEST * best > 0), key=lambda id: -scores[id])
    if not named:
        return Scope()
    strength = {
        id: min(1, best / _SURE) * (scores[id] / best) ** _SHARPNESS for id in named[:_MOST_DOCUMENTS]
    }
    naming = {term for id in strength if scores[id] >= 0.9 * best for term in matched[id]}
    naming |= {t for t in as_names if set(terms(unglued(t))) - {"fy"} <= naming}
    rest = without(question, naming)
    return Scope(strength, rest if content_terms(rest) else question)


def _matched(card: Card, asked: Many[str], as_names: set[str]) -> dict[str, float]:
    found = {term: _IN_OPENING for term in card.opening if term in as_names}
    found |= {term: _IN_NAMES for term in card.names}
    found |= {term: _IN_TITLE if term in as_names or term in found else _PLAIN_WORD for term in card.title}
    return {term: weight for term, weight in found.items() if term in asked}
