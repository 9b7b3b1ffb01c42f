"""What one document adds to the entity graph."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from researcher.core.document import Document, Passage
from researcher.knowledge.entity_keys import key_of, title_key
from researcher.knowledge.mentions.extraction import Mention
from researcher.store.records import PARTY_TO, EntityMention, Link

REFERS_TO, ALSO_CALLED = "refers to", "also called"
_ENTITIES = frozenset({"person", "organisation", "project", "term", "name", "identifier"})
_ACTORS = frozenset({"person", "organisation", "project"})
_DOCUMENT = re.compile(
    r"\w (?:Agreement|Policy|Contract|Handbook|Manual|Procedure|Guide|Rules|Addendum|Lease)$"
)
_PARTIES = re.compile(r"\b(?:between|among|tra|zwischen|entre)\b(?:[^\n]|(?<=[:;,]|[a-z])\n){0,600}", re.I)
_PREAMBLE_PASSAGES = 3
_NEXT_PARTY = re.compile(
    r"(?:between|among|tra|zwischen|entre|and|und|et|\be|\by|\(?\d[.)]):?\s+(?:\w+\.? )??$", re.I
)
# The words between two names, when they are a short predicate: "is led by", "reports to the".
_PREDICATE = re.compile(
    r" ((?:is|was|becomes|became)(?: our| now| the| external)*|(?:is |was |has )?[a-z]+(?:s|ed)(?: after)?"
    r"(?: by| to| for| at| with| in)?)(?: the)? "
)
_WORKS_AT = re.compile(r"(?:,? [\w &-]{0,45})? (?:of|at|from|for) |, ")
_NICKNAME = re.compile(r"[^()\n\"“]{0,120}\((?:[a-z, ]{0,30})[\"“'‘]")


def extract(
    document: Document, passages: list[Passage], mentions: Sequence[Mention]
) -> tuple[list[EntityMention], list[Link]]:
    """Each has its passage's position in the document where the id will be."""
    if not passages:
        return [], []
    key, own = lru_cache(None)(key_of), title_key(document.title)
    named = sorted((m for m in mentions if m.kind in _ENTITIES), key=lambda m: (m.passage, m.start))
    rows = {EntityMention(m.passage, key(m.text), m.text, m.kind) for m in named}
    rows.add(EntityMention(0, own, document.title, "document"))
    placed = [mention for mention in named if mention.end]
    links = {Link(m.passage, key(m.text), PARTY_TO, own) for m in _parties(passages, placed)}
    for m in placed:
        if m.kind == "term" and passages[m.passage].text[m.end : m.end + 1] in tuple("\"”»'’"):
            links.add(Link(m.passage, key(m.text), "defined in", own))
        elif _DOCUMENT.search(m.text):
            links.add(Link(m.passage, own, REFERS_TO, key(m.text)))
    for first, second in pairwise(placed):
        if first.passage == second.passage and (relation := _between(passages, first, second)):
            links.add(Link(first.passage, key(first.text), relation, key(second.text)))
    return sorted(rows), sorted(link for link in links if link.subject != link.object)


def _parties(passages: list[Passage], mentions: list[Mention]) -> Iterator[Mention]:
    for position, passage in enumerate(passages[:_PREAMBLE_PASSAGES]):
        if clause := _PARTIES.search(passage.text):
            found = [
                m
                for m in mentions
                if m.passage == position
                and clause.start() < m.start < clause.end()
                and (m.kind in _ACTORS or (m.kind == "name" and " " in m.text))
                and _NEXT_PARTY.search(passage.text[max(0, m.start - 30) : m.start])
            ]
            yield from found if len(found) > 1 else ()
            return


def _between(passages: list[Passage], first: Mention, second: Mention) -> str | None:
    gap = passages[first.passage].text[first.end : second.start]
    if len(gap) > 160:
        return None
    if second.kind == "term":
        return ALSO_CALLED if first.kind in _ACTORS and _NICKNAME.fullmatch(gap) else None
    if (first.kind, second.kind) == ("person", "organisation") and _WORKS_AT.fullmatch(gap):
        return "works at"
    stated = _PREDICATE.fullmatch(gap)
    return stated[1] if stated and "term" not in (first.kind, second.kind) else None
