"""Which sentence took the place of which.

Only the amended sentence changes: the rest of a document stands.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby

from researcher.clauses.documents import is_a_contract
from researcher.core.results import SURE
from researcher.knowledge.changes.pairing import WEIGHTS_FILE, Pairing, Pairs
from researcher.knowledge.editions import applies_from, lapses_on
from researcher.knowledge.lineage import MAY_AMEND, find_lineage
from researcher.knowledge.shelf import Shelf
from researcher.knowledge.statements import ABOUT_ITSELF, ALIKE, Likeness, Statement, statements_of
from researcher.models.encoders import Encoders
from researcher.models.weights import fitted
from researcher.store.collection import Collection
from researcher.store.records import Descent, Edition, Version

_NEARLY_THE_SAME = 0.75


@dataclass(frozen=True, slots=True)
class _Revision:
    old: Statement
    new: Statement
    effective: str | None
    ordered: bool = True


def revise(encoders: Encoders, collection: Collection) -> None:
    """Work the timeline out again from all the documents."""
    shelf = Shelf(collection)
    descents, editions = find_lineage(shelf), collection.catalogue.editions

    @cache
    def read(document_id: int) -> list[Statement]:
        return statements_of(collection, document_id)

    revisions = [
        revision
        for descent in descents
        if descent.relation in ("replaces", "rivals")
        for revision in _reissued(read(descent.earlier), read(descent.later), descent)
    ]
    pairing = Pairing(encoders, collection, shelf, descents, read)
    linked = {each.later for each in descents if each.relation != MAY_AMEND}
    reissued = {each.later for each in descents if each.relation in ("replaces", "rivals")}
    for id in (each for each in shelf.changers if each not in reissued):
        own = list(_changed(pairing.pairs(id), editions[id].since))
        settled = {each.old for each in own if each.ordered}  # its other sentences only talk of that change
        revisions += [each for each in own if each.ordered or each.old not in settled]
        # A letter or an order that changes one contract, and is tied to it, amends it whatever it is called.
        changed = {each.old.document_id for each in own if each.ordered}
        if id not in linked and changed and is_a_contract(collection, id):
            meant = [other for other, tie in shelf.meant_by_opening(id) if tie.is_sure and other in changed]
            # First, so that it is kept in place of a doubt about the same two.
            descents[:0] = [Descent(id, "amends", other, editions[id].since) for other in meant]
    collection.store.set_timeline(descents, list(_versions(revisions, editions)))


def _changed(paired: Iterable[Pairs], effective: str | None) -> Iterator[_Revision]:
    for instruction, group in groupby(paired, lambda each: each.instruction):
        own, wording = list(group), instruction.sentences
        since = next(filter(None, (applies_from(s.text, loosely=True) for s in wording)), None) or effective
        if own[0].cited and instruction.is_whole:
            likeness = Likeness([*own[0].cited, *wording])
            for old in own[0].cited:
                new = max(wording[wording[0].text.endswith(":") :] or wording, key=partial(likeness, old))
                yield _Revision(old, new, since, old.document_id not in own[0].doubted)
            continue
        for pairs in own:
            replaced, chance = pairs.likeliest(fitted(WEIGHTS_FILE))
            if replaced:
                day = applies_from(pairs.new.text, loosely=True) or since
                yield _Revision(
                    replaced, pairs.new, day, chance >= SURE and replaced.document_id not in pairs.doubted
                )


def _reissued(old: list[Statement], new: list[Statement], descent: Descent) -> Iterator[_Revision]:
    old, new = ([s for s in each if s.values and not ABOUT_ITSELF.search(s.text)] for each in (old, new))
    likeness, ordered = Likeness([*old, *new]), descent.relation == "replaces"
    by_term: dict[str, list[Statement]] = defaultdict(list)
    for statement in old:
        for term in statement.topic:
            by_term[term].append(statement)
    unchanged, taken = {statement.text for statement in old}, set[Statement]()
    pairs = [
        (likeness(before, after), before, after)
        for after in new
        if after.text not in unchanged
        for term in sorted(after.topic & by_term.keys(), key=lambda term: (len(by_term[term]), term))[:3]
        for before in by_term[term][:50]
    ]
    for score, before, after in sorted(pairs, key=lambda pair: -pair[0]):
        if score >= (ALIKE if ordered else _NEARLY_THE_SAME) and not {before, after} & taken:
            taken |= {before, after}
            if after.differs_from(before):
                yield _Revision(before, after, applies_from(after.text) or descent.effective, ordered)


def _versions(revisions: list[_Revision], editions: dict[int, Edition]) -> Iterator[Version]:
    clauses: dict[Statement, list[Statement]] = {}
    for revision in revisions:
        one, other = (clauses.setdefault(s, [s]) for s in (revision.old, revision.new))
        if one is not other:
            one += other
            clauses |= dict.fromkeys(other, one)
    since = {revision.new: revision.effective for revision in revisions}
    unordered = {revision.new for revision in revisions if not revision.ordered}
    for number, clause in enumerate({id(clause): clause for clause in clauses.values()}.values()):
        # What revises nothing is the first version. An undated change follows it, but can't be
        # placed among others.
        order = {s: (s in since, since.get(s) or "", s.document_id if s in since else 0) for s in clause}
        places = sorted(set(order.values()))
        dates = [day for revises, day, _ in places if revises]
        unclear = bool(unordered & set(clause)) or (
            len(dates) > 1 and len(set(filter(None, dates))) < len(dates)
        )
        for s in clause:
            place = None if unclear else places.index(order[s])
            yield Version(number, place, s.passage_id, s.text, since.get(s, editions[s.document_id].since))
        # When the last change is for a time only, what it replaced comes back.
        ends = [end for s in clause if order[s] == places[-1] and (end := lapses_on(s.text))]
        for s in clause if ends and not unclear and len(places) > 1 else ():
            if order[s] == places[-2]:
                yield Version(number, len(places), s.passage_id, s.text, ends[0])
