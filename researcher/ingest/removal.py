"""Take documents out of a collection."""

from collections.abc import Sequence
from pathlib import Path

from researcher.core.events import Reporter
from researcher.ingest.settling import locked, settle
from researcher.models.encoders import Encoders
from researcher.store.collection import Collection
from researcher.store.records import Update


def paths_under(collection: Collection, target: Path | None) -> list[str]:
    """Of the files that it holds, or ever held."""
    known = {*collection.store.files(), *(change.path for change in collection.store.changes())}
    known |= {each.path for each in collection.store.skipped()}
    return sorted(path for path in known if not target or Path(path).is_relative_to(target))


def purge(encoders: Encoders, collection: Collection, targets: Sequence[Path], report: Reporter) -> None:
    """Remove all that derives from the files at or under `targets`, down to the bytes."""
    with locked(collection, report):
        paths = [path for target in targets for path in paths_under(collection, target)]
        roots = [root for root in collection.fresh().roots if any(map(root.is_relative_to, targets))]
        collection.store.apply(Update(dropped=paths, roots=dict.fromkeys(roots)))
        settle(encoders, collection)
        collection.store.erase(paths)
