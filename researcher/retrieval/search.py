"""The stages of a search, in order."""

from collections.abc import Collection as Many
from collections.abc import Sequence
from dataclasses import replace

from researcher.core.events import SILENT, Reporter
from researcher.core.evidence import Evidence
from researcher.core.globs import matches
from researcher.language.references import find_references
from researcher.language.words import content_terms
from researcher.resources import Resources
from researcher.retrieval import hops, in_force, sections
from researcher.retrieval.fusion import fuse
from researcher.retrieval.query import Query
from researcher.retrieval.reranking import best_first, rerank, with_signal
from researcher.retrieval.scope import Scope, named_documents, names_borne
from researcher.retrieval.variety import varied
from researcher.store import passages, timeline
from researcher.store.collection import Collection

_FULL_SCORE = 4.0  # about the most that the signals add up to
_RIVAL = 0.85
_LOOKED_IN = 4  # documents


def search(
    resources: Resources, collections: Sequence[Collection], query: Query, report: Reporter = SILENT
) -> list[Evidence]:
    found = [
        evidence
        for collection in collections
        for evidence in rank(resources, collection, query, documents_within(collection, query.within), report)
    ]
    chosen = varied(best_first(found), query.k, mmr=resources.settings.search_type == "mmr")
    return _scaled(chosen)


def search_document(resources: Resources, collection: Collection, id: int, query: Query) -> list[Evidence]:
    """A lighter search, of one document."""
    ranked = _fused(resources, collection, query, Scope(), {id})[: 2 * query.k]
    ranked = rerank(resources, query, Scope(), ranked)
    ranked = _sections_asked_for(collection, query.text, Scope(), ranked, SILENT) or ranked
    return _scaled(in_force.marked(collection, ranked[: query.k], query.day.isoformat()))


def _scaled(ranked: Sequence[Evidence]) -> list[Evidence]:
    return [replace(e, score=min(1.0, max(0.0, e.score / _FULL_SCORE))) for e in ranked]


def documents_within(collection: Collection, globs: Sequence[str]) -> set[int] | None:
    if not globs:
        return None
    return {id for id, document in passages.documents(collection).items() if matches(document.path, globs)}


def rank(
    resources: Resources, collection: Collection, query: Query, allowed: Many[int] | None, report: Reporter
) -> list[Evidence]:
    if allowed is not None and not allowed:
        return []
    scope = named_documents(collection, query.text, allowed)
    ranked = rerank(resources, query, scope, _fused(resources, collection, query, scope, allowed))
    if asked_for := _sections_asked_for(collection, query.text, scope, ranked, report):
        whole = {e.passage_id for e in asked_for}
        ranked = [*asked_for, *(e for e in ranked if e.passage_id not in whole)]
    elif ranked:
        ranked = hops.follow(resources, collection, query.text, ranked, allowed)
    return in_force.dated(collection, ranked, query.day.isoformat())


def _fused(
    resources: Resources, collection: Collection, query: Query, scope: Scope, allowed: Many[int] | None
) -> list[Evidence]:
    signals = fuse(resources, collection, query.text, scope, allowed, max(60, query.k))
    best = sorted(signals, key=lambda id: -sum(signals[id].values()))[: 2 * query.k + 30]
    return best_first(
        [
            replace(
                e,
                score=sum(signals[e.passage_id].values()),
                signals=tuple(signals[e.passage_id].items()),
                about=names_borne(collection, query.text, e.document_id or 0),
            )
            for e in passages.as_evidence(collection, passages.by_id(collection, best).values())
            if e.passage_id
        ]
    )


def _sections_asked_for(
    collection: Collection, question: str, scope: Scope, ranked: list[Evidence], report: Reporter
) -> list[Evidence]:
    references = find_references(question)
    top = max(scope.strength.values(), default=0)
    named = [id for id, strength in scope.strength.items() if strength >= _RIVAL * top]
    # An amendment's number for a clause is that of the document which it amends.
    amended = [
        d.earlier for d in collection.cached(timeline.lineage) if d.later in named and d.relation == "amends"
    ]
    near = [] if named and references else [e.document_id for e in ranked if e.document_id]
    topic = set(content_terms(question)) - sections.ASKING
    if not references and any(topic <= set(content_terms(e.title)) for e in ranked[:_LOOKED_IN]):
        return []  # a whole document is on that topic, which beats a section of another
    found: dict[int, list[Evidence]] = {}
    for id in list(dict.fromkeys([*named, *amended, *near]))[:_LOOKED_IN]:
        if references:
            parts = [
                part for reference in references[:4] for part in sections.numbered(collection, id, reference)
            ]
        else:
            parts = sections.titled(collection, id, scope.rest if id in named else question)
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
    return [with_signal(part, "section", lead + 0.5 / n) for n, part in enumerate(parts, 1)]
