"""Take documents out of a collection."""

from collections.abc import Iterable
from pathlib import Path

from researcher.core.events import Reporter
from researcher.ingest.settling import locked, settle
from researcher.store import documents, embeddings, keywords, timeline
from researcher.store.collection import Collection


def drop_documents(collection: Collection, paths: Iterable[Path | str]) -> None:
    documents.delete(collection, map(str, paths))
    embeddings.drop_unused(collection)


def paths_under(collection: Collection, target: Path | None) -> list[str]:
    """Of the files that it holds, or ever held."""
    known = {*documents.files(collection), *(change.path for change in timeline.changes(collection))}
    return sorted(path for path in known if not target or Path(path).is_relative_to(target))


def purge(collection: Collection, target: Path, report: Reporter) -> None:
    """Remove all that derives from the files at or under `target`, down to the bytes."""
    with locked(collection, report):
        paths = paths_under(collection, target)
        with collection.db.transaction():
            documents.delete(collection, paths)
            documents.drop_roots(collection, [r for r in collection.roots if r.is_relative_to(target)])
            timeline.forget(collection, paths)
        settle(collection)
        keywords.scrub(collection)
        collection.db.scrub()
