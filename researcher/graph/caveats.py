"""What a reader should know beside an answer: where it looked, and what has changed on disk
since indexing.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from researcher.core.results import Draft, Route
from researcher.ingest.scanning import Scan, is_as_recorded, scan
from researcher.store.collection import Collection
from researcher.store.library import Library
from researcher.store.mounts import is_elsewhere

_NAMED = 3


def where_it_looked(collections: Sequence[Collection], route: Route, *, web_is_open: bool) -> str:
    places = [f"{c.name} ({(n := len(c.documents)):,} document{'' if n == 1 else 's'})" for c in collections]
    if route != "RAG":
        places.append("the web" if web_is_open else "the web cache")
    if not places:
        return "Nothing is indexed here yet. Run `index FOLDER`, or add `--route web` to ask the web."
    hint = " To ask the web, add `--route web`." if route == "RAG" and web_is_open else ""
    return f"Not found in {' or '.join(places)}.{hint}"


def caveats(library: Library, collections: Sequence[Collection], draft: Draft) -> Iterator[str]:
    cited = {
        c: [e.path for e in draft.sources if e.path and e.collection == c.name and not is_elsewhere(e.path)]
        for c in collections
    }
    records = {c.name: c.store.files(paths) for c, paths in cited.items() if paths}
    for name, path, file in dict.fromkeys((e.collection, e.path, e.file) for e in draft.sources):
        if path and name in records and (record := records[name].get(path)):
            if not Path(path).exists():
                yield f"{file} has gone since it was indexed. Run `index` to catch up."
            elif record.problem:
                yield f"{file} has changed, and can't be read now: {record.problem}"
            elif not is_as_recorded(record):
                yield f"{file} has changed since it was indexed. Run `index` to catch up."
    for collection in collections if draft.status == "not_found" else ():
        roots = {root: x for root, x in collection.catalogue.roots.items() if not is_elsewhere(root)}
        found, known = Scan(), collection.store.files() if roots else {}
        for root, exclude in roots.items():
            scan(root, root, exclude, library.barred_to(collection), found)
        fresh = [
            f.file
            for path, f in found.files.items()
            if path not in known or (f.modified != known[path].modified and not is_as_recorded(known[path]))
        ]
        if fresh:
            yield f"not searched, being new or changed: {_some(fresh)}. Run `index` to catch up."
        if unread := [f.file for path, f in found.files.items() if path in known and known[path].problem]:
            yield f"not searched, since they could not be read: {_some(unread)}. `index` says why."


def _some(files: Sequence[str]) -> str:
    return ", ".join(files[:_NAMED]) + (f" and {len(files) - _NAMED:,} more" if len(files) > _NAMED else "")
