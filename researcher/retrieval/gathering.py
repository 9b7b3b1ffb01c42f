"""Evidence for an answer: a search for each side of the question, what it refers to, and each version."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from researcher.core.events import Reporter
from researcher.core.evidence import Evidence
from researcher.knowledge.entity_keys import keys_within
from researcher.language.questions import is_post, parts_of, sides_of, wanted_kind
from researcher.language.references import find_references
from researcher.models.encoders import Encoders
from researcher.retrieval import in_force, sections
from researcher.retrieval.query import Query
from researcher.retrieval.search import search
from researcher.store.collection import Collection

_POINTS_TO = re.compile(r"\b(?:in|see|under|per|to|with)\s$", re.IGNORECASE)
_REFERRED = 0.9  # of the score of the passage that refers to it
_MOST_REFERENCES = 3


def gather(
    encoders: Encoders, collections: Sequence[Collection], query: Query, report: Reporter
) -> list[Evidence]:
    sides = sides_of(query.text) or parts_of(query.text)
    found = []
    for side, text in enumerate(sides):
        results = search(encoders, collections, replace(query, text=text, as_of=query.day), report)
        found += [replace(e, side=side, asked=e.asked or text) for e in results]
    return completed(collections, found, query)


def completed(collections: Sequence[Collection], found: list[Evidence], query: Query) -> list[Evidence]:
    by_name = {collection.name: collection for collection in collections}
    if found and found[0].role != "section":
        known = {evidence.passage_id for evidence in found}
        referred = [
            e
            for e in _referred_to(by_name[found[0].collection or ""], found[0], query.text)
            if e.passage_id not in known
        ]
        score = _REFERRED * found[0].score
        found += [
            replace(e, role="reference", score=score, asked=found[0].asked)
            for e in referred[:_MOST_REFERENCES]
        ]
    pieces: dict[object, Evidence] = {}
    for evidence in found:
        for piece in in_force.by_version(by_name[evidence.collection or ""], evidence, query.day.isoformat()):
            pieces.setdefault(
                (piece.side, piece.collection, piece.passage_id, piece.text, piece.standing), piece
            )
    return list(pieces.values())


def _referred_to(collection: Collection, source: Evidence, question: str) -> Iterator[Evidence]:
    """The definitions of the question's terms in that document, the holders of its posts, and
    the sections it points to.
    """
    links = collection.links(keys_within(source.asked or question))
    own = collection.documents[source.document_id or 0].passage_ids
    yield from collection.evidence(
        x.passage_id for x in links if x.relation == "defined in" and x.passage_id in own
    )
    if wanted_kind(question) == "person":
        mentions = collection.entities_in([source.passage_id or 0]).get(source.passage_id or 0, [])
        posts = {mention.key for mention in mentions if is_post(mention.name)}
        yield from collection.evidence(
            link.passage_id for link in collection.links(posts) if link.object in posts
        )
    for reference in find_references(source.text)[:4]:
        if source.document_id and _POINTS_TO.search(source.text[: reference.start]):
            yield from sections.numbered(collection, source.document_id, reference)[:1]
