"""The entity graph, a step at a time, and which document changed which."""

from collections.abc import Sequence
from dataclasses import dataclass

from researcher.core.errors import Missing
from researcher.core.evidence import Evidence
from researcher.knowledge.entity_graph import Edge, find_entity, shortest_path, surroundings
from researcher.knowledge.insights import Insight
from researcher.resources import Resources
from researcher.service.exporting import calendar_file
from researcher.store.collection import Collection

__all__ = ["Amendment", "Around", "Connections", "Insight", "Named"]

_MOST_NAMED, _MOST_LINKS = 60, 40


@dataclass(frozen=True, slots=True)
class Named:
    name: str
    kind: str


@dataclass(frozen=True, slots=True)
class Around:
    name: str
    kind: str
    aliases: tuple[str, ...]
    links: Sequence[Edge]
    total: int  # of its links
    leads_to: str | None = None  # where the links are a path


@dataclass(frozen=True, slots=True)
class Amendment:
    later: Evidence  # how each begins
    relation: str
    earlier: Evidence
    date: str | None


class Connections:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def best_linked(self, name: str) -> list[Named]:
        return self._resources.library().open(name).cached(_best_linked)

    def around(self, name: str, entity: str, other: str | None) -> Around:
        """Its links, or its shortest path to `other`."""
        collection = self._resources.library().open(name)
        start, end = (find_entity(collection, each) if each else None for each in (entity, other))
        if not start or (other and not end):
            raise Missing(f"{name} names nobody called {other if start else entity}. Try a part of the name.")
        about = start.name, start.kind, start.aliases
        if end:
            path = shortest_path(collection, start, end)
            return Around(*about, path, len(path), end.name)
        return Around(*about, *surroundings(collection, start, _MOST_LINKS))

    def amendments(self, name: str) -> list[Amendment]:
        collection = self._resources.library().open(name)
        catalogue = collection.catalogue
        lineage = [each for each in catalogue.lineage if each.relation != "rivals"]
        firsts = [catalogue.documents[id].passage_ids.start for x in lineage for id in (x.later, x.earlier)]
        opening = {source.document_id: source for source in collection.evidence(set(firsts))}
        return [
            Amendment(
                opening[x.later],
                x.relation,
                opening[x.earlier],
                x.effective or catalogue.editions[x.later].since,
            )
            for x in lineage
            if x.later in opening and x.earlier in opening
        ]

    @staticmethod
    def calendar(insights: Sequence[Insight]) -> bytes:
        return calendar_file(insights)


def _best_linked(collection: Collection) -> list[Named]:
    named = (x for x in collection.store.best_linked(4 * _MOST_NAMED) if x.kind != "term")
    return [Named(each.name, each.kind) for each in named][:_MOST_NAMED]
