"""One contract as it stands on a day: each kind of clause in it, with its amendments applied."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from researcher.clauses.finder import Candidate, Finder, Found
from researcher.clauses.kinds import DELETES, KINDS, PARTICULARS
from researcher.clauses.periods import Period
from researcher.clauses.spotter import Spotter
from researcher.clauses.values import parties_in, value_of
from researcher.core.globs import matches
from researcher.knowledge.lineage import MAY_AMEND
from researcher.language.lines import Line, lines_in
from researcher.language.swaps import swapped
from researcher.language.values import find_values
from researcher.language.words import words
from researcher.models.encoders import Encoders
from researcher.retrieval.timeline import Timeline, nested
from researcher.store.collection import Collection

_SO_FAR = ("superseded", "current")
_EITHER = 1 / 2  # the chance of one of two readings, with nothing to choose between them


@dataclass(frozen=True, slots=True)
class Clause:
    kind: str
    lines: list[Line]  # in force, the one with the value first; none where it is not stated
    chance: float  # that these are the clause, or that there is none
    value: str | None = None
    value_chance: float = 0.0  # that the clause is there, with that value
    holds: float = 1.0  # the chance that it says what its kind means, and doesn't deny or delete it
    read: Sequence[Candidate] = field(default=(), compare=False)  # what the models made of its lines
    extensions: Sequence["Clause"] = ()  # of a term: the lengths that amendments have added to it


class Contract:
    def __init__(self, encoders: Encoders, timeline: Timeline, collection: Collection, id: int) -> None:
        self.timeline, self.collection, self.document = timeline, collection, collection.documents[id]
        self._encoders = encoders
        self._finders: dict[int, Finder] = {}
        self._clauses: dict[str, Clause] = {}

    @cached_property
    def amendments(self) -> list[int]:
        """Those in force and in scope, the earliest first."""
        catalogue, within = self.collection.catalogue, self.timeline.within
        own = [
            each
            for each in catalogue.lineage
            if (each.earlier, each.relation) == (self.document.id, "amends")
            and (each.effective or "") <= self.timeline.day
            and (not within or matches(catalogue.documents[each.later].path, within))
        ]
        return [each.later for each in sorted(own, key=lambda each: each.effective or "")]

    def finder(self, id: int | None = None) -> Finder:
        if (id := id or self.document.id) not in self._finders:
            passages = self.collection.evidence(self.collection.documents[id].passage_ids)
            marked = self.timeline.as_they_stand(self.collection, passages)
            self._finders[id] = Finder(Spotter(self._encoders.tuned("spotter")), lines_in(marked))
        return self._finders[id]

    @property
    def may_have_changed(self) -> bool:
        """By a document that is not applied, since it is in doubt or out of scope."""
        return any(
            each.earlier == self.document.id
            and each.relation in ("amends", MAY_AMEND)
            and each.later not in self.amendments
            for each in self.collection.catalogue.lineage
            if (each.effective or "") <= self.timeline.day
        )

    def clause(self, kind: str) -> Clause:
        if kind not in self._clauses:
            amending = [self.finder(id).find(kind) for id in self.amendments if kind not in PARTICULARS]
            added = [self._stated(x) if kind == "term" and self._extends(x) else None for x in amending]
            aside = {each.lines[0].text for each in added if each}
            clause = self._as_revised(self._stated(self.finder().find(kind)), aside)
            for found, own in zip(amending, added, strict=True):
                if own:
                    clause = (
                        replace(clause, extensions=[*clause.extensions, own])
                        if clause.lines
                        else _doubted(own)
                    )
                else:
                    clause = self._with_added(clause, found)
            self._clauses[kind] = clause
        return self._clauses[kind]

    def in_force(self, line: Line, aside: Container[str] = ()) -> list[Line]:
        """The line, or those that have taken its place, other than those set `aside`."""
        parts = self.timeline.in_force(line.source, line.text)
        if parts[0].source.passage_id == line.source.passage_id and nested(parts[0].text, line.text):
            return [replace(line, source=parts[0].source)]
        if parts[1:]:
            return [Line(*part) for part in parts]
        now, wording = line, line.plain
        versions = self.timeline.versions_of(line.source, line.text)[1:]
        for source, text in (x for x in versions if x.source.standing in _SO_FAR and x.text not in aside):
            swap = swapped(wording, text)
            wording = swap or text
            now = Line(
                replace(source, standing="current"), text, labelled=f"As amended: {swap}" if swap else ""
            )
        return [now]

    def _extends(self, found: Found) -> bool:
        value = value_of("term", found.candidates, self.finder().weights) if found.is_there else None
        return bool(
            value and Period.in_text(value.text) and self.finder().holds("extends", [value.where]) > 1 / 2
        )

    def _stated(self, found: Found) -> Clause:
        if not found.is_there:
            return Clause(found.kind, [], 1 - found.chance, read=found.candidates)
        kind, finder, read = KINDS[found.kind], self.finder(), found.likely
        clause = Clause(kind.name, [], found.chance * finder.is_quoted_rightly(found))
        if kind.deniable:
            clause = replace(clause, holds=1 - finder.holds(kind.denial, found.candidates))
        if kind.name == "parties":
            parties = parties_in(found)
            named = "; ".join(f'{x.name} ("{x.alias}")' if x.alias else x.name for x in parties)
            chance = clause.chance * min((x.chance for x in parties), default=0)
            read = [each for each in read if any(x.where is each for x in parties)] or read
            clause = replace(clause, value=named or None, value_chance=chance * _EITHER ** (len(parties) < 2))
        elif kind.marked and (value := value_of(kind.name, found.candidates, finder.weights)):
            read = [value.where, *(each for each in read if each is not value.where)]
            clause = replace(clause, value=value.text, value_chance=found.chance * value.chance)
        return replace(clause, lines=[each.line for each in read], read=read)

    def _as_revised(self, clause: Clause, aside: Container[str]) -> Clause:
        """With each sentence that has been changed in its new words."""
        if not clause.lines:
            return clause
        first, *others = (self.in_force(line, aside) for line in clause.lines)
        lines = list({line.text: line for each in (first, *others) for line in each}.values())
        revised, kind = replace(clause, lines=lines), KINDS[clause.kind]
        if first[0].source.standing == "unclear":  # also for a date that is worked out from it
            return _doubted(revised)
        if first[0].source.passage_id == clause.lines[0].source.passage_id:
            return revised
        own = Finder(Spotter(self._encoders.tuned("spotter")), first)
        new = [replace(each, chance=clause.read[0].chance) for each in own.read(range(len(first)))]
        if all(each.spotted.log_odds(DELETES) > 0 for each in new):
            return replace(revised, value=None, holds=0.0)
        if kind.marked and (value := value_of(kind.name, new, own.weights)):
            return replace(revised, value=value.text, value_chance=clause.chance * value.chance, read=new)
        if kind.deniable:
            return replace(revised, holds=1 - own.holds(kind.denial, new))
        if first[0].labelled or max(each.spotted.log_odds(kind.name) for each in new) > 0:
            return _doubted(revised) if kind.marked else revised
        # New words that are no such clause either change one of its figures, or undo it.
        has_figures = any(each.kind != "number" for line in first for each in find_values(line.plain))
        return _doubted(revised if has_figures else replace(revised, value=None, holds=0.0))

    def _with_added(self, clause: Clause, found: Found) -> Clause:
        """An amendment may bring a clause that takes the place of no one sentence."""
        fresh = [x for x in found.likely if len(self.timeline.versions_of(x.line.source, x.line.text)) == 1]
        if not fresh:
            return clause
        added = self._stated(replace(found, candidates=fresh))
        if KINDS[clause.kind].marked and added.value_chance < 1 / 2:
            return clause
        if not clause.lines or not clause.holds:
            return added
        if not added.value or words(added.value) == words(clause.value or ""):
            return replace(clause, lines=[*clause.lines, *added.lines * (not KINDS[clause.kind].marked)])
        return _doubted(replace(added, lines=[*added.lines, *clause.lines]))


def _doubted(clause: Clause) -> Clause:
    return replace(clause, chance=clause.chance * _EITHER, value_chance=clause.value_chance * _EITHER)
