"""`research terms`: list, add, exempt and try out private terms."""

from dataclasses import asdict
from typing import Annotated

from typer import Exit, Option

from researcher.cli.commands import NOTHING_FOUND
from researcher.cli.console import out, out_json, out_table, say
from researcher.cli.options import AsJson, Collections, Home, Offline, open_resources
from researcher.core.json_forms import SCHEMA
from researcher.core.requests import checked_question
from researcher.privacy.guard.listing import all_terms
from researcher.privacy.guard.private_spans import Guard
from researcher.privacy.guard.user_terms import change_terms
from researcher.resources import Resources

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
    with open_resources(home, offline=offline) as resources:
        changes = {"Now private": add or [], "Now exempt": exempt or [], "Forgotten": forget or []}
        if any(changes.values()):
            change_terms(resources.settings, *changes.values())
            say("\n".join(f"{what}: {', '.join(named)}" for what, named in changes.items() if named))
        if check is not None:
            _check(resources, checked_question(check, "text"), as_json)
        elif not any(changes.values()):
            _list(resources, collection or [], as_json)


def _check(resources: Resources, text: str, as_json: bool) -> None:
    found = Guard(resources.settings, resources.library(), resources.encoders).terms_in(text)
    if as_json:
        out_json({"schema": SCHEMA, "text": text, "private": found})
    elif found:
        out("\n".join(found))
    else:
        say("It holds no private term. Add one with `research terms --add TERM`.")
    if not found:
        raise Exit(NOTHING_FOUND)


def _list(resources: Resources, names: list[str], as_json: bool) -> None:
    library = resources.library()
    found = list(
        all_terms(
            Guard(resources.settings, resources.library(), resources.encoders),
            [library.open(name) for name in names] or library.own(),
        )
    )
    if as_json:
        for term in found:
            out_json({"schema": SCHEMA} | asdict(term))
    elif found:
        out_table(["term", "kind", "collection"], [(t.term, t.kind, t.collection or "") for t in found])
    else:
        say("There are no private terms yet. Run `index FOLDER`, or `research terms --add TERM`.")
