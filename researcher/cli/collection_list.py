"""`research list`."""

from researcher.cli.console import out, out_json, out_table, say
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Collections, Home, Verbose
from researcher.core.json_forms import record_json
from researcher.service.inventory import CollectionInfo


def list_collections(
    collections: Collections = None, verbose: Verbose = False, as_json: AsJson = False, home: Home = None
) -> None:
    """The collections. -v also lists their files."""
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
            out("\n".join(["", *(f"{each.name}: {file}" for each in found for file in each.files)]))


def _row(collection: CollectionInfo) -> tuple[object, ...]:
    waiting = f" ({collection.not_embedded} to embed)" if collection.not_embedded else ""
    return (
        collection.name + (" (apart)" if collection.apart else ""),
        collection.documents,
        f"{collection.passages}{waiting}",
        ", ".join(map(str, collection.paths)),
    )
