"""Patterns across a collection, each with its sources. Few and right is better than many."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import combinations, pairwise

from researcher.core.evidence import Evidence
from researcher.knowledge.links import REFERS_TO
from researcher.knowledge.shelf import subject
from researcher.knowledge.statements import Likeness, Statement, statements_of
from researcher.language.dates import find_dates, spoken
from researcher.language.sentences import split_sentences
from researcher.language.words import terms
from researcher.store.collection import Collection
from researcher.store.records import Edition, Version

DAYS_AHEAD = 366
_MOST_OF_A_KIND = 12
_SAME_STATEMENT, _MOST_SHARING = 0.7, 30
_DEADLINE = re.compile(
    r"\b(?:expir\w+|renew\w*|ends?|terminates?|until|due|deadline|lapses?|no later than)\b", re.I
)
_POINTS_TO = re.compile(r"\b(?:in|under|see|per|to|with|by|of) (?:the|our) $", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Insight:
    kind: str  # "disagreement", "superseded", "upcoming" or "missing"
    summary: str
    sources: tuple[Evidence, ...]
    date: str | None = None
    working: tuple[str, ...] = ()  # of a date that was computed
    confidence: float | None = None


def find_insights(collection: Collection, today: date, computed: Sequence[Insight] = ()) -> list[Insight]:
    """`computed` are dates that were worked out elsewhere. No date ahead is left out for want of room."""
    day = today.isoformat()
    editions, clauses = collection.catalogue.editions, collection.catalogue.clauses
    replaced = {
        d.earlier
        for d in collection.catalogue.lineage
        if d.relation == "replaces" and (d.effective or "") <= day
    }
    versioned = {(v.passage_id, v.text) for versions in clauses.values() for v in versions}
    standing = [
        statement
        for id, edition in editions.items()
        if id not in replaced and not edition.draft
        for statement in statements_of(collection, id)
        if (statement.passage_id, statement.text) not in versioned and statement.values
    ]
    known = {(each.date, source.path) for each in computed for source in each.sources}
    found = [
        *_disagreements(collection, standing, editions),
        *(insight for versions in clauses.values() for insight in _revised(collection, versions, day)),
        *computed,
        *(x for x in _deadlines(collection, standing, today) if (x.date, x.sources[0].path) not in known),
        *_missing(collection, editions),
    ]
    kinds = ("disagreement", "upcoming", "superseded", "missing")
    found.sort(key=lambda insight: insight.date or "")
    return [
        insight
        for kind in kinds
        for insight in [i for i in found if i.kind == kind][: None if kind == "upcoming" else _MOST_OF_A_KIND]
    ]


def _revised(collection: Collection, versions: Sequence[Version], day: str) -> Iterator[Insight]:
    if any(version.place is None for version in versions):
        yield Insight("disagreement", "Versions differ, in no known order", _cited(collection, versions))
        return
    for old, new in pairwise({version.place: version for version in versions}.values()):
        if (new.effective or "") > day:
            yield Insight(
                "upcoming",
                f"A change takes effect on {spoken(new.effective or day)}",
                _cited(collection, [new]),
                new.effective,
            )
        else:
            summary = f"Replaced on {spoken(new.effective)}" if new.effective else "Replaced"
            yield Insight("superseded", summary, _cited(collection, [old, new]), new.effective)


def _disagreements(
    collection: Collection, statements: list[Statement], editions: dict[int, Edition]
) -> Iterator[Insight]:
    """Contracts with different parties may differ freely, and so may the rows of tables and a
    series' issues.
    """
    parties = defaultdict(frozenset, collection.catalogue.parties)
    documents = collection.documents
    prose = [
        s
        for s in statements
        if s.form == "text" and len(s.topic) > 2 and any(v.kind != "date" for v in s.values)
    ]
    likeness, by_term = Likeness(prose), defaultdict(list)
    for statement in prose:
        for term in statement.topic:
            by_term[term].append(statement)
    pairs = dict.fromkeys(
        p for group in by_term.values() if len(group) <= _MOST_SHARING for p in combinations(group, 2)
    )
    for one, other in pairs:
        a, b = one.document_id, other.document_id
        if (
            a == b
            or (parties[a] and parties[b] and parties[a] != parties[b])
            or likeness(one, other) < _SAME_STATEMENT
        ):
            continue
        in_series = (
            subject(documents[a].title) == subject(documents[b].title)
            and editions[a].made != editions[b].made
        )
        agree = {v for v in one.values if v.kind != "date"} & set(other.values)
        if one.differs_from(other) and not in_series and not agree:
            yield Insight(
                "disagreement", "Two documents give different values", _cited(collection, [one, other])
            )


def _deadlines(collection: Collection, statements: list[Statement], today: date) -> Iterator[Insight]:
    for statement in statements:
        for dated in find_dates(statement.text):
            soon = dated.precision == "day" and today <= dated.first <= today + timedelta(DAYS_AHEAD)
            if soon and _DEADLINE.search(statement.text[max(0, dated.start - 50) : dated.start]):
                day = dated.first.isoformat()
                yield Insight(
                    "upcoming", f"A date to note: {spoken(day)}", _cited(collection, [statement]), day
                )


def _missing(collection: Collection, editions: dict[int, Edition]) -> Iterator[Insight]:
    documents = collection.documents
    titles = [set(terms(f"{document.title} {document.file}")) for document in documents.values()]
    named = set()
    for link in collection.store.links(relation=REFERS_TO):
        wanted = subject(link.object)
        if link.object in named or any(len(wanted & title) > 0.6 * len(wanted) for title in titles):
            continue
        [source] = collection.evidence([link.passage_id])
        name = next(
            m.name for m in collection.entities_in([link.passage_id])[link.passage_id] if m.key == link.object
        )
        for sentence in split_sentences(source.text):
            amends = editions[source.document_id or 0].relation == "amends"
            if (
                name in sentence
                and (amends or _POINTS_TO.search(sentence.partition(name)[0]))
                and link.object not in named
            ):
                named.add(link.object)
                yield Insight(
                    "missing", f"{name} is referred to, but is not here", (replace(source, text=sentence),)
                )


def _cited(collection: Collection, stated: Sequence[Statement | Version]) -> tuple[Evidence, ...]:
    stored = collection.passages([each.passage_id for each in stated])
    sources = [collection.as_evidence(stored[each.passage_id]) for each in stated]
    return tuple(replace(source, text=each.text) for source, each in zip(sources, stated, strict=True))
