"""Which document amends or replaces which. A draft changes nothing, and a file's own date is no evidence.

One changes another only if it is not older, and names it or has its parties. Other parties rule it out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from researcher.clauses.documents import OPENING_PASSAGES, is_a_contract
from researcher.knowledge.entity_keys import folded_words
from researcher.language.dates import MONTHS, full_dates
from researcher.language.references import find_references
from researcher.language.words import STOP_WORDS, stems, terms, words
from researcher.store.collection import Collection
from researcher.store.records import Descent

MAY_AMEND = "may amend"
_EDITION_WORDS = frozenset(
    {"edition", "version", "revised", "revision", "rev", "updated", "new", "old", "final", "issue", "copy"}
    | {"spring", "summer", "autumn", "winter", "first", "second", "third", "amended", "restated"}
)
_CONTRACTS = frozenset(terms("agreement contract lease order"))
_CODE = re.compile(r"\b(?!(?:19|20)\d\d\W\d\d\b)\w+(?:[-/]\w+)*[-/]\d+\b")  # "24-17", "FS-208"; not "2024/25"
_OPENING_CHARS = 2500
_MOST_EDITIONS = 24  # more with one title are copies of a form, such as invoices
_MOST_IN_DOUBT = 3  # where more fit alike, it names none of them


def subject(title: str) -> frozenset[str]:
    """A title less what tells its editions apart."""
    aside = STOP_WORDS | _EDITION_WORDS | MONTHS.keys()
    return frozenset(
        stems([word for word in words(title) if word not in aside and not re.search(r"\d", word)])
    )


class Tie(NamedTuple):
    """What ties a document to an earlier one. The greater is the likelier."""

    is_sure: bool
    by_date: bool  # it gives the day on which that was made, or took effect
    by_parties: bool
    named: float  # the share of that one's title which it has
    by_names: int = 0  # of the organisations that both begin with


@dataclass(frozen=True, slots=True)
class _Opening:
    text: str
    words: frozenset[str]
    organisations: frozenset[str]  # their keys


class Shelf:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self.editions = {id: e for id, e in collection.catalogue.editions.items() if not e.draft}
        self._subjects = {
            id: subject(document.title)
            for id, document in collection.documents.items()
            if id in self.editions and self.editions[id].relation not in ("amends", "decides")
        }
        self._parties = defaultdict(frozenset, collection.catalogue.parties)
        self._by_term: dict[str, list[int]] = defaultdict(list)
        for id, named in self._subjects.items():
            for term in {*named, *terms(" ".join(self._parties[id]))}:
                self._by_term[term].append(id)
        self._opening = cache(self._read_opening)
        self.meant_by_opening = cache(self._meant_by_opening)

    @property
    def changers(self) -> list[int]:
        """The documents whose sentences may change another's."""
        return [id for id, each in self.editions.items() if each.relation in ("amends", "decides")]

    def lineage(self) -> list[Descent]:
        stated = [descent for id in self.editions for descent in self._stated_by(id)]
        linked = {frozenset((descent.later, descent.earlier)) for descent in stated}
        return stated + [d for d in self._unstated() if frozenset((d.later, d.earlier)) not in linked]

    def meant_by(self, id: int, naming: str) -> list[tuple[int, Tie]]:
        """The document that those words of it are about, or else, in doubt, the few that they fit alike."""
        others = {other for term in terms(naming) for other in self._by_term.get(term, ())} - {id}
        ties = {other: tie for other in others if (tie := self._tie(id, other, naming))}
        best = [other for other, tie in ties.items() if tie == max(ties.values())]
        best.sort(key=lambda other: (self.editions[other].since or "", other), reverse=True)
        if all(self._alike(best[0], other) for other in best[1:]):  # editions of one thing: the latest
            return [(other, ties[other]) for other in best[:1]]
        return [(other, ties[other]._replace(is_sure=False)) for other in best if len(best) <= _MOST_IN_DOUBT]

    def _meant_by_opening(self, id: int) -> list[tuple[int, Tie]]:
        return self.meant_by(id, f"{self._opening(id).text}\n{self.editions[id].target}")

    def may_decide_on(self, id: int, other: int, sentence: str) -> bool:
        """A body may change its own rules without naming them, but not a contract."""
        if other == id or other not in self.editions or not self._may_precede(other, id):
            return False
        if self._parties[id]:  # it changes their contract or nothing
            return False
        if self._parties[other]:
            said = frozenset(folded_words(sentence))
            return any(_is_in(party, said) for party in self._parties[other])
        return not (self.editions[id].relation == "amends" and is_a_contract(self._collection, id))

    def _stated_by(self, id: int) -> Iterator[Descent]:
        edition = self.editions[id]
        if edition.relation == "amends":
            for other, tie in self.meant_by_opening(id):
                yield Descent(id, "amends" if tie.is_sure else MAY_AMEND, other, edition.since)
        elif edition.relation == "replaces":
            # Parties may have several contracts, and each may say that it supersedes all others.
            for other, tie in self.meant_by(id, f"{self._collection.documents[id].title}\n{edition.target}"):
                if tie.named > 1 / 2 or tie.by_date:
                    yield (
                        Descent(id, "replaces", other, edition.since)
                        if tie.is_sure
                        else Descent(id, "rivals", other, None)
                    )

    def _tie(self, later: int, earlier: int, naming: str) -> Tie | None:
        if not self._may_precede(earlier, later):
            return None
        first, second, named = self.editions[earlier], self.editions[later], self._named(earlier, naming)
        cited = {dated.first.isoformat() for dated in full_dates(naming)} - {second.made, second.effective}
        by_date, is_named = bool(cited & {first.made, first.effective}), named > 1 / 2
        has_another_date = bool(first.made) and any(day < (second.since or "") for day in cited)
        shared, has_strangers = self._parties_shared(later, earlier)
        if shared > 1:
            return Tie(by_date or is_named or not has_another_date, by_date, True, named)
        # A party may have been succeeded, so with the title and the date, one of them is enough. And rules
        # have no parties, so their whole title is.
        is_excused = (by_date and is_named and shared) or (
            named == 1 and not self._is_between_parties(earlier)
        )
        if (has_strangers and not is_excused) or not (is_named or (named and (by_date or shared))):
            return None
        by_names = len(self._opening(later).organisations & self._opening(earlier).organisations)
        return Tie(by_date or not has_another_date, by_date, False, named, by_names)

    def _named(self, id: int, naming: str) -> float:
        if (codes := set(_CODE.findall(self._collection.documents[id].title))) and codes <= set(
            _CODE.findall(naming)
        ):
            return 1.0
        title = self._subjects.get(id, frozenset())
        own = title - _CONTRACTS or title
        return len(own & set(terms(naming))) / len(own) if own else 0.0

    def _parties_shared(self, later: int, earlier: int) -> tuple[int, bool]:
        """How many, and whether the later has one that the earlier never mentions."""
        ours, theirs = self._opening(later), self._opening(earlier)
        if self._parties[later]:
            known = [_is_in(party, theirs.words) for party in self._parties[later]]
            return sum(known) * (2 * sum(known) >= len(known)), not all(known)
        shared = sum(_is_in(party, ours.words) for party in self._parties[earlier])
        has_strangers = not all(_is_in(each, theirs.words) for each in ours.organisations)
        return shared, has_strangers and self._is_between_parties(earlier)

    def _is_between_parties(self, id: int) -> bool:
        is_titled_so = bool(self._subjects.get(id, frozenset()) & _CONTRACTS)
        return bool(self._parties[id] or (is_titled_so and self._opening(id).organisations))

    def _unstated(self) -> Iterator[Descent]:
        """Documents of one title, where the later says from when it applies."""
        series: dict[object, list[int]] = defaultdict(list)
        for id, named in self._subjects.items():
            if named and not self._parties[id] and not named & _CONTRACTS:
                series[named].append(id)
        for ids in (each for each in series.values() if 1 < len(each) <= _MOST_EDITIONS):
            # Two contracts of one title are two contracts, unless one says that it replaces the other.
            ids = [id for id in ids if not (is_a_contract(self._collection, id) and self._is_untitled(id))]
            for earlier, later in pairwise(sorted(ids, key=lambda id: self.editions[id].since or "")):
                first, second = self.editions[earlier], self.editions[later]
                if not first.since or first.since == second.since:
                    yield Descent(later, "rivals", earlier, None)
                elif second.effective or second.relation:
                    yield Descent(later, "replaces", earlier, second.since)

    def _may_precede(self, earlier: int, later: int) -> bool:
        first, second = self.editions[earlier], self.editions[later]
        return not (first.made and second.since) or first.made <= max(second.since, second.made or "")

    def _is_untitled(self, id: int) -> bool:
        document = self._collection.documents[id]
        return document.title in document.file or bool(find_references(document.title))

    def _alike(self, one: int, other: int) -> bool:
        return self._subjects[one] == self._subjects[other] and self._parties[one] == self._parties[other]

    def _read_opening(self, id: int) -> _Opening:
        document = self._collection.documents[id]
        own = self._collection.passages(document.passage_ids[:OPENING_PASSAGES])
        text = "\n".join([document.title, *(each.passage.text for each in own.values())])[:_OPENING_CHARS]
        mentions = (m for each in self._collection.entities_in(own).values() for m in each)
        organisations = frozenset(m.key for m in mentions if m.kind == "organisation" and m.name in text)
        return _Opening(text, frozenset(folded_words(f"{text} {' '.join(self._parties[id])}")), organisations)


def _is_in(party: str, said: frozenset[str]) -> bool:
    """By its first word, which is what a name is shortened to, and the next if that is only initials."""
    first, *rest = [word for word in party.split() if word not in STOP_WORDS] or [""]
    return first in said and (len(first) > 2 or set(rest[:1]) <= said)
