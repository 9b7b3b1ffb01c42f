"""The conditions in a question that are a cell's value: "open orders", "from Acme", "not in Paris"."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from researcher.language.words import terms
from researcher.specialists.tables.unexplained import Word, Wording
from researcher.tables.records.sql import Filter
from researcher.tables.records.telling import label
from researcher.tables.records.workbook import Column, Sheet

_NEGATION = re.compile(
    r"\b(?:not|non|\w+n t|except|excluding|without|other than)(?: (?:yet|been|for|in|from|by))*$"
)
_LONGEST_LABEL = 8  # words; a longer cell is prose, where a word may stand by chance


@dataclass(frozen=True, slots=True)
class Pick:
    column: Column
    values: tuple[str, ...]
    position: int
    negated: bool
    said: str


class Values:
    """A sheet's text cells, found by their terms."""

    def __init__(self, sheet: Sheet) -> None:
        self._by_term: dict[str, list[tuple[Column, str, list[str]]]] = {}
        for column in sheet.columns:
            for value in column.values:
                if len(found := terms(value[:200])) <= _LONGEST_LABEL:
                    for term in set(found):
                        self._by_term.setdefault(term, []).append((column, value, found))

    def take_whole(self, wording: Wording, allowed: Callable[[list[Word]], bool]) -> list[Pick]:
        """The values that the question spells out in full, longest first."""
        picks = []
        present = {word.term for word in wording.words}
        near = [entry for word in wording.left for entry in self._by_term.get(word.term, ())]
        near = [entry for entry in near if present.issuperset(entry[2])]
        for column, _, found in sorted(near, key=lambda entry: (-len(entry[2]), len(entry[0].values))):
            if (run := wording.run_of(found)) and allowed(run):
                same = dict.fromkeys(value for c, value, other in near if c is column and other == found)
                picks.append(_pick(wording, column, tuple(same), run))
        return picks

    def take_partial(self, wording: Wording, ignored: set[str]) -> list[Pick]:
        """The values that hold some of the words left: "Acme" for "Acme Tools Ltd"."""
        picks = []
        for word in wording.left:
            if word.used or word.term in ignored:
                continue
            if entries := self._by_term.get(word.term):
                run = [word]
                for later in wording.words[word.position + 1 :]:
                    if later.used or not (narrower := [entry for entry in entries if later.term in entry[2]]):
                        break
                    run, entries = [*run, later], narrower
                column = min(entries, key=lambda entry: len(entry[2]))[0]
                picks.append(_pick(wording, column, tuple(v for c, v, _ in entries if c is column), run))
            elif word.text.startswith("un"):
                opposite = terms(word.text[2:])
                entries = self._by_term.get("".join(opposite), [])
                for column, value, _ in [entry for entry in entries if entry[2] == opposite][:1]:
                    wording.use([word])
                    picks.append(Pick(column, (value,), word.position, True, value))
        return picks


def filters_of(picks: list[Pick]) -> list[Filter]:
    """Values of one column are alternatives."""
    grouped: dict[tuple[str, bool], list[Pick]] = {}
    for pick in sorted(picks, key=lambda pick: pick.position):
        grouped.setdefault((pick.column.name, pick.negated), []).append(pick)
    return [
        Filter(
            column,
            "is not" if negated else "is",
            tuple(dict.fromkeys(value for pick in same for value in pick.values)),
            f"{label(column)} {'not ' * negated}{' or '.join(pick.said for pick in same)}",
        )
        for (column, negated), same in grouped.items()
    ]


def _pick(wording: Wording, column: Column, values: tuple[str, ...], run: list[Word]) -> Pick:
    wording.use(run)
    start = run[0].position
    earlier = " ".join(word.text for word in wording.words[max(0, start - 4) : start])
    negation = _NEGATION.search(earlier)
    if negation:
        wording.use(wording.words[start - len(negation[0].split()) : start])
    said = " or ".join(values) if len(values) <= 2 else f'with "{" ".join(word.text for word in run)}"'
    return Pick(column, values, start, bool(negation), said)
