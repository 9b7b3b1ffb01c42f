"""`remove`: purge a path or a collection from every store."""

from dataclasses import dataclass
from pathlib import Path

from researcher.core.call import Call
from researcher.core.errors import UsageError
from researcher.ingest import removal
from researcher.ingest.settling import locked
from researcher.models.encoders import Encoders
from researcher.service.saved_answers import saved_answers_citing
from researcher.store.collection import Collection
from researcher.store.interface import History
from researcher.store.library import Library


@dataclass(frozen=True, slots=True)
class Removal:
    collections: tuple[str, ...]  # those that are gone as a whole
    paths: tuple[str, ...]  # of the documents
    runs: int  # the past runs that held or named them
    saved_answers: tuple[Path, ...]  # left in place: they are the user's own files


def purge(
    library: Library,
    encoders: Encoders,
    history: History,
    home: Path,
    target: str | Path | None,
    collection: str | None,
    call: Call,
) -> Removal:
    if not target and not collection:
        raise UsageError("name a path or a collection to remove. `research list` shows them.")
    scope = [library.open(collection)] if collection else library.own()
    found = _holders(scope, str(target), call.locate(target)) if target else []
    if not found and (not target or (not collection and target in library.names())):
        found = [(library.open(str(target or collection)), None)]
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
    runs = history.purge(paths, names, ids)
    for holder, place in found:
        if place:
            removal.purge(encoders, holder, place, call.report)
        if not place or not holder.fresh().roots:
            with locked(holder, call.report):
                library.delete(holder)
            gone.append(holder.name)
    saved = saved_answers_citing(home, [file for _, file in names])
    return Removal(tuple(gone), tuple(sorted(paths)), runs, tuple(saved))


def _holders(scope: list[Collection], target: str, given: Path) -> list[tuple[Collection, Path | None]]:
    """The target is a path, which leads to `given`, or else a file's name as answers show it."""
    places = [given.resolve(), given.parent.resolve() / given.name]
    for place in places:
        if found := [c for c in scope if removal.paths_under(c, place) or place in c.roots]:
            return [(collection, place) for collection in found]
    named = [(c, Path(d.path)) for c in scope for d in c.documents.values() if d.file == target]
    if len({path for _, path in named}) > 1:
        raise UsageError(f"several indexed files are named {target}. Give its full path, or add -c NAME.")
    return list(named)
