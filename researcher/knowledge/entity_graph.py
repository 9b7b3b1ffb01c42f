"""Reading the entity graph: an entity with its neighbours, and the shortest path between two."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, replace

from researcher.core.evidence import Evidence
from researcher.knowledge.entity_keys import key_of, title_key
from researcher.knowledge.links import ALSO_CALLED
from researcher.language.sentences import split_sentences
from researcher.store.collection import Collection
from researcher.store.records import EntityMention, Link

_MENTIONED_IN = "mentioned in"
_MOST_VISITED, _MOST_DOCUMENTS = 3000, 40


@dataclass(frozen=True, slots=True)
class Entity:
    keys: frozenset[str]
    name: str
    kind: str
    aliases: tuple[str, ...]
    passage_ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Edge:
    subject: str
    relation: str
    object: str
    source: Evidence  # cut to the sentence that states it


def find_entity(collection: Collection, name: str) -> Entity | None:
    """A short name stands for the commonest longer one that it begins or ends, and the reverse."""
    key = key_of(name)
    mentions = collection.store.entities(keys=collection.store.entity_keys([key])[key]) if key else []
    if not mentions:
        return None
    uses = Counter(mention.key for mention in mentions)
    typed = {m.key for m in mentions if m.kind in ("person", "organisation", "project")}
    exact_document = any(m.key == key and m.kind == "document" for m in mentions)
    full = (
        key
        if exact_document
        else max(uses, key=lambda k: (k in typed, k in typed and " " in k, k == key, uses[k]))
    )
    short = {full.split()[0], full.split()[-1], key} if full in typed else set()
    # "Project" or a shared first name is no alias.
    holding = collection.store.entity_keys(list(short))
    short = {s for s in short if s == key or all(k in (s, full) for k in holding[s])}
    own = collection.store.entities(keys=[full, *short])
    spellings = Counter(m.name for m in own if m.key == full)
    kinds = Counter(m.kind for m in own if m.key == full)
    called = max(spellings, key=lambda spelling: (len(spelling), spellings[spelling]))
    return Entity(
        keys=frozenset(m.key for m in own),
        name=called,
        kind=max(kinds, key=lambda kind: (kind == "document", kind != "name", kinds[kind])),
        aliases=tuple(dict.fromkeys(m.name for m in own if m.name != called)),
        passage_ids=tuple(sorted({m.passage_id for m in own})),
    )


def neighbours(collection: Collection, entity: Entity) -> list[Edge]:
    return _edges(collection, _links(collection, entity.keys))


def surroundings(collection: Collection, entity: Entity, most: int) -> tuple[list[Edge], int]:
    """Up to `most` links, and how many there are. Where few are stated, its documents' mentions are added."""
    links = _links(collection, entity.keys)
    if len(links) < most:
        stated = {end for link in links for end in (link.subject, link.object)} | entity.keys
        mentions = (link for key in sorted(entity.keys) for link in _mentions(collection, key))
        links += [link for link in mentions if not {link.subject, link.object} <= stated]
    distinct = list({link[1:]: link for link in reversed(links)}.values())[::-1]
    return _edges(collection, distinct[:most]), len(distinct)


def shortest_path(collection: Collection, start: Entity, end: Entity) -> list[Edge]:
    """By stated links where they are enough, and else through the documents that mention both."""
    for through_documents in (False, True):
        paths: dict[str, list[Link]] = {key: [] for key in start.keys}
        waiting = deque(sorted(start.keys))
        while waiting and len(paths) < _MOST_VISITED:
            key = waiting.popleft()
            if key in end.keys:
                return _edges(collection, paths[key])
            links = [
                link for link in _links(collection, {key}) if link.relation not in (ALSO_CALLED, "defined in")
            ]
            for link in links + (_mentions(collection, key) if through_documents else []):
                if (other := link.object if link.subject == key else link.subject) not in paths:
                    same = find_entity(collection, other) if len(paths) < 200 else None
                    for alias in sorted({other, *(same.keys if same else ())} - paths.keys()):
                        paths[alias] = [*paths[key], link]
                        waiting.append(alias)
    return []


def _links(collection: Collection, keys: frozenset[str] | set[str]) -> list[Link]:
    documents, found = collection.documents, collection.links(keys)
    for descent in collection.catalogue.lineage:
        later, earlier = (title_key(documents[id].title) for id in (descent.later, descent.earlier))
        if {later, earlier} & keys and descent.relation != "rivals":
            found.append(Link(documents[descent.later].passage_ids.start, later, descent.relation, earlier))
    return found


def _mentions(collection: Collection, key: str) -> list[Link]:
    """Between a name and the documents that use it, or a document and the names in it."""
    own, documents = collection.store.entities(keys=[key])[:_MOST_DOCUMENTS], collection.documents
    stored, found = collection.passages([m.passage_id for m in own]), []
    for mention in own:
        document = documents[stored[mention.passage_id].document_id]
        if mention.kind == "document":
            inside = collection.store.entities(passage_ids=document.passage_ids)
            found += [
                Link(m.passage_id, m.key, _MENTIONED_IN, key)
                for m in inside
                if m.kind not in ("term", "document")
            ]
        else:
            found.append(Link(mention.passage_id, key, _MENTIONED_IN, title_key(document.title)))
    return found


def _edges(collection: Collection, links: list[Link]) -> list[Edge]:
    sources = {e.passage_id: e for e in collection.evidence(link.passage_id for link in links)}
    mentions = defaultdict(list)
    for mention in collection.store.entities(keys=[key for x in links for key in (x.subject, x.object)]):
        mentions[mention.key].append(mention)
    edges: dict[tuple[str, str, str, str | None], Edge] = {}
    for link in links:
        source = sources[link.passage_id]
        subject, object = (_spelling(key, link, mentions[key]) for key in (link.subject, link.object))
        sentence = max(split_sentences(source.text), key=lambda s: (subject in s, object in s))
        edge = Edge(subject, link.relation, object, replace(source, text=sentence))
        edges.setdefault((link.subject, link.relation, link.object, source.path), edge)
    return list(edges.values())


def _spelling(key: str, link: Link, own: list[EntityMention]) -> str:
    return (
        max(own, key=lambda m: (m.passage_id == link.passage_id, m.kind == "document")).name if own else key
    )
