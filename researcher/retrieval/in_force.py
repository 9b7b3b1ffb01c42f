"""How each passage stands on the date asked about."""

from collections.abc import Collection as Many
from collections.abc import Iterator, Sequence
from dataclasses import replace

from researcher.core.evidence import Evidence, Standing
from researcher.language.dates import spoken
from researcher.retrieval.hits import Hit, best_first
from researcher.store.collection import Collection
from researcher.store.records import Version

_NOT_IN_FORCE = -0.25
_LEADING = 3  # the passages whose versions in force are brought in beside them


def dated(collection: Collection, ranked: Sequence[Hit], day: str, allowed: Many[int] | None) -> list[Hit]:
    """What is in force moves up, and what isn't says so."""
    found = {hit.id: hit for hit in ranked}
    collection.passages(v.passage_id for each in collection.clauses_in(found).values() for v in each)
    for leader in ranked[:_LEADING]:
        for versions in collection.clauses_in([leader.id]).values():
            if any(v.passage_id == leader.id and v.text in leader.source.text for v in versions):
                in_force = [v for v in versions if standing_of(v, versions, day) == "current"]
                for current in map(Hit, _evidence(collection, in_force)):
                    known = found.get(current.id, current)
                    if known.score < 0.98 * leader.score and (
                        allowed is None or known.document_id in allowed
                    ):
                        found[current.id] = known.plus("in force", 0.98 * leader.score - known.score)
    return marked(collection, list(found.values()), day)


def marked(collection: Collection, ranked: Sequence[Hit], day: str) -> list[Hit]:
    return best_first(_marked(collection, hit, day) for hit in ranked)


def standing_of(version: Version, versions: Sequence[Version], day: str) -> Standing:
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
        standing_of(v, each, day)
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
