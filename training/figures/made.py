"""Questions made from templates about the cells of any table, and about what it lacks."""

import copy
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from researcher.language.dates import find_dates
from researcher.language.words import content_terms
from researcher.tables.amounts import PERCENT
from researcher.tables.formulas.solving import Wanted
from researcher.tables.grid import Grid
from researcher.tables.units import units_in
from training.figures.examples import At, Example, is_a_rectangle, written
from training.figures.templates import Piece, asked, listed, periods, text_of, with_asides, wordings

# Each kind of template, with its operation and how often it is drawn.
_KINDS = {
    "cell": ("cell", 16), "operand": ("cell", 6), "change": ("difference", 14), "growth": ("growth", 12),
    "cagr": ("cagr", 2), "average": ("average", 9), "sum": ("sum", 5), "minus": ("difference", 6),
    "percent": ("share", 5), "percent of": ("share", 3), "over": ("ratio", 4), "times": ("product", 1),
    "sum of": ("sum", 4), "average of": ("average", 2), "year highest": ("which highest", 4),
    "year lowest": ("which lowest", 2), "row highest": ("which highest", 2),
    "row lowest": ("which lowest", 1), "highest": ("highest", 1), "lowest": ("lowest", 1),
    "other": ("none", 4),
}  # fmt: skip
_OF_ITEMS = {"minus": 2, "percent": 2, "percent of": 2, "over": 2, "times": 2}
_LISTS = ("sum of", "average of", "row highest", "row lowest")
_DATING = re.compile(
    r"(?i)\b(?:fiscal|fy?\s?\d+|(?:for the )?years? end\w*|as (?:of|at)|20\d\d\S*)(?!\w)|\(\w\)|[:*]"
)
Name = tuple[str, str, str]  # a row's parent, its label, and what sets the column apart


class Subject:
    """A table's items, each with its cell for every year."""

    def __init__(self, grid: Grid, place: str) -> None:
        self.grid, self.place = grid, place
        names = [" ".join(_undated(x) for x in column if not _is_unit(x)).split() for column in grid.columns]
        shared = set.intersection(*map(set, names[1:])) if names[1:] else set()
        labels = Counter(row.label for row in grid.rows)
        found: dict[Name, dict[int, list[At]]] = defaultdict(lambda: defaultdict(list))
        for at in written(grid):
            row, cell = grid.rows[at[0]], grid.cell(*at)
            is_dependent = labels[row.label] > 1 or len(row.label.split()) < 2
            parent = _undated(row.parents[-1]) if row.parents and is_dependent else ""
            name = parent, _undated(row.label), " ".join(x for x in names[at[1]] if x not in shared)
            if cell and cell.amount and row.label and any(name[1:]) and len(cell.years) < 2:
                found[name][max(cell.years, default=0)].append(at)
        single = {name: years for name, years in found.items() if all(len(x) == 1 for x in years.values())}
        self.series = {name: {year: at[0] for year, at in years.items()} for name, years in single.items()}
        self._columns = len({name[2] for name in self.series})

    def examples(self, count: int, strangers: Sequence[str], chance: random.Random) -> Iterator[Example]:
        kinds = chance.choices(list(_KINDS), [weight for _, weight in _KINDS.values()], k=count)
        return filter(None, (self._example(kind, strangers, chance) for kind in kinds if self.series))

    def _example(self, kind: str, strangers: Sequence[str], chance: random.Random) -> Example | None:
        names = self._related(
            _OF_ITEMS.get(kind, chance.choice((2, 2, 3, 4)) if kind in _LISTS else 1), chance
        )
        known = sorted(set.intersection(*(set(self.series[name]) for name in names))) if names else []
        is_of_one_year = len(names) > 1 or kind in ("cell", "operand", "other")
        if not known or (not is_of_one_year and (len(known) < 2 or not known[0])):
            return None
        most = (
            1
            if is_of_one_year
            else 2
            if kind in ("change", "growth", "cagr")
            else chance.randint(2, len(known))
        )
        start = chance.randrange(len(known) - most + 1)
        years = known[start : start + most] if chance.random() < 0.8 else sorted(chance.sample(known, most))
        cells = tuple(self.series[name][year] for name in names for year in years)
        if kind in ("percent", "percent of") and self._size(cells[0]) > self._size(cells[1]):
            names, cells = names[::-1], cells[::-1]
        said, grid, lacking = self._said(names, chance), self.grid, ""
        fault = chance.random() if kind != "other" else 1
        if fault < 0.05:
            lacking = said[chance.randrange(len(said))] = chance.choice(strangers)
        elif fault < 0.11:
            n = chance.randrange(len(names))
            lacking, grid = said[n], reshaped(grid, [k for k in range(len(grid.rows)) if k != cells[n][0]])
        elif fault < 0.16 and known[0]:
            absent = chance.choice((known[0] - 1, known[0] - 2, known[-1] + 1))
            lacking, years = (
                f"{absent % 100:02}",
                sorted([absent, *(years[1:] if absent < known[0] else years[:-1])]),
            )
        if lacking and _might_have(grid, lacking):
            return None
        is_implied = not lacking and (years == known or (years == known[-1:] and chance.random() < 0.3))
        if not (question := _question(kind, said, years, is_implied, chance)):
            return None
        if lacking:
            named = re.search(rf"\S*{re.escape(lacking)}\b", question)
            return named and Example(question, grid, self.place, "missing", lacking=named[0])
        return self._labelled(question, kind, cells, said)

    def _labelled(self, question: str, kind: str, cells: tuple[At, ...], said: list[str]) -> Example | None:
        operation = _KINDS[kind][0]
        example = Example(question, self.grid, self.place, operation, cells * (operation != "none"))
        if kind in _OF_ITEMS or kind in ("change", "growth", "cagr"):
            first, second = cells if kind in _OF_ITEMS else cells[::-1]
            example = replace(example, first=(first,), second=(second,))
            cell = self.grid.cell(*first)
            if kind == "growth" and cell and cell.amount and cell.amount.unit == PERCENT:
                return None  # which may as well mean points
        return example if is_a_rectangle(self.grid, example.first) else None

    def _related(self, count: int, chance: random.Random) -> list[Name]:
        first = chance.choice(list(self.series))
        across = self._columns > 1 and chance.random() < 0.4
        others = [
            x for x in self.series if x != first and (x[:2] == first[:2] if across else x[2] == first[2])
        ]
        return [first, *chance.sample(others, count - 1)] if len(others) >= count - 1 else []

    def _said(self, names: Sequence[Name], chance: random.Random) -> list[str]:
        said = []
        for n, (parent, label, column) in enumerate(names):
            text = _loosely(label, chance)
            for more in (parent, column if n or names[-1][2] != column or len(names) == 1 else ""):
                forms = (
                    "{1} {0}",
                    "{0} {1}",
                    "{1} of {0}",
                    "{0} for {1}",
                    "{1} for {0}",
                    "{0} in {1}",
                    "{1} from {0}",
                )
                text = chance.choice(forms).format(text, more) if more and text else text or more
            said.append(text)
        return said

    def _size(self, at: At) -> float:
        cell = self.grid.cell(*at)
        return float(abs(cell.amount.value)) if cell and cell.amount else 0


