"""What a contract's clause can't be read without: the sections that it refers to, and its defined terms."""

import re
from collections.abc import Iterator, Sequence

from researcher.answer.citation_marks import defused
from researcher.answer.finding import Statement
from researcher.clauses.documents import is_a_contract, original_of
from researcher.core.evidence import Evidence
from researcher.knowledge.entity_keys import key_of
from researcher.knowledge.links import ALSO_CALLED
from researcher.language.lines import Line, lines_of
from researcher.language.names import defined_terms
from researcher.language.numbering import canonical
from researcher.language.references import find_references
from researcher.language.words import words
from researcher.retrieval.sections import in_its_clause, numbered
from researcher.retrieval.timeline import Timeline
from researcher.store.collection import Collection

_MOST_SECTIONS, _MOST_TERMS = 2, 2
_ROOM = 500  # characters, for each


def context_of(timeline: Timeline, lines: Sequence[Line], shown: str) -> list[Statement]:
    """For the lines of one document. What is `shown` already is left out."""
    source = lines[0].source
    collection, id = timeline.collection_of(source), source.document_id or 0
    if not collection or source.kind == "web" or not is_a_contract(collection, id):
        return []
    own = [line for line in lines if line.source.document_id == id]
    original = original_of(collection, id, timeline.day, timeline.within)
    said = " ".join(text for line in own for text in (line.introduction, line.plain, *line.items))
    # An amendment's own references say what it changes, which is shown as the version that it replaced.
    sections = list(_referred_to(timeline, collection, own, shown)) if original == id else []
    passages = collection.evidence(collection.documents[original].passage_ids)
    parties = dict(_parties(collection, original, passages))
    terms = list(_definitions(timeline, passages, said, shown, set(parties)))
    named = [
        each
        for alias, each in parties.items()
        if each and _uses(said, alias) and each.lines[0].plain not in shown
    ]
    if len({each.lines[0] for each in named}) == 1:
        named = [Statement(" ".join(each.text for each in named), named[0].lines)]
    return [*sections[:_MOST_SECTIONS], *terms[:_MOST_TERMS], *named]


def _referred_to(
    timeline: Timeline, collection: Collection, lines: Sequence[Line], shown: str
) -> Iterator[Statement]:
    seen = set[str]()
    for line in lines:
        path = (in_its_clause(collection, line.source, line.text).section or "").split(" > ")
        here = {canonical(word.rstrip(".:")) for heading in path for word in heading.split()[:2]}
        for each in find_references(line.plain):
            if each.start == 0 or each.is_external(line.plain) or {each.label} & (seen | here):
                continue
            seen.add(each.label)
            section = numbered(collection, line.source.document_id or 0, each)[:1]
            parts = [part for source in section for part in timeline.as_in_force(source)]
            own = [x for source, text in parts for x in lines_of(source) if x.quotable and x.text in text]
            if (kept := _within_room(own)) and not any(x.plain in shown for x in kept):
                text = " ".join(x.plain for x in kept) + " …" * (len(kept) < len(own))
                yield Statement(defused(f"{line.plain[each.start : each.end]}: {text}"), kept)


def _definitions(
    timeline: Timeline, passages: Sequence[Evidence], said: str, shown: str, aside: set[str]
) -> Iterator[Statement]:
    """The rarest first, since a word that is everywhere, such as "Agreement", needs no explaining."""
    defined: dict[str, Evidence] = {}
    for source in passages:
        for term in defined_terms(source.text):
            defined.setdefault(term, source)
    used = [term for term in defined if term not in aside and _uses(said, term)]
    used = [term for term in used if not any(term in other != term for other in used)]
    uses = {term: sum(term in source.text for source in passages) for term in used}
    for term in sorted(used, key=uses.__getitem__):
        line = next((x for x in lines_of(defined[term]) if term in defined_terms(x.plain)), None)
        names_the_contract = term.casefold() in words(passages[0].title) or term in (
            "Agreement",
            "Party",
            "Parties",
        )
        if line and not names_the_contract and line.plain not in shown:
            now = [Line(*part) for part in timeline.in_force(line.source, line.text)]
            text = " ".join(x.plain for x in now)
            start = max(0, min(text.find(term) - _ROOM // 2, len(text) - _ROOM))
            yield Statement(defused(f"Defined: {_cut(text, start)}"), now)
            shown += text


def _parties(
    collection: Collection, id: int, passages: Sequence[Evidence]
) -> Iterator[tuple[str, Statement | None]]:
    """Each alias, with who that is, unless it is a part of the name."""
    sources = {source.passage_id: source for source in passages}
    parties = collection.catalogue.parties.get(id, frozenset())
    links = [
        link
        for link in collection.links(parties)
        if link.relation == ALSO_CALLED and link.subject in parties and link.passage_id in sources
    ]
    mentions = collection.entities_in({link.passage_id for link in links})
    for link in links:
        spelled = {each.key: each.name for each in mentions.get(link.passage_id, ())}
        name, alias = spelled.get(link.subject, ""), spelled.get(link.object, "")
        line = next((x for x in lines_of(sources[link.passage_id]) if name in x.plain), None)
        if name and alias and line:
            is_evident = set(words(alias)) <= set(key_of(name).split())
            yield (
                alias,
                None if is_evident else Statement(defused(f'"{alias}" is {name.rstrip(".")}.'), [line]),
            )


def _uses(text: str, term: str) -> bool:
    return bool(re.search(rf"(?<!\w)(?:{re.escape(term)}|{re.escape(term.upper())})s?(?!\w)", text))


def _within_room(lines: Sequence[Line]) -> list[Line]:
    return [x for n, x in enumerate(lines) if not n or sum(len(y.text) for y in lines[: n + 1]) <= _ROOM]


def _cut(text: str, start: int) -> str:
    """Between words."""
    kept = text[start : start + _ROOM]
    if start:
        kept = f"… {kept.partition(' ')[2]}"
    return f"{kept.rpartition(' ')[0]} …" if start + _ROOM < len(text) else kept
