"""`research search`."""

from typing import Annotated

from typer import Argument, Option

from researcher.cli.batch import Line, run_lines
from researcher.cli.console import citation, out, out_json, say
from researcher.cli.opening import opened_live
from researcher.cli.options import (
    AsJson,
    AsOf,
    Batch,
    Collections,
    Home,
    Offline,
    Verbose,
    Within,
)
from researcher.core.json_forms import search_json


def search(
    query: Annotated[str | None, Argument(metavar='"QUERY"')] = None,
    k: Annotated[int | None, Option("-k", metavar="N", min=1, max=1000, help="How many passages.")] = None,
    collections: Collections = None,
    within: Within = None,
    as_of: AsOf = None,
    batch: Batch = None,
    as_json: AsJson = False,
    verbose: Verbose = False,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """The best passages, with no chat model and no network. -v shows what ranked each.

    \b
      research search "notice period" -k 3 --in 'contracts/*'
    """
    with opened_live(home, offline=offline) as (service, call):

        def handle(line: Line) -> bool:
            results = service.search(
                call,
                line.text,
                k,
                collections=collections,
                within=line.globs or within,
                as_of=line.as_of or as_of,
            )
            if as_json:
                out_json(search_json(line.text, results, line.id))
                return bool(results)
            if batch:
                out(line.text, "bold")
            several = len(service.collections_in_play(call, collections)) > 1
            for n, result in enumerate(results, 1):
                out(f"{n}. {citation(result, with_collection=several)}", "cyan", hang="   ")
                if verbose:
                    out(" + ".join(f"{name} {x:.2f}" for name, x in result.signals), "dim", indent="   ")
                out(f"{result.text}\n", indent="   ")
            if not results:
                say("Nothing found. `research list` shows what is indexed.")
            return bool(results)

        def show_error(line: Line, error: str) -> None:
            out_json(search_json(line.text, [], line.id, error))

        run_lines(query, batch, handle, show_error if as_json else None)
