"""`remove`: purge a path or a collection from every store."""

from dataclasses import dataclass
from pathlib import Path

from researcher.answer.saved import saved_answers_citing
from researcher.core.errors import UsageError
from researcher.core.events import Reporter
from researcher.ingest import removal
from researcher.ingest.settling import locked
from researcher.resources import Resources
from researcher.store.collection import Collection


@dataclass(frozen=True, slots=True)
class Purged:
    collections: list[str]  # those that are gone as a whole
    paths: list[str]
    runs: int
    saved_answers: list[Path]  # left in place: they are the user's own files


def purge(resources: Resources, target: str | None, collection: str | None, report: Reporter) -> Purged:
    library = resources.library()
    scope = [library.open(collection)] if collection else library.own()
    found = _holders(scope, target) if target else []
    if not found and (not target or (not collection and target in library.names())):
        found = [(library.open(target or collection or ""), None)]
    if not found:
        raise UsageError(
            f"{target} is neither a collection nor an indexed path. `research list -v` shows them."
        )
    paths: set[str] = set()
    names: set[tuple[str, str]] = set()  # a collection and a file, by any name that it ever had
    ids: set[tuple[str, int]] = set()
    gone = []
    for holder, place in found:
        held = set(removal.paths_under(holder, place))
        paths |= held
        ids |= {(holder.name, d.id) for d in holder.documents.values() if d.path in held}
        known = [(d.path, d.file) for d in holder.documents.values()] + [
            (c.path, c.file) for c in holder.store.changes()
        ]
        names |= {(holder.name, file) for path, file in known if path in held}
    # The history first: if this is cut short, the collection still knows what to purge.
    runs = resources.history.purge(paths, names, ids)
    for holder, place in found:
        if place:
            removal.purge(holder, place, report)
        if not place or not holder.fresh().roots:
            with locked(holder, report):
                library.delete(holder)
            gone.append(holder.name)
    return Purged(
        gone, sorted(paths), runs, saved_answers_citing(resources.settings.home, [file for _, file in names])
    )


def _holders(scope: list[Collection], target: str) -> list[tuple[Collection, Path | None]]:
    """The target is a path from here, or else a file's name as answers show it."""
    given = Path(target).expanduser()
    places = [given.resolve(), given.absolute().parent.resolve() / given.name]
    for place in places:
        if found := [c for c in scope if removal.paths_under(c, place) or place in c.roots]:
            return [(collection, place) for collection in found]
    named = [(c, Path(d.path)) for c in scope for d in c.documents.values() if d.file == target]
    if len({path for _, path in named}) > 1:
        raise UsageError(f"several indexed files are named {target}. Give its full path, or add -c NAME.")
    return list(named)
