"""The cells that may be one operand, and which of them is.

The weights are fitted by `python -m training.figures.fit_operands`.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from researcher.language.dates import find_periods, years_in
from researcher.language.quantities import find_quantities
from researcher.language.words import content_terms
from researcher.models.encoders import Encoders
from researcher.models.weights import Features, fitted, weighed
from researcher.retrieval.figures.shelf import Shelved, label_terms
from researcher.store.collection import Collection
from researcher.tables.cells import Cell
from researcher.tables.formulas.measures import Measures
from researcher.tables.formulas.solving import Wanted
from researcher.tables.picking.picker import Scores, picker_of, softmax
from researcher.tables.picking.views import View, grid_view

Table = tuple[Collection, Shelved]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_MONTHS = {"week": 12 / 52, "month": 1}
_ROWS = 2  # of a table: so many by the picker, and as many by their labels


@dataclass(frozen=True, slots=True)
class Candidate:
    cell: Cell
    table: Table
    features: Features

    @property
    def key(self) -> object:
        """The same for one figure, though another table gives it with no sign."""
        return abs(self.cell.amount.value) if self.cell.amount else None


def names_of(wanted: Wanted) -> list[frozenset[str]]:
    return [own for name in (wanted.name, *wanted.also) if (own := label_terms(name))]


def likeness(names: Sequence[frozenset[str]], label: frozenset[str]) -> float:
    """To the name that it is most like, of those that it has most of."""
    shared = ((len(name & label), name) for name in names)
    return max((count / len(name | label) for count, name in shared if 2 * count > len(name)), default=0)


def known_items(measures: Measures, table: Shelved) -> int:
    return sum(map(measures.knows, table.labels))


def candidates_in(
    encoders: Encoders, measures: Measures, wanted: Wanted, tables: Sequence[Table]
) -> list[Candidate]:
    """The tables are in the order of their documents."""
    picker, embedder = picker_of(encoders), encoders.general
    hints = content_terms(" ".join(wanted.also))
    views = [grid_view(picker.tokenize, x.grid, x.place, wanted.question, hints) for _, x in tables]
    known, found = [known_items(measures, each) for _, each in tables], list[Candidate]()
    for n, (view, scores) in enumerate(zip(views, picker.score(wanted.question, views), strict=True)):
        fullness = (1 + known[n]) / (1 + max(known))  # a statement's label says more than a note's
        of_table = {"": 1.0, "known items": math.log(fullness), "tables": math.log(len(tables))}
        earlier = list(found)
        for cell, features in _cells(wanted, measures, tables[n][1], view, scores):
            # A report's own statements come before those of the firms that it holds.
            again = any(
                label_terms(_label(x.cell)) == label_terms(_label(cell)) and x.cell.text != cell.text
                for x in earlier
            )
            features |= {
                "again": float(again),
                "same label in a statement": features["same label"] * fullness,
                "the same item in a statement": features.get("the same item", 0) * fullness,
            }
            found.append(Candidate(cell, tables[n], of_table | features))
    vectors = embedder.embed_passages(
        [*(wanted.name, *wanted.also[:1]), *(_label(each.cell) for each in found)]
    )
    cosines = (vectors[len(vectors) - len(found) :] @ vectors[: len(vectors) - len(found)].T).max(axis=1)
    for each, cosine in zip(found, cosines.tolist(), strict=True):
        each.features.update({"cosine": cosine, "best cosine": cosine - float(cosines.max())})
        others = {x.table for x in found if x.key and x.key == each.key} - {each.table}
        each.features["elsewhere"] = math.log(1 + len(others))
        # A segment's figure is less than the company's.
        namesakes = [x for x in found if label_terms(_label(x.cell)) == label_terms(_label(each.cell))]
        each.features["smaller"] = float(any(_size(x.cell) > _size(each.cell) for x in namesakes))
    return found


def likeliest(candidates: Sequence[Candidate]) -> tuple[float, Cell] | None:
    """With the chance of its figure, which is told by a cell that has a scale, if any has.

    None where it is likelier that no candidate is the operand.
    """
    weights = fitted(WEIGHTS_FILE)
    odds = [math.exp(weighed(weights, each.features)) for each in candidates]
    shared: dict[object, float] = defaultdict(float)
    for each, own in zip(candidates, odds, strict=True):
        shared[each.key] += own / (1 + sum(odds))
    ranked = sorted(
        zip(candidates, odds, strict=True),
        key=lambda x: (shared[x[0].key], bool(x[0].cell.amount and x[0].cell.amount.scale), x[1]),
    )
    if not ranked or (chance := shared[ranked[-1][0].key]) < 1 / (1 + sum(odds)):
        return None
    return chance, ranked[-1][0].cell


def _cells(
    wanted: Wanted, measures: Measures, table: Shelved, view: View, scores: Scores
) -> Iterator[tuple[Cell, Features]]:
    grid, years, names = table.grid, set(years_in(wanted.period)), names_of(wanted)
    logits = {n: scores.of("first", span) for n, span in view.rows.items()}
    rows, columns = (
        softmax(logits),
        softmax({n: scores.of("first", span) for n, span in view.columns.items()}),
    )
    fits = {n: likeness(names, label_terms(grid.rows[n].label or grid.rows[n].path)) for n in rows}
    alike = {n: _kinship(wanted, measures, grid.rows[n].label) for n in rows if fits[n]}
    by_label = sorted(alike, key=lambda n: (alike[n] != "the same item", -fits[n], -rows[n]))[:_ROWS]
    stated = math.log(scores.chances("operation")["cell"] + 1e-4)
    # What is asked beyond a known name, such as "adjusted".
    beside = min((names[0] - each for each in names[1:]), key=len, default=frozenset())
    is_an_amount = bool(wanted.also) and not (wanted.has_formula or beside)
    for row in dict.fromkeys([*sorted(rows, key=lambda n: -rows[n])[:_ROWS], *by_label]):
        own = {n: cell for n in columns if (cell := grid.cell(row, n)) and cell.amount}
        dated = {n: x for n, x in own.items() if not years or not x.years or years.intersection(x.years)}
        if not dated:
            continue
        unlike = {n: _is_of_another_length(x.column, wanted.period) for n, x in dated.items()}
        dated = {n: x for n, x in dated.items() if not unlike[n]} or dated
        # With no period named, the latest is meant.
        column = max(dated, key=lambda n: (dated[n].years[-1:] if not years else (), columns[n]))
        cell, label = dated[column], label_terms(grid.rows[row].label or grid.rows[row].path)
        said = set(content_terms(f"{cell.name} {table.caption} {table.place}"))
        name = max(names, key=lambda each: likeness([each], label), default=frozenset())
        yield (
            cell,
            {
                "stated": stated,
                "stated's chance": math.exp(stated),
                "row": math.log(rows[row] + 1e-4),
                "row's odds": math.tanh(logits[row] / 4),
                "column": math.log(columns[column] / (sum(columns[n] for n in dated) + 1e-9) + 1e-4),
                "label": fits[row],
                "same label": float(fits[row] == 1),
                "no likeness": float(not fits[row]),
                "known, no likeness": float(bool(wanted.also) and not fits[row]),
                "words": len(name & said) / max(1, len(name)),
                "words beside": float(bool(beside - said)),
                _kinship(wanted, measures, grid.rows[row].label): 1.0,
                "another length": float(unlike[column]),
                "undated": float(bool(years) and not cell.years),
                "percentage": float(is_an_amount and bool(cell.amount and cell.amount.unit)),
            },
        )


def _kinship(wanted: Wanted, measures: Measures, label: str) -> str:
    """Labels that share most of their words may be of different items: equipment, and purchases of it."""
    if not wanted.also or not (called := measures.called(label)):
        return "no known item"
    return "the same item" if called[0].names == wanted.also else "another item"


def _is_of_another_length(column: str, period: str) -> bool:
    """As "Three months ended December 31, 2024" is, where all of 2024 is wanted."""
    own, asked = _months(column), _months(period) or (12 if find_periods(period, date.min) else None)
    return bool(own and asked and own != asked)


def _months(text: str) -> int | None:
    lengths = (round(float(x.value) * _MONTHS[x.unit]) for x in find_quantities(text) if x.unit in _MONTHS)
    parts = (
        round((x.last - x.first).days / 30) for x in find_periods(text, date.min) if x.precision != "year"
    )
    return next(filter(None, lengths), None) or next((each for each in parts if each > 1), None)


def _label(cell: Cell) -> str:
    return cell.row.rpartition(" > ")[2]


def _size(cell: Cell) -> float:
    return abs(float(cell.amount.value)) if cell.amount else 0
