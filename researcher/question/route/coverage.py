"""A quick look at how well the collections cover a question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from researcher.language.questions import names_in
from researcher.language.words import terms
from researcher.privacy.queries.word_parts import read_words
from researcher.resources import Resources
from researcher.store import cards, keywords, passages
from researcher.store.collection import Collection

_PASSAGES = 4
# Set by hand. A step above the even point multiplies the odds by e. Unrelated text has a cosine near 0.2, and
# a passage that answers near 0.5; one that only shares the topic holds about half of the question's words.
_EVEN_COSINE, _COSINE_STEP = 0.35, 0.15
_EVEN_SHARE, _SHARE_STEP = 0.5, 0.25
_MOST_AGAINST = -1.0  # a question that the documents don't answer may still be a private one


@dataclass(frozen=True, slots=True)
class Look:
    """Log-odds that the documents are meant."""

    on_topic: float = _MOST_AGAINST
    has_words: float = _MOST_AGAINST

    @property
    def total(self) -> float:
        return self.on_topic + self.has_words


def look(resources: Resources, collections: Sequence[Collection], question: str) -> Look:
    looks = [_look_at(resources, collection, question) for collection in collections]
    return max(looks, key=lambda each: each.total, default=Look())


def names_a_stranger(resources: Resources, collections: Sequence[Collection], question: str) -> bool:
    """Whether it has an everyday name, such as a country, that no document has. A rare one may be a typo."""
    if any(word.part == "own" for word in read_words(question)):
        return False  # "my trip to Lyon" is a case of some rule
    return not all(
        any(keywords.frequency(collection, term) for collection in collections for term in terms(name[0]))
        for name in names_in(question)
        if resources.encoders.general.count_tokens(name[0]) == len(name[0].split())
    )


def _look_at(resources: Resources, collection: Collection, question: str) -> Look:
    from researcher.store import vectors

    vector = resources.encoders.embedder_for(collection).embed_query(question)
    nearest = vectors.nearest(collection, vector, _PASSAGES)
    words = [word for word in read_words(question) if word.part not in ("filler", "own", "pivot")]
    wanted = {term for word in words for term in terms(word.text)}
    if not nearest or not wanted:
        return Look()
    ids = [id for id, _ in nearest + keywords.search(collection, question, _PASSAGES)]
    found = passages.as_evidence(collection, passages.by_id(collection, ids).values())
    held = [wanted.intersection(terms(f"{each.title} {each.section or ''} {each.text}")) for each in found]
    on_topic = (nearest[0][1] - _EVEN_COSINE) / _COSINE_STEP
    has_words = (max(map(len, held), default=0) / len(wanted) - _EVEN_SHARE) / _SHARE_STEP
    # "Ontario" or "typical" points outside. If the documents lack it, sharing the topic proves nothing.
    pointers = {term for word in words if word.capital or word.part == "outside" for term in terms(word.text)}
    missing = [term for term in pointers.difference(*held) if not cards.holding(collection, term)]
    most = 0.0 if len(missing) > len(pointers) / 4 else math.inf
    return Look(*(max(_MOST_AGAINST, min(odds, most)) for odds in (on_topic, has_words)))
