"""One writer at a time, and the work that follows any change to a collection's documents."""

from contextlib import AbstractContextManager

from researcher.core.events import Reporter
from researcher.models.encoders import Encoders
from researcher.store.collection import Collection


def locked(collection: Collection, report: Reporter) -> AbstractContextManager[None]:
    return collection.store.indexing(
        lambda: report.note(f"Waiting for another `index` of {collection.name} to finish.")
    )


def settle(encoders: Encoders, collection: Collection) -> None:
    """Also finishes what an interrupted run left undone."""
    if not collection.store.is_settled():
        from researcher.knowledge.revisions import revise

        revise(encoders, collection.fresh())
        collection.store.settle()
