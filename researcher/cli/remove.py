"""`research remove`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from researcher.cli.console import counted, out, out_json, say
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Home
from researcher.core.json_forms import record_json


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
    with opened(home) as (service, call):
        purged = service.remove(call, target, collection)
    if as_json:
        out_json(record_json(purged))
        return
    whole = "".join(f"the collection {name}, " for name in purged.collections)
    out(f"Removed {whole}{counted(len(purged.paths), 'document')} and {counted(purged.runs, 'past run')}.")
    if purged.notes or purged.corrections:
        made = counted(purged.notes, "note"), counted(purged.corrections, "correction")
        out(f"From the page, {' and '.join(made)} went too.")
    if purged.saved_answers:
        out("These saved answers cite what was removed; delete them if you wish:")
        print("\n".join(map(str, purged.saved_answers)))
    if not purged.collections and any(Path(path).exists() for path in purged.paths):
        say("It is still on disk, so `index` will add it again. Move it, or use `index --exclude`.", "dim")
