"""Which document amends or replaces which."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from researcher.clauses.documents import is_a_contract
from researcher.knowledge.shelf import CONTRACTS, Shelf
from researcher.language.dates import full_dates
from researcher.language.references import find_references
from researcher.store.records import Descent

MAY_AMEND = "may amend"
_TELLING_NAMES = 6
_MOST_EDITIONS = 24  # more with one title are copies of a form, such as invoices


def find_lineage(shelf: Shelf) -> list[Descent]:
    stated = [descent for id in shelf.editions for descent in _stated_by(shelf, id)]
    linked = {frozenset((descent.later, descent.earlier)) for descent in stated}
    others = [*_unstated(shelf), *_citing(shelf, {each.later for each in stated})]
    return stated + [d for d in others if frozenset((d.later, d.earlier)) not in linked]


def _stated_by(shelf: Shelf, id: int) -> Iterator[Descent]:
    edition = shelf.editions[id]
    if edition.relation == "amends":
        for other, tie in shelf.meant_by_opening(id):
            yield Descent(id, "amends" if tie.is_sure else MAY_AMEND, other, edition.since)
    elif edition.relation == "replaces":
        # Parties may have several contracts, and each may say that it supersedes all others.
        for other, tie in shelf.meant_by(id, f"{shelf.collection.documents[id].title}\n{edition.target}"):
            if tie.named > 1 / 2 or tie.by_date:
                yield (
                    Descent(id, "replaces", other, edition.since)
                    if tie.is_sure
                    else Descent(id, "rivals", other, None)
                )


def _unstated(shelf: Shelf) -> Iterator[Descent]:
    """Documents of one title, where the later says from when it applies."""
    series: dict[object, list[int]] = defaultdict(list)
    for id, named in shelf.subjects.items():
        if named and not shelf.parties[id] and not named & CONTRACTS:
            series[named].append(id)
    for ids in (each for each in series.values() if 1 < len(each) <= _MOST_EDITIONS):
        # Two contracts of one title are two contracts, unless one says that it replaces the other.
        ids = [id for id in ids if not (is_a_contract(shelf.collection, id) and _is_untitled(shelf, id))]
        for earlier, later in pairwise(sorted(ids, key=lambda id: shelf.editions[id].since or "")):
            first, second = shelf.editions[earlier], shelf.editions[later]
            if _are_strangers(shelf, earlier, later):
                continue
            if not first.since or first.since == second.since:
                yield Descent(later, "rivals", earlier, None)
            elif second.effective or second.relation == "replaces":
                yield Descent(later, "replaces", earlier, second.since)


def _are_strangers(shelf: Shelf, *ids: int) -> bool:
    """Two firms' reports may have one form's title, but none of their usual names in common."""
    names = [{x for x in card.names if not x.isdecimal()} for card in shelf.collection.cards(ids).values()]
    return min(map(len, names), default=0) >= _TELLING_NAMES and not set.intersection(*names)


def _citing(shelf: Shelf, placed: set[int]) -> Iterator[Descent]:
    """Whatever it is called, one between the same parties that gives another's date may bear on it."""
    made = {(shelf.parties[id], each.made): id for id, each in shelf.editions.items() if id in shelf.subjects}
    between = Counter(shelf.parties[id] for id in shelf.editions)
    for id, edition in shelf.editions.items():
        if id in placed or not (parties := shelf.parties[id]) or between[parties] < 2:
            continue
        for day in sorted({dated.first.isoformat() for dated in full_dates(shelf.opening(id).text)}):
            if day < (edition.made or "") and (other := made.get((parties, day))):
                yield Descent(id, MAY_AMEND, other, edition.since)


def _is_untitled(shelf: Shelf, id: int) -> bool:
    document = shelf.collection.documents[id]
    return document.title in document.file or bool(find_references(document.title))
