"""`research graph`."""

from typing import Annotated

from typer import Argument, Exit

from researcher.cli.commands import NOTHING_FOUND
from researcher.cli.console import citation, out, out_json, say
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Collections, Home
from researcher.core.json_forms import record_json
from researcher.service.entity_lookup import EntityView

_MOST_SOURCES = 12


def graph(
    name: Annotated[str, Argument(metavar="NAME")],
    other: Annotated[str | None, Argument(metavar="[OTHER]")] = None,
    collections: Collections = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """A person, company, project or document with its links, or the shortest path between two.

    \b
      research graph "Ines Varga" Brightmoor
    """
    with opened(home) as (service, call):
        views = service.graph(call, name, other, collections)
    for view in views:
        out_json(record_json(view)) if as_json else _draw(view)
    if not views:
        say(
            f"Nothing {f'links {name} and {other}' if other else f'is known of {name}'}. "
            "Try `research search`."
        )
        raise Exit(NOTHING_FOUND)


def _draw(view: EntityView) -> None:
    aliases = f", also {', '.join(view.aliases[:6])}" if view.aliases else ""
    out(f"{view.name} to {view.leads_to}" if view.leads_to else f"{view.name} ({view.kind}{aliases})", "bold")
    for link in view.links:
        out(f"{link.subject} —{link.relation}→ {link.object}", indent="  ", hang="  ")
        out(citation(link.source), "dim", indent="    ")
    if files := list(dict.fromkeys(source.file or "" for source in view.sources)):
        more = f" and {len(files) - _MOST_SOURCES} more" if len(files) > _MOST_SOURCES else ""
        out(f"Mentioned in {view.collection}: {', '.join(files[:_MOST_SOURCES])}{more}", hang="  ")
