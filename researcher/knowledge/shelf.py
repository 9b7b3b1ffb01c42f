"""Which earlier document a later one is about. A draft is about none, and a file's own date is no evidence.

It must not be older, and must name the other or have its parties. Other parties rule it out.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from researcher.clauses.documents import OPENING_PASSAGES, is_a_contract
from researcher.knowledge.entity_keys import folded_words
from researcher.language.dates import MONTHS, full_dates
from researcher.language.words import STOP_WORDS, stems, terms, words
from researcher.store.collection import Collection

_EDITION_WORDS = frozenset(
    {"edition", "version", "revised", "revision", "rev", "updated", "new", "old", "final", "issue", "copy"}
    | {"spring", "summer", "autumn", "winter", "first", "second", "third", "amended", "restated"}
)
CONTRACTS = frozenset(terms("agreement contract lease order"))
_CODE = re.compile(r"\b(?!(?:19|20)\d\d\W\d\d\b)\w+(?:[-/]\w+)*[-/]\d+\b")  # "24-17", "FS-208"; not "2024/25"
_OPENING_CHARS = 2500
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


class _Naming(NamedTuple):
    """The words that may say which document is meant."""

    terms: set[str]
    codes: set[str]
    days: set[str]


class Shelf:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.editions = {id: e for id, e in collection.catalogue.editions.items() if not e.draft}
        self.subjects = {
            id: subject(document.title)
            for id, document in collection.documents.items()
            if id in self.editions and self.editions[id].relation not in ("amends", "decides")
        }
        self.parties = defaultdict(frozenset, collection.catalogue.parties)
        self._contracts_of = Counter(party for id in self.subjects for party in self.parties[id])
        self._by_term: dict[str, list[int]] = defaultdict(list)
        for id, named in self.subjects.items():
            for term in {*named, *terms(" ".join(self.parties[id]))}:
                self._by_term[term].append(id)
        self.opening = cache(self._read_opening)
        self.meant_by_opening = cache(self._meant_by_opening)

    @property
    def changers(self) -> list[int]:
        """The documents whose sentences may change another's."""
        return [
            id for id, each in self.editions.items() if each.relation in ("amends", "decides", "may change")
        ]

    def meant_by(self, id: int, text: str) -> list[tuple[int, Tie]]:
        """The document that those words of it are about, or else, in doubt, the few that they fit alike."""
        days = {dated.first.isoformat() for dated in full_dates(text)}
        naming = _Naming(set(terms(text)), set(_CODE.findall(text)), days)
        others = {other for term in naming.terms for other in self._by_term.get(term, ())} - {id}
        ties = {other: tie for other in others if (tie := self._tie(id, other, naming))}
        closest = max(ties.values(), default=None)
        best = [other for other, tie in ties.items() if tie == closest]
        best.sort(key=lambda other: (self.editions[other].since or "", other), reverse=True)
        if all(self._alike(best[0], other) for other in best[1:]):  # editions of one thing: the latest
            return [(other, ties[other]) for other in best[:1]]
        return [(other, ties[other]._replace(is_sure=False)) for other in best if len(best) <= _MOST_IN_DOUBT]

    def _meant_by_opening(self, id: int) -> list[tuple[int, Tie]]:
        return self.meant_by(id, f"{self.opening(id).text}\n{self.editions[id].target}")

    def may_decide_on(self, id: int, other: int, sentence: str) -> bool:
        """A body may change its own rules without naming them, but not a contract."""
        if other == id or other not in self.editions or not self._may_precede(other, id):
            return False
        if self.parties[id]:  # it changes their contract or nothing
            return False
        if self.parties[other]:
            said = frozenset(folded_words(sentence))
            # One's own name, or a supplier's to many, says nothing of which contract is meant.
            return any(
                _is_in(party, said) and self._contracts_of[party] == 1 for party in self.parties[other]
            )
        if self.subjects.get(other, frozenset()) & CONTRACTS:
            return False
        return not (self.editions[id].relation == "amends" and is_a_contract(self.collection, id))

    def _tie(self, later: int, earlier: int, naming: _Naming) -> Tie | None:
        if not self._may_precede(earlier, later):
            return None
        first, second, named = self.editions[earlier], self.editions[later], self._named(earlier, naming)
        cited = naming.days - {second.made, second.effective}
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
        by_names = len(self.opening(later).organisations & self.opening(earlier).organisations)
        return Tie(by_date or not has_another_date, by_date, False, named, by_names)

    def _named(self, id: int, naming: _Naming) -> float:
        if (codes := set(_CODE.findall(self.collection.documents[id].title))) and codes <= naming.codes:
            return 1.0
        title = self.subjects.get(id, frozenset())
        own = title - CONTRACTS or title
        return len(own & naming.terms) / len(own) if own else 0.0

    def _parties_shared(self, later: int, earlier: int) -> tuple[int, bool]:
        """How many, and whether the later has one that the earlier never mentions."""
        ours, theirs = self.opening(later), self.opening(earlier)
        if self.parties[later]:
            known = [_is_in(party, theirs.words) for party in self.parties[later]]
            has_strangers = not all(known)
        else:
            known = [_is_in(party, ours.words) for party in self.parties[earlier]]
            # If it mentions none of the parties, any organisation that it does mention is another.
            expected = theirs.words if any(known) or not known else frozenset[str]()
            has_others = not all(_is_in(each, expected) for each in ours.organisations)
            has_strangers = has_others and self._is_between_parties(earlier)
        # Among many names, one or two may match by chance.
        return sum(known) * (2 * sum(known) >= len(known)), has_strangers

    def _is_between_parties(self, id: int) -> bool:
        return bool(self.parties[id]) or is_a_contract(self.collection, id)

    def _may_precede(self, earlier: int, later: int) -> bool:
        first, second = self.editions[earlier], self.editions[later]
        return not (first.made and second.since) or first.made <= max(second.since, second.made or "")

    def _alike(self, one: int, other: int) -> bool:
        return self.subjects[one] == self.subjects[other] and self.parties[one] == self.parties[other]

    def _read_opening(self, id: int) -> _Opening:
        document = self.collection.documents[id]
        own = self.collection.passages(document.passage_ids[:OPENING_PASSAGES])
        text = "\n".join([document.title, *(each.passage.text for each in own.values())])[:_OPENING_CHARS]
        mentions = (m for each in self.collection.entities_in(own).values() for m in each)
        organisations = frozenset(m.key for m in mentions if m.kind == "organisation" and m.name in text)
        return _Opening(text, frozenset(folded_words(f"{text} {' '.join(self.parties[id])}")), organisations)


def _is_in(party: str, said: frozenset[str]) -> bool:
    """By its first word, which is what a name is shortened to, and the next if that is only initials."""
    first, *rest = [word for word in party.split() if word not in STOP_WORDS] or [""]
    return first in said and (len(first) > 2 or set(rest[:1]) <= said)
