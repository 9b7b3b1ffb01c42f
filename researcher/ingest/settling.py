"""One writer at a time, and the work that follows any change to a collection's documents."""

from contextlib import AbstractContextManager

from researcher.core.events import Reporter
from researcher.models.encoders import Encoders
from researcher.store.collection import Collection
from researcher.store.library import waiting_note


def locked(collection: Collection, report: Reporter) -> AbstractContextManager[None]:
    return collection.store.indexing(waiting_note(collection.name, report))


def settle(encoders: Encoders, collection: Collection) -> None:
    """Also finishes what an interrupted run left undone."""
    if not collection.store.is_settled():
        from researcher.knowledge.revisions import revise

        revise(encoders, seen := collection.fresh())
        collection.store.settle(seen.catalogue)