def _question(kind: str, said: list[str], years: list[int], is_implied: bool, chance: random.Random) -> str:
    slots = periods(years, chance) if years[0] else {}
    if kind == "operand":
        return Wanted(said[0], text_of(slots.get("when", []))).question
    needs = [name for name in slots if name != "n" and (name != "new" or years[1] - years[0] == 1)]
    if is_implied and chance.random() < 0.2:
        slots, needs = {}, []
    elif "old" in slots and "new" not in needs:
        needs = ["old"] if kind in ("change", "growth", "cagr") else ["years"]
    elif len(years) > 2:
        slots, needs = {name: slots[name] for name in ("years", "n")}, ["years"]
    slots |= {name: [Piece(text)] for name, text in zip("AB", said, strict=False)}
    slots |= {"list": listed(said)} if said[1:] else {}
    slots |= {"owner": [Piece(chance.choice(wordings("owners")))]} if chance.random() < 0.2 else {}
    pieces = asked(kind, slots, chance, needs) or []
    return text_of(with_asides(pieces, said, chance) if pieces and chance.random() < 0.06 else pieces)


def reshaped(grid: Grid, rows: Sequence[int], columns: Sequence[int] = ()) -> Grid:
    """With only these rows, and its columns in this order."""
    made, columns = copy.copy(grid), columns or range(len(grid.columns))
    made.columns = [grid.columns[n] for n in columns]
    made.rows = [
        replace(row, cells={n: row.cells[old] for n, old in enumerate(columns) if old in row.cells})
        for row in (grid.rows[n] for n in rows)
    ]
    return made


def _might_have(grid: Grid, lacking: str) -> bool:
    named = " ".join(map(" ".join, grid.columns))
    if lacking.isdecimal():
        return any(
            f"0{lacking}" in text or f"Y{lacking}" in text for text in (named, *(x.path for x in grid.rows))
        )
    wanted = set(content_terms(lacking)) - {"total"}
    return (
        any(wanted <= set(content_terms(f"{row.path} {named}")) for row in grid.rows)
        or "total" in lacking.lower()
    )


def _undated(text: str) -> str:
    for dated in reversed(find_dates(text)):
        text = text[: dated.start] + text[dated.end :]
    return " ".join(_DATING.sub(" ", text).split()).strip(" ,-–/")


def _is_unit(text: str) -> bool:
    return bool(units_in(text).scale) and len(text.split()) < 8 and (text.startswith("(") or len(text) < 14)


def _loosely(label: str, chance: random.Random) -> str:
    """As people shorten a label."""
    if chance.random() < 0.5:
        label = re.sub(r" ?\([^)]*\)", "", label) or label
    if chance.random() < 0.5:
        label = re.sub(r"^(.*), (net|gross)$", r"\2 \1", re.sub(r"(?i)^(?:less|add|plus):? ", "", label))
    if chance.random() < 0.3:
        label = re.sub(r",? (?:net of|excluding|including) .*", "", label)
    return label
