"""Which document amends or replaces which. A draft changes nothing, and a file's own date is no evidence."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from researcher.language.dates import MONTHS, full_dates
from researcher.language.words import STOP_WORDS, stems, terms, words
from researcher.store.collection import Collection
from researcher.store.records import Descent

_EDITION_WORDS = frozenset(
    {"edition", "version", "revised", "revision", "rev", "updated", "new", "old", "final", "issue", "copy"}
    | {"spring", "summer", "autumn", "winter", "first", "second", "third", "amended", "restated"}
)
_CONTRACTS = frozenset(terms("agreement contract lease order"))
_OPENING_PASSAGES = 3
_MOST_EDITIONS = 24  # more with one title are copies of a form, such as invoices
_LEAST_TITLE_SHARE = 0.5


def find_lineage(collection: Collection) -> list[Descent]:
    shelf = _Shelf(collection)
    stated = [descent for id in shelf.editions for descent in shelf.stated_by(id)]
    linked = {frozenset((descent.later, descent.earlier)) for descent in stated}
    return stated + [d for d in shelf.unstated() if frozenset((d.later, d.earlier)) not in linked]


def subject(title: str) -> frozenset[str]:
    """A title less what tells its editions apart."""
    aside = STOP_WORDS | _EDITION_WORDS | MONTHS.keys()
    return frozenset(
        stems([word for word in words(title) if word not in aside and not re.search(r"\d", word)])
    )


class _Shelf:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self.editions = {id: e for id, e in collection.catalogue.editions.items() if not e.draft}
        self._subjects = {
            id: subject(document.title)
            for id, document in collection.documents.items()
            if id in self.editions and self.editions[id].relation not in ("amends", "decides")
        }
        self._by_term: dict[str, list[int]] = defaultdict(list)
        for id, named in self._subjects.items():
            for term in named:
                self._by_term[term].append(id)
        self._parties = defaultdict(frozenset, collection.catalogue.parties)

    def stated_by(self, id: int) -> Iterator[Descent]:
        edition = self.editions[id]
        if edition.relation not in ("amends", "replaces"):
            return
        title = self._collection.documents[id].title
        opening = " ".join(p.passage.text for p in self._collection.passages_of(id)[:_OPENING_PASSAGES])
        naming, said = set(terms(f"{title} {edition.target}")), set(terms(opening))
        cited = {dated.first.isoformat() for dated in full_dates(f"{title} {opening} {edition.target}")}
        ranked = []
        for other in {other for term in naming | said for other in self._by_term.get(term, ())} - {id}:
            earlier, named = self.editions[other], self._subjects[other]
            if not self._may_precede(other, id):
                continue
            share = (len(named & naming) + 0.6 * len(named & said - naming)) / len(named)
            shared_parties = bool(self._parties[id] and self._parties[other])
            by_date = bool(cited & {earlier.made, earlier.effective})
            if share >= _LEAST_TITLE_SHARE or (share > 0 and (by_date or shared_parties)):
                ranked.append((share + by_date + shared_parties, earlier.since or "", other))
        ranked.sort(reverse=True)
        # Two that fit alike, and that are not editions of one thing, leave it unknown.
        tied = (
            len(ranked) > 1 and ranked[0][0] == ranked[1][0] and not self._alike(ranked[0][2], ranked[1][2])
        )
        if ranked and not tied:
            yield Descent(id, edition.relation, ranked[0][2], edition.since)

    def unstated(self) -> Iterator[Descent]:
        """Documents of one title, where the later says from when it applies."""
        series: dict[object, list[int]] = defaultdict(list)
        for id, named in self._subjects.items():
            # Two contracts of one title are two contracts, unless one says that it replaces the other.
            if named and not self._parties[id] and not named & _CONTRACTS:
                series[named].append(id)
        for ids in series.values():
            if len(ids) > _MOST_EDITIONS:
                continue
            for earlier, later in pairwise(sorted(ids, key=lambda id: self.editions[id].since or "")):
                first, second = self.editions[earlier], self.editions[later]
                if not first.since or first.since == second.since:
                    yield Descent(later, "rivals", earlier, None)
                elif second.effective or second.relation:
                    yield Descent(later, "replaces", earlier, second.since)

    def _alike(self, one: int, other: int) -> bool:
        return self._subjects[one] == self._subjects[other] and self._parties[one] == self._parties[other]

    def _may_precede(self, earlier: int, later: int) -> bool:
        first, second = self.editions[earlier], self.editions[later]
        if first.made and second.since and first.made > second.since:
            return False
        theirs = {word for party in self._parties[earlier] for word in party.split()}
        return not theirs or all(party.split()[0] in theirs for party in self._parties[later] if party)
