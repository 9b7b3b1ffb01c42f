"""The evidence in each document, one at a time."""

from collections.abc import Sequence
from dataclasses import replace

from researcher.core.evidence import Evidence
from researcher.models.encoders import Encoders
from researcher.retrieval.query import Query
from researcher.retrieval.search import candidates, documents_within
from researcher.store.collection import Collection
from researcher.store.records import StoredDocument

_PASSAGES = 8


def documents_in(
    collections: Sequence[Collection], within: Sequence[str]
) -> list[tuple[Collection, StoredDocument]]:
    return [
        (collection, document)
        for collection in collections
        for allowed in [documents_within(collection, within)]
        for id, document in collection.documents.items()
        if allowed is None or id in allowed
    ]


def evidence_in(encoders: Encoders, collection: Collection, ids: set[int], query: Query) -> list[Evidence]:
    """The likeliest passages of a document, or of one with its amendments."""
    return candidates(encoders, {collection: ids}, replace(query, k=_PASSAGES))


def all_of(encoders: Encoders, collection: Collection, ids: set[int], query: Query) -> list[Evidence]:
    """Every passage, the likeliest first."""
    wanted = [id for each in sorted(ids) for id in collection.documents[each].passage_ids]
    found = candidates(encoders, {collection: ids}, replace(query, k=len(wanted)))
    unfound = set(wanted) - {each.passage_id or 0 for each in found}  # they have no vector yet
    return [*found, *collection.evidence(unfound)]
