"""How each passage stands on the date asked about, and the other versions of what it says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from researcher.core.evidence import Evidence, Standing
from researcher.language.dates import spoken
from researcher.retrieval.hits import Hit, best_first
from researcher.store.collection import Collection
from researcher.store.records import Version

_NOT_IN_FORCE = -0.25
_LEADING = 3  # the passages whose versions in force are brought in beside them


def dated(collection: Collection, ranked: Sequence[Hit], day: str) -> list[Hit]:
    """What is in force moves up, and what isn't says so."""
    found = {hit.id: hit for hit in ranked}
    fetch_versions(collection, list(found))
    for leader in ranked[:_LEADING]:
        for versions in collection.clauses_in([leader.id]).values():
            if any(v.passage_id == leader.id and v.text in leader.source.text for v in versions):
                in_force = [v for v in versions if _standing(v, versions, day) == "current"]
                for current in map(Hit, _evidence(collection, in_force)):
                    known = found.get(current.id, current)
                    if known.score < 0.98 * leader.score:
                        found[current.id] = known.plus("in force", 0.98 * leader.score - known.score)
    return marked(collection, list(found.values()), day)


def marked(collection: Collection, ranked: Sequence[Hit], day: str) -> list[Hit]:
    return best_first(_marked(collection, hit, day) for hit in ranked)


def fetch_versions(collection: Collection, passage_ids: Sequence[int]) -> None:
    """The passages with other versions of what these say, in one call to the store."""
    collection.passages(v.passage_id for each in collection.clauses_in(passage_ids).values() for v in each)


def by_version(collection: Collection, evidence: Evidence, day: str) -> list[Evidence]:
    """The passage cut around its sentences that have other versions, and each version as
    evidence of its own.
    """
    pieces, versioned = [evidence.text], []
    for clause, versions in collection.clauses_in([evidence.passage_id]).items():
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
    stored = collection.passages(version.passage_id for version in versions)
    yield from (collection.as_evidence(stored[v.passage_id]) for v in versions if v.passage_id in stored)


def _marked(collection: Collection, hit: Hit, day: str) -> Hit:
    evidence, clauses = hit.source, collection.clauses_in([hit.id]).values()
    edition = collection.catalogue.editions.get(hit.document_id)
    standing: Standing = "current"
    note = None
    for descent in collection.catalogue.lineage:
        if descent.later == evidence.document_id and (descent.effective or "") > day:
            standing, note = "upcoming", f"takes effect on {spoken(descent.effective or day)}"
        elif (
            descent.earlier == evidence.document_id
            and descent.relation == "replaces"
            and (descent.effective or "") <= day
        ):
            standing, note = "superseded", f"replaced by {collection.documents[descent.later].file}"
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
    hit = replace(hit, source=noted)
    return hit if standing == "current" or hit.role == "section" else hit.plus("not in force", _NOT_IN_FORCE)
