"""What a sentence has become: its versions, each as it stands on the day asked about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from researcher.core.evidence import Evidence
from researcher.core.globs import matches
from researcher.retrieval.hits import Hit
from researcher.retrieval.in_force import marked, standing_of
from researcher.store.collection import Collection
from researcher.store.records import Version

MAY_APPLY = ("current", "unclear")  # the standings that an answer can rest on


class Part(NamedTuple):
    source: Evidence  # the whole passage, with the standing of this part of it
    text: str


@dataclass(frozen=True, slots=True)
class Timeline:
    collections: Sequence[Collection]
    day: str
    within: Sequence[str] = ()  # a version in any other file is named, and never quoted

    def collection_of(self, source: Evidence) -> Collection | None:
        own = (each for each in self.collections if each.name == source.collection)
        return next(own, None) if source.passage_id else None

    def fetch(self, evidence: Sequence[Evidence]) -> None:
        """All that the other methods will need for these passages, in two calls to each store."""
        for collection in self.collections:
            own = [source for source in evidence if self.collection_of(source) is collection]
            clauses = collection.clauses_in(source.passage_id for source in own).values()
            others = collection.passages(version.passage_id for each in clauses for version in each)
            collection.sections(
                {*(e.document_id or 0 for e in own), *(p.document_id for p in others.values())}
            )

    def as_they_stand(self, collection: Collection, passages: Sequence[Evidence]) -> list[Evidence]:
        """Passages that no search has found, marked as one would: a draft, replaced, or still to come."""
        found = {hit.id: hit.source for hit in marked(collection, list(map(Hit, passages)), self.day)}
        return [found[each.passage_id or 0] for each in passages]

    def parties_to(self, source: Evidence) -> frozenset[str]:
        collection = self.collection_of(source)
        return (
            collection.catalogue.parties.get(source.document_id or 0, frozenset())
            if collection
            else frozenset()
        )

    def headings_in(self, source: Evidence) -> set[str]:
        collection, id = self.collection_of(source), source.document_id or 0
        return {each.heading for each in collection.sections([id]).get(id, ())} if collection else set()

    def versions_of(self, source: Evidence, text: str) -> list[Part]:
        """The sentence itself, and then its other versions, from the first."""
        collection = self.collection_of(source)
        for versions in collection.clauses_in([source.passage_id]).values() if collection else ():
            own = [v for v in versions if v.passage_id == source.passage_id and nested(v.text, text)]
            if own and collection:
                return self._parts(collection, source, own, versions)
        return [Part(replace(source, notes=_settled(source)) if source.notes else source, text)]

    def as_in_force(self, source: Evidence) -> Iterator[Part]:
        """The passage in order, with each sentence that has been changed as it reads on the day."""
        collection, rest = self.collection_of(source), source.text
        clauses = collection.clauses_in([source.passage_id]).values() if collection else ()
        changed = {
            v.text for each in clauses for v in each if v.passage_id == source.passage_id and v.text in rest
        }
        unchanged, parts = replace(source, notes=_settled(source)), []
        for text in sorted(changed, key=rest.index):
            before, _, rest = rest.partition(text)
            parts += [Part(unchanged, before.strip()), *self.in_force(source, text)]
        parts.append(Part(unchanged, rest.strip()))
        # All that is left of a clause may be its heading.
        kept = (part for part in parts if part.text and not (changed and part.text in (source.section or "")))
        yield from {part.text: part for part in kept}.values()

    def in_force(self, source: Evidence, text: str) -> list[Part]:
        """The sentence, or those that have taken its place."""
        own, *others = self.versions_of(source, text)
        current = [each for each in others if each.source.standing == "current"]
        return current if current and own.source.standing != "current" else [own]

    def _parts(
        self, collection: Collection, source: Evidence, own: Sequence[Version], versions: Sequence[Version]
    ) -> list[Part]:
        def dated(passage: Evidence, version: Version) -> Part:
            standing = standing_of(version, versions, self.day)
            return Part(
                replace(passage, clause=version.clause, standing=standing, effective=version.effective),
                version.text,
            )

        stored = collection.passages(version.passage_id for version in versions)
        others = [
            dated(
                replace(collection.as_evidence(stored[v.passage_id]), score=source.score, role=source.role), v
            )
            for v in versions
            if v not in own and v.passage_id in stored
        ]
        # A sentence that comes back after a temporary change has two places, and the one in force counts.
        first = max((dated(source, v) for v in own), key=lambda part: part.source.standing == "current")
        outside = [x for x in others if self.within and not matches(x.source.path or "", self.within)]
        labels = {"current": "replaced by", "upcoming": "to be replaced by", "unclear": "differs from"}
        named = (
            f"{labels[x.source.standing]} {x.source.file}" for x in outside if x.source.standing in labels
        )
        notes = tuple(dict.fromkeys([*_settled(source), *named]))
        return [
            Part(replace(first.source, notes=notes), first.text),
            *(x for x in others if x not in outside),
        ]


def nested(one: str, other: str) -> bool:
    """Whether either holds the other, since a version and a line need not be cut at the same places."""
    return one in other or other in one


def _settled(source: Evidence) -> tuple[str, ...]:
    """Less the note that some part of the passage is amended, now that it is known which."""
    return tuple(note for note in source.notes if not note.startswith("in part"))
