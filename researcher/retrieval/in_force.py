"""How each passage stands on the date asked about, and the other versions of what it says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from researcher.core.evidence import Evidence, Standing
from researcher.language.dates import spoken
from researcher.retrieval.reranking import best_first, with_signal
from researcher.store import passages, timeline
from researcher.store.collection import Collection
from researcher.store.timeline import Version

_NOT_IN_FORCE = -0.25
_LEADING = 3  # the passages whose versions in force are brought in beside them


def dated(collection: Collection, ranked: Sequence[Evidence], day: str) -> list[Evidence]:
    """What is in force moves up, and what isn't says so."""
    clauses = timeline.versions(collection, [e.passage_id for e in ranked if e.passage_id])
    found = {evidence.passage_id: evidence for evidence in ranked}
    for leader in ranked[:_LEADING]:
        for versions in clauses.values():
            if any(v.passage_id == leader.passage_id and v.text in leader.text for v in versions):
                for current in _evidence(
                    collection, [v for v in versions if _standing(v, versions, day) == "current"]
                ):
                    known = found.get(current.passage_id, current)
                    if known.score < 0.98 * leader.score:
                        found[current.passage_id] = with_signal(
                            known, "in force", 0.98 * leader.score - known.score
                        )
    return marked(collection, list(found.values()), day)


def marked(collection: Collection, ranked: Sequence[Evidence], day: str) -> list[Evidence]:
    clauses = list(timeline.versions(collection, [e.passage_id for e in ranked if e.passage_id]).values())
    return best_first([_marked(collection, evidence, clauses, day) for evidence in ranked])


def by_version(collection: Collection, evidence: Evidence, day: str) -> list[Evidence]:
    """The passage cut around its sentences that have other versions, and each version as
    evidence of its own.
    """
    pieces, versioned = [evidence.text], []
    for clause, versions in timeline.versions(collection, [evidence.passage_id or 0]).items():
        own = [v.text for v in versions if v.passage_id == evidence.passage_id and v.text in evidence.text]
        for text in own:
            pieces = [part.strip() for piece in pieces for part in piece.split(text)]
        for version, source in zip(versions if own else (), _evidence(collection, versions), strict=False):
            versioned.append(
                replace(
                    source,
                    text=version.text,
                    score=evidence.score,
                    role=evidence.role,
                    via=evidence.via,
                    about=evidence.about,
                    asked=evidence.asked,
                    side=evidence.side,
                    clause=clause,
                    standing=_standing(version, versions, day),
                    effective=version.effective,
                )
            )
    kept = tuple(note for note in evidence.notes if not note.startswith("in part"))
    rest = [
        replace(evidence, text=piece, notes=kept)
        for piece in pieces
        if piece and piece not in (evidence.section or "")
    ]
    return [*versioned, *rest] if versioned else [evidence]


def _standing(version: Version, versions: Sequence[Version], day: str) -> Standing:
    if version.place is None:
        return "unclear"
    current = max((v.place or 0 for v in versions if (v.effective or "") <= day), default=0)
    return "current" if version.place == current else "superseded" if version.place < current else "upcoming"


def _evidence(collection: Collection, versions: Sequence[Version]) -> Iterator[Evidence]:
    stored = passages.by_id(collection, [version.passage_id for version in versions])
    yield from passages.as_evidence(
        collection, [stored[v.passage_id] for v in versions if v.passage_id in stored]
    )


def _marked(
    collection: Collection, evidence: Evidence, clauses: Sequence[Sequence[Version]], day: str
) -> Evidence:
    edition = collection.cached(timeline.editions).get(evidence.document_id or 0)
    standing: Standing = "current"
    note = None
    for descent in collection.cached(timeline.lineage):
        if descent.later == evidence.document_id and (descent.effective or "") > day:
            standing, note = "upcoming", f"takes effect on {spoken(descent.effective or day)}"
        elif (
            descent.earlier == evidence.document_id
            and descent.relation == "replaces"
            and (descent.effective or "") <= day
        ):
            standing, note = "superseded", f"replaced by {passages.documents(collection)[descent.later].file}"
    if edition and edition.draft:
        standing, note = "draft", "a draft"
    own = {
        _standing(v, each, day)
        for each in clauses
        for v in each
        if v.passage_id == evidence.passage_id and v.text in evidence.text
    }
    if not note and "superseded" in own:
        note = "in part amended since"
    noted = replace(
        evidence,
        standing=standing,
        effective=edition.effective if edition else None,
        notes=(*evidence.notes, note) if note else evidence.notes,
    )
    return (
        noted
        if standing == "current" or evidence.role == "section"
        else with_signal(noted, "not in force", _NOT_IN_FORCE)
    )
