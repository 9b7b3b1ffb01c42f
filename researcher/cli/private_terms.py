"""`research terms`: list, add, exempt and try out private terms."""

from typing import Annotated

from typer import Exit, Option

from researcher.cli.commands import NOTHING_FOUND
from researcher.cli.console import out, out_json, out_table, say
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Collections, Home, Offline
from researcher.core.call import Call
from researcher.core.json_forms import record_json
from researcher.service.use_cases import Service

Terms = list[str] | None


def terms(
    add: Annotated[Terms, Option("--add", metavar="TERM", help="Never let this leave; repeatable.")] = None,
    exempt: Annotated[Terms, Option("--exempt", metavar="TERM", help="Let this leave; repeatable.")] = None,
    forget: Annotated[Terms, Option("--forget", metavar="TERM", help="Undo --add or --exempt.")] = None,
    check: Annotated[
        str | None, Option("--check", metavar="TEXT", help="Show the private terms in it.")
    ] = None,
    collection: Collections = None,
    as_json: AsJson = False,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """List the terms that are kept out of web searches, or change them for the whole workspace."""
    with opened(home, offline=offline) as (service, call):
        changes = {"Now private": add or [], "Now exempt": exempt or [], "Forgotten": forget or []}
        if any(changes.values()):
            service.change_terms(call, add=add, exempt=exempt, forget=forget)
            say("\n".join(f"{what}: {', '.join(named)}" for what, named in changes.items() if named))
        if check is not None:
            _check(service, call, check, as_json)
        elif not any(changes.values()):
            _list(service, call, collection, as_json)


def _check(service: Service, call: Call, text: str, as_json: bool) -> None:
    checked = service.check_terms(call, text)
    if as_json:
        out_json(record_json(checked))
    elif checked.private:
        out("\n".join(checked.private))
    else:
        say("It holds no private term. Add one with `research terms --add TERM`.")
    if not checked.private:
        raise Exit(NOTHING_FOUND)


def _list(service: Service, call: Call, names: list[str] | None, as_json: bool) -> None:
    found = sorted(service.terms(call, names), key=lambda term: (term.collection or "", term.kind))
    if as_json:
        for term in found:
            out_json(record_json(term))
    elif found:
        out_table(["term", "kind", "collection"], [(t.term, t.kind, t.collection or "") for t in found])
    else:
        say("There are no private terms yet. Run `index FOLDER`, or `research terms --add TERM`.")
