"""`research graph`."""

from typing import Annotated

from typer import Argument, Exit

from researcher.cli.commands import NOTHING_FOUND
from researcher.cli.console import citation, out, out_json, say
from researcher.cli.options import AsJson, Collections, Home, open_resources
from researcher.core.json_forms import SCHEMA, source_json
from researcher.knowledge.entity_graph import find_entity, neighbours, shortest_path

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
    shown = False
    with open_resources(home) as resources:
        for collection in resources.library().for_question(collections or ()):
            entity, end = find_entity(collection, name), find_entity(collection, other or name)
            if not entity or not end:
                continue
            edges = shortest_path(collection, entity, end) if other else neighbours(collection, entity)
            if other and not edges:
                continue
            shown = True
            sources = [] if other else collection.evidence(entity.passage_ids)
            if as_json:
                links = [
                    {
                        "subject": e.subject,
                        "relation": e.relation,
                        "object": e.object,
                        "source": source_json(e.source),
                    }
                    for e in edges
                ]
                about = {
                    "collection": collection.name,
                    "name": entity.name,
                    "kind": entity.kind,
                    "aliases": list(entity.aliases),
                }
                out_json(
                    {"schema": SCHEMA, **about, "links": links, "sources": [source_json(s) for s in sources]}
                )
                continue
            aliases = f", also {', '.join(entity.aliases[:6])}" if entity.aliases else ""
            out(
                f"{entity.name} to {end.name}" if other else f"{entity.name} ({entity.kind}{aliases})", "bold"
            )
            for edge in edges:
                out(f"{edge.subject} —{edge.relation}→ {edge.object}", indent="  ", hang="  ")
                out(citation(edge.source), "dim", indent="    ")
            if files := list(dict.fromkeys(source.file or "" for source in sources)):
                more = f" and {len(files) - _MOST_SOURCES} more" if len(files) > _MOST_SOURCES else ""
                out(f"Mentioned in {collection.name}: {', '.join(files[:_MOST_SOURCES])}{more}", hang="  ")
    if not shown:
        say(
            f"Nothing {f'links {name} and {other}' if other else f'is known of {name}'}. "
            "Try `research search`."
        )
        raise Exit(NOTHING_FOUND)
