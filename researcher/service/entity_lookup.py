"""`graph`: what one collection knows of an entity, or of how two are linked."""

from dataclasses import dataclass, field

from researcher.core.evidence import Evidence
from researcher.core.json_forms import NOT_IN_JSON
from researcher.knowledge.entity_graph import Edge, find_entity, neighbours, shortest_path
from researcher.store.collection import Collection


@dataclass(frozen=True, slots=True)
class EntityView:
    collection: str
    name: str
    kind: str
    aliases: tuple[str, ...]
    links: tuple[Edge, ...]
    sources: tuple[Evidence, ...]  # the passages that mention it; none for a path
    leads_to: str | None = field(metadata=NOT_IN_JSON)  # the name at the other end of a path


def view_of(collection: Collection, name: str, other: str | None) -> EntityView | None:
    if not (entity := find_entity(collection, name)):
        return None
    about = (collection.name, entity.name, entity.kind, entity.aliases)
    if not other:
        sources = collection.evidence(entity.passage_ids)
        return EntityView(*about, tuple(neighbours(collection, entity)), tuple(sources), None)
    if (end := find_entity(collection, other)) and (path := shortest_path(collection, entity, end)):
        return EntityView(*about, tuple(path), (), end.name)
    return None
