"""`research list`."""

from researcher.cli.console import out, out_json, out_table, say
from researcher.cli.options import AsJson, Collections, Home, Verbose, open_resources
from researcher.core.json_forms import SCHEMA


def list_collections(
    collections: Collections = None, verbose: Verbose = False, as_json: AsJson = False, home: Home = None
) -> None:
    """The collections. -v also lists their files."""
    with open_resources(home) as resources:
        library, rows, listings = resources.library(), [], []
        for collection in map(library.open, collections or library.names()):
            files = [document.file for document in collection.documents.values()]
            count, waiting = collection.catalogue.passage_count, collection.store.count_unembedded()
            roots = list(map(str, collection.roots))
            if as_json:
                out_json(
                    {
                        "schema": SCHEMA,
                        "name": collection.name,
                        "documents": len(files),
                        "passages": count,
                        "not_embedded": waiting,
                        "embedder": collection.embedder,
                        "apart": collection.apart,
                        "paths": roots,
                        "files": files,
                    }
                )
            name = collection.name + (" (apart)" if collection.apart else "")
            rows.append(
                (name, len(files), f"{count}{f' ({waiting} to embed)' if waiting else ''}", ", ".join(roots))
            )
            listings += [f"{collection.name}: {file}" for file in files]
    if not rows:
        say("Nothing is indexed yet. Run `index FOLDER`.")
    elif not as_json:
        out_table(("collection", "documents", "passages", "from"), rows)
        if verbose:
            out("\n".join(["", *listings]))
