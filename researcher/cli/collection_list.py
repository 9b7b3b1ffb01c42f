"""`research list`."""

from collections import defaultdict
from collections.abc import Iterator

from researcher.cli.console import counted, out, out_json, out_table, say
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Collections, Home, Verbose
from researcher.core.json_forms import record_json
from researcher.service.inventory import CollectionInfo


def list_collections(
    collections: Collections = None, verbose: Verbose = False, as_json: AsJson = False, home: Home = None
) -> None:
    """The collections. -v also lists their files, with warnings, and the files that were skipped."""
    with opened(home) as (service, call):
        found = service.collections(call, collections)
    if not found:
        say("Nothing is indexed yet. Run `index FOLDER`.")
    elif as_json:
        for collection in found:
            out_json(record_json(collection))
    else:
        out_table(("collection", "documents", "passages", "from"), map(_row, found))
        if verbose:
            out("\n".join(["", *(line for each in found for line in _files(each))]), hang="    ")
        elif flawed := sum(len({x.file for x in c.warnings} | {x.file for x in c.skipped}) for c in found):
            say(f"`research list -v` has warnings about {counted(flawed, 'file')}.", "dim")


def _files(collection: CollectionInfo) -> Iterator[str]:
    remarks = {file: list[str]() for file in collection.files}
    for warned in collection.warnings:
        remarks[warned.file].append(f"warning: {warned.warning}")
    for skipped in collection.skipped:
        remarks.setdefault(skipped.file, []).append(f"skipped: {skipped.reason}")
    pages = defaultdict[tuple[str, str], list[int]](list)
    for each in collection.pictures:
        unread = f"not read: {each.problem}" if each.problem else "not read by a vision model"
        pages[each.file, f"read by {each.read_by}" if each.read_by else unread].append(each.page)
    for (file, state), numbers in pages.items():
        remarks[file].append(f"pictures on p. {', '.join(map(str, numbers))}, {state}")
    for file, own in remarks.items():
        yield f"{collection.name}: {file}"
        yield from (f"  {' '.join(remark.split())}" for remark in own)


def _row(collection: CollectionInfo) -> tuple[object, ...]:
    waiting = f" ({collection.not_embedded} to embed)" if collection.not_embedded else ""
    return (
        collection.name + " (shared)" * collection.shared + " (apart)" * collection.apart,
        collection.documents,
        f"{collection.passages}{waiting}",
        ", ".join(map(str, collection.paths)),
    )
