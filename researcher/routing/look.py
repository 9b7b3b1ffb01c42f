"""A quick look at how well the collections cover a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from researcher.language.words import content_terms, terms
from researcher.resources import Resources
from researcher.store import keywords, passages
from researcher.store.collection import Collection

_PASSAGES = 4
_MOST_AGAINST = -1.0  # a question that the documents don't answer may still be a private one


@dataclass(frozen=True, slots=True)
class Look:
    nearness: float = 0.0  # the cosine of the nearest passage
    coverage: float = 0.0  # the most of the question's words that one passage holds, as a share

    @property
    def on_topic(self) -> float:
        """Log-odds, set by hand: unrelated text has a cosine near 0.2, and a passage that answers near 0.5."""
        return max(_MOST_AGAINST, (self.nearness - 0.35) / 0.15)

    @property
    def has_words(self) -> float:
        """Likewise: a passage on the same topic has about half of the words, and one that answers, most."""
        return max(_MOST_AGAINST, (self.coverage - 0.5) / 0.25)


def look(resources: Resources, collections: Sequence[Collection], question: str) -> Look:
    looks = [_look_at(resources, collection, question) for collection in collections]
    return max(looks, key=lambda each: each.nearness + each.coverage, default=Look())


def _look_at(resources: Resources, collection: Collection, question: str) -> Look:
    from researcher.store import vectors

    vector = resources.encoders.embedder_for(collection).embed_query(question)
    nearest = vectors.nearest(collection, vector, _PASSAGES)
    wanted = set(content_terms(question))
    if not nearest or not wanted:
        return Look()
    ids = [id for id, _ in nearest + keywords.search(collection, question, _PASSAGES)]
    found = passages.as_evidence(collection, passages.by_id(collection, ids).values())
    held = (wanted.intersection(terms(f"{each.title} {each.section or ''} {each.text}")) for each in found)
    return Look(nearest[0][1], max(map(len, held), default=0) / len(wanted))
