"""A quick look at how well the collections cover a question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from researcher.language.words import terms
from researcher.models.encoders import Encoders
from researcher.privacy.queries.word_parts import read_words
from researcher.store.collection import Collection
from researcher.store.probes import Keywords, Near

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


def look(encoders: Encoders, collections: Sequence[Collection], question: str) -> Look:
    looks = [_look_at(encoders, collection, question) for collection in collections]
    return max(looks, key=lambda each: each.total, default=Look())


def _look_at(encoders: Encoders, collection: Collection, question: str) -> Look:

    vector = encoders.embedder_for(collection).embed_query(question)
    probes = Near(vector.tobytes(), _PASSAGES), Keywords.of(question, _PASSAGES)
    nearest, by_keyword = collection.rankings(probes).values()
    words = [word for word in read_words(question) if word.part not in ("filler", "own", "pivot")]
    wanted = {term for word in words for term in terms(word.text)}
    if not nearest or not wanted:
        return Look()
    found = collection.evidence(dict(nearest + by_keyword))
    held = [wanted.intersection(terms(f"{each.title} {each.section or ''} {each.text}")) for each in found]
    on_topic = (nearest[0][1] - _EVEN_COSINE) / _COSINE_STEP
    has_words = (max(map(len, held), default=0) / len(wanted) - _EVEN_SHARE) / _SHARE_STEP
    # "Ontario" or "typical" points outside. If the documents lack it, sharing the topic proves nothing.
    pointers = {term for word in words if word.capital or word.part == "outside" for term in terms(word.text)}
    missing = [term for term, ids in collection.card_holders(pointers.difference(*held)).items() if not ids]
    most = 0.0 if len(missing) > len(pointers) / 4 else math.inf
    return Look(*(max(_MOST_AGAINST, min(odds, most)) for odds in (on_topic, has_words)))
