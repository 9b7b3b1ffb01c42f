"""`research remove`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from researcher.api.purging import purge
from researcher.cli.console import counted, out, out_json, say
from researcher.cli.options import AsJson, Home, open_resources
from researcher.core.call import current_call
from researcher.core.errors import UsageError
from researcher.core.json_forms import SCHEMA


def remove(
    target: Annotated[str | None, Argument(metavar="PATH|COLLECTION")] = None,
    collection: Annotated[
        str | None, Option("--collection", "-c", metavar="NAME", help="Only from this one; alone, all of it.")
    ] = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Purge all that derives from a file, a folder or a collection. Your own files are not touched.

    \b
      research remove ./docs/old-lease.pdf
      research remove -c acme
    """
    if not target and not collection:
        raise UsageError("name a path or a collection to remove. `research list` shows them.")
    with open_resources(home) as resources:
        purged = purge(resources, target, collection, current_call().report)
    saved = list(map(str, purged.saved_answers))
    if as_json:
        fields = {
            "collections": purged.collections,
            "paths": purged.paths,
            "runs": purged.runs,
            "saved_answers": saved,
        }
        out_json({"schema": SCHEMA, **fields})
        return
    whole = "".join(f"the collection {name}, " for name in purged.collections)
    out(f"Removed {whole}{counted(len(purged.paths), 'document')} and {counted(purged.runs, 'past run')}.")
    if saved:
        out("These saved answers cite what was removed; delete them if you wish:")
        print("\n".join(saved))
    if not purged.collections and any(Path(path).exists() for path in purged.paths):
        say("It is still on disk, so `index` will add it again. Move it, or use `index --exclude`.", "dim")
