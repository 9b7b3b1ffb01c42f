"""The stages of a search, in order."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Collection as Many
from dataclasses import replace

from researcher.core.errors import DamagedStore
from researcher.core.events import SILENT, Reporter
from researcher.core.evidence import Evidence
from researcher.core.globs import matches
from researcher.language.questions import ASKING, Question
from researcher.language.words import content_terms
from researcher.models.encoders import Encoders
from researcher.retrieval import hops, in_force, sections
from researcher.retrieval.figures.signal import with_operands
from researcher.retrieval.fusion import fuse
from researcher.retrieval.hits import Hit, best_first
from researcher.retrieval.kinds import with_clauses
from researcher.retrieval.query import Query
from researcher.retrieval.reranking import rerank
from researcher.retrieval.scope import Scope, named_documents, names_borne
from researcher.retrieval.variety import varied
from researcher.store.collection import Collection

RIVAL = 0.85  # of the likeliest document's strength
_LOOKED_IN = 4  # documents


def search(
    encoders: Encoders, collections: Sequence[Collection], query: Query, report: Reporter = SILENT
) -> list[Evidence]:
    found = _from_each(
        collections,
        lambda each: _ranked(encoders, each, query, documents_within(each, query.within), report),
        report,
    )
    return [hit.found() for hit in varied(best_first(found), query.k, mmr=query.mmr)]


def candidates(
    encoders: Encoders,
    allowed: Mapping[Collection, Many[int] | None],
    query: Query,
    report: Reporter = SILENT,
) -> list[Evidence]:
    """The first ranking alone, in each collection's allowed documents, for a reader that does the rest."""

    def first_ranked(collection: Collection) -> list[Hit]:
        ids = allowed[collection]
        scope = named_documents(collection, query.question, ids) if ids is None or len(ids) > 1 else Scope()
        ranked = _fused(encoders, collection, query, scope, ids)
        asked_for = _sections_asked_for(collection, query.question, scope, ranked, ids, report)
        return in_force.marked(collection, [*asked_for, *ranked[: query.k]], query.day.isoformat())

    found = _from_each([each for each, ids in allowed.items() if ids is None or ids], first_ranked, report)
    return [hit.found() for hit in best_first(found)[: query.k]]


def documents_within(collection: Collection, globs: Sequence[str]) -> set[int] | None:
    if not globs:
        return None
    return {id for id, document in collection.documents.items() if matches(document.path, globs)}


def _from_each(
    collections: Sequence[Collection], rank: Callable[[Collection], Iterable[Hit]], report: Reporter
) -> list[Hit]:
    """Damage that a search runs into costs that collection alone."""
    found: list[Hit] = []
    damage = []
    for collection in collections:
        try:
            found += rank(collection)
        except DamagedStore as error:
            damage.append(error)
    if damage and len(damage) == len(collections):
        raise damage[0]
    for each in damage:
        report.warn(str(each))
    return found


def _ranked(
    encoders: Encoders, collection: Collection, query: Query, allowed: Many[int] | None, report: Reporter
) -> list[Hit]:
    if allowed is not None and not allowed:
        return []
    scope = named_documents(collection, query.question, allowed)
    ranked = rerank(encoders, query, scope, _fused(encoders, collection, query, scope, allowed))
    if asked_for := _sections_asked_for(collection, query.question, scope, ranked, allowed, report):
        whole = {hit.id for hit in asked_for}
        ranked = [*asked_for, *(hit for hit in ranked if hit.id not in whole)]
    elif ranked:
        ranked = with_clauses(encoders, collection, query.question, ranked)
        ranked = hops.follow(encoders, collection, query.question, ranked, allowed)
        ranked = with_operands(encoders, collection, query, ranked, allowed)
    return in_force.dated(collection, ranked, query.day.isoformat(), allowed)


def _fused(
    encoders: Encoders, collection: Collection, query: Query, scope: Scope, allowed: Many[int] | None
) -> list[Hit]:
    signals = fuse(encoders, collection, query.question, scope, allowed, max(60, query.k))
    best = sorted(signals, key=lambda id: -sum(signals[id].values()))[: 2 * query.k + 30]
    hits = [
        Hit(collection.as_evidence(p), sum(signals[id].values()), tuple(signals[id].items()))
        for id, p in collection.passages(best).items()
    ]
    borne = {
        id: names_borne(collection, query.question, id, scope) for id in {hit.document_id for hit in hits}
    }
    return best_first(replace(hit, about=borne[hit.document_id]) for hit in hits)


def _sections_asked_for(
    collection: Collection,
    question: Question,
    scope: Scope,
    ranked: list[Hit],
    allowed: Many[int] | None,
    report: Reporter,
) -> list[Hit]:
    references = question.references
    top = max(scope.strength.values(), default=0)
    named = [id for id, strength in scope.strength.items() if strength >= RIVAL * top]
    # An amendment's number for a clause is that of the document which it amends.
    amended = [d.earlier for d in collection.catalogue.lineage if d.later in named and d.relation == "amends"]
    amended = [id for id in amended if allowed is None or id in allowed]
    near = [] if named and references else [hit.document_id for hit in ranked]
    topic = set(question.terms) - ASKING
    if not references and any(topic <= set(content_terms(hit.source.title)) for hit in ranked[:_LOOKED_IN]):
        return []  # a whole document is on that topic, which beats a section of another
    found: dict[int, list[Evidence]] = {}
    for id in collection.sections(list(dict.fromkeys([*named, *amended, *near]))[:_LOOKED_IN]):
        if references:
            parts = [
                part for reference in references[:4] for part in sections.numbered(collection, id, reference)
            ]
        else:
            parts = sections.titled(collection, id, scope.rest if scope.rest and id in named else question)
        if parts:
            found[id] = parts
    if not found:
        return []
    parts, *others = found.values()
    if others and references:
        rivals = ", ".join(other[0].file or "" for other in others)
        report.warn(
            f"several documents fit, and {parts[0].file} was used. Name another, or use --in: {rivals}"
        )
    lead = max((e.score for e in ranked), default=0) + 0.5
    return [Hit(part, role="section").plus("section", lead + 0.5 / n) for n, part in enumerate(parts, 1)]
