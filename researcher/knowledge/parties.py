"""A contract's parties as the spotter reads them, with what it calls each, for the entity graph."""

from dataclasses import replace
from itertools import combinations

from researcher.clauses.documents import OPENING_PASSAGES, opens_a_contract
from researcher.clauses.finder import Finder
from researcher.clauses.spotter import Spotter
from researcher.clauses.values import parties_in
from researcher.core.evidence import Evidence
from researcher.knowledge.entity_keys import key_of, title_key
from researcher.knowledge.links import ALSO_CALLED
from researcher.language.lines import lines_in
from researcher.models.catalogue import EMBEDDER
from researcher.models.encoders import Encoders
from researcher.store.records import PARTY_TO, EntityMention, Link, Prepared

CONTRACTS_WITH = "has a contract with"


def with_parties(encoders: Encoders, prepared: Prepared) -> Prepared:
    """Those that stand after "between" are kept where it finds fewer, as in another language."""
    entities, links = _read(encoders, prepared)
    stated = [link for link in prepared.links if link.relation == PARTY_TO]
    if len(parties := [link for link in links if link.relation == PARTY_TO]) < max(2, len(stated)):
        entities, links, parties = [], [], stated
    between = [Link(a.passage_id, a.subject, CONTRACTS_WITH, b.subject) for a, b in combinations(parties, 2)]
    kept = [link for link in prepared.links if link.relation != PARTY_TO]
    return replace(
        prepared,
        entities=[*prepared.entities, *entities],
        links=sorted({link for link in (*kept, *links, *parties, *between) if link.subject != link.object}),
    )


def _read(encoders: Encoders, prepared: Prepared) -> tuple[list[EntityMention], list[Link]]:
    title, opening = prepared.outline.title, prepared.passages[:OPENING_PASSAGES]
    if (
        prepared.outline.url
        or not opening
        or not opens_a_contract(title, opening)
        or not encoders.is_ready(EMBEDDER)
    ):
        return [], []
    passages = (
        Evidence(text=p.text, form=p.kind, title=title, section=" > ".join(p.headings), passage_id=n)
        for n, p in enumerate(opening)
    )
    finder = Finder(Spotter(encoders.tuned("spotter")), lines_in(passages))
    kinds = {each.key: each.kind for each in prepared.entities if each.kind in ("person", "organisation")}
    entities, links = [], []
    for party in parties_in(finder.find("parties")):
        at, key = party.where.line.source.passage_id or 0, key_of(party.name)
        entities.append(EntityMention(at, key, party.name, kinds.get(key, "name")))
        links.append(Link(at, key, PARTY_TO, title_key(title)))
        if alias := key_of(party.alias):
            entities.append(EntityMention(at, alias, party.alias, "term"))
            links.append(Link(at, key, ALSO_CALLED, alias))
    return entities, links
