"""Look up each operand of a formula, in the few tables of its report whose labels are most like it."""

from collections import defaultdict
from collections.abc import Collection as Many
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from researcher.core.evidence import Evidence
from researcher.language.dates import MONTHS, find_periods, years_in
from researcher.language.words import words
from researcher.models.encoders import Encoders
from researcher.retrieval.figures import reports
from researcher.retrieval.figures.candidates import (
    Candidate,
    Table,
    candidates_in,
    known_items,
    likeliest,
    likeness,
    names_of,
)
from researcher.retrieval.figures.shelf import table_at, tables_of
from researcher.store.collection import Collection
from researcher.tables.cells import Cell
from researcher.tables.formulas.measures import Measures
from researcher.tables.formulas.solving import Wanted
from researcher.tables.grid import Grid

_NEAREST, _FULLEST, _FOUND = 3, 3, 2  # tables: by their labels, by their known items, and by the search
_DOCUMENTS = 4


class Operands:
    """For one question. `found` is what the search gave for it, the best first."""

    def __init__(
        self,
        encoders: Encoders,
        measures: Measures,
        allowed: Mapping[Collection, Many[int] | None],
        found: Sequence[Evidence],
        latest: int | None,
    ) -> None:
        self._encoders, self._measures, self._allowed, self._latest = encoders, measures, allowed, latest
        named = {each.name: each for each in allowed}
        self._found = [(named[x.collection], x) for x in found if x.collection in named and x.document_id]
        self._last: dict[tuple[str, str], tuple[float, Cell]] = {}
        self.origins: dict[Cell, Table] = {}
        self.repeats: dict[Cell, list[Cell]] = {}  # every place that was seen to give its figure

    def __call__(self, wanted: Wanted) -> tuple[float, Cell] | None:
        # Another year of one item is in the same row, if that has it.
        if (last := self._last.get((wanted.name, wanted.owner))) and (cell := _beside(last[1], wanted)):
            self.origins[cell] = self.origins[last[1]]
            return last[0], cell
        for candidates in self.candidates(wanted):
            self.origins |= {each.cell: each.table for each in candidates}
            if best := likeliest(candidates):
                self._last[wanted.name, wanted.owner] = best
                key = next(each.key for each in candidates if each.cell == best[1])
                self.repeats[best[1]] = [x.cell for x in candidates if key and x.key == key]
                return best
        return None

    def candidates(self, wanted: Wanted) -> Iterator[list[Candidate]]:
        """From each year's reports in turn."""
        documents, asked = self._documents(wanted)
        for group in self._in_order(documents, max(years_in(wanted.period), default=None)):
            yield candidates_in(self._encoders, self._measures, asked, self._shortlist(asked, group))

    def _documents(self, wanted: Wanted) -> tuple[dict[Collection, list[int]], Wanted]:
        """An owner that has no document of its own may be a part of a company, such as a region."""
        owned = {
            x: reports.documents_of(x, wanted.owner, ids) for x, ids in self._allowed.items() if wanted.owner
        }
        if any(owned.values()):
            return owned, wanted
        near = list(dict.fromkeys((x, source.document_id or 0) for x, source in self._found))[:_DOCUMENTS]
        near = [(x, id) for x, id in near if not wanted.owner or reports.mentions(x, wanted.owner, id)]
        asked = replace(wanted, name=f"{wanted.owner} {wanted.name}".strip())
        return {x: [id for own, id in near if own is x] for x in self._allowed}, asked

    def _in_order(self, documents: Mapping[Collection, list[int]], year: int | None) -> list[list[Table]]:
        groups: dict[int, list[Table]] = defaultdict(list)
        for collection, ids in documents.items():
            for n, group in enumerate(reports.by_year(collection, ids, year, self._latest)):
                groups[n] += [(collection, table) for id in group for table in tables_of(collection, id)]
        return list(groups.values())

    def _shortlist(self, wanted: Wanted, tables: Sequence[Table]) -> list[Table]:
        """A statement has many known items. A like label in a note may be only a part's."""
        names, years = names_of(wanted), set(years_in(wanted.period))
        tables = [x for x in tables if not years or not x[1].years or years & x[1].years]
        fits = {x: max((likeness(names, label) for label in x[1].labels), default=0) for x in tables}
        known, alike = {x: known_items(self._measures, x[1]) for x in tables}, [x for x in tables if fits[x]]
        nearest = sorted(alike, key=lambda each: (-fits[each], -known[each]))[:_NEAREST]
        fullest = sorted(alike, key=lambda each: (-known[each], -fits[each]))[:_FULLEST]
        if max(fits.values(), default=0) < 1 and not wanted.has_formula:  # they have other words for it
            fullest += sorted((x for x in tables if known[x]), key=lambda each: -known[each])[: _FULLEST + 1]
        searched = ((x, table_at(x, source)) for x, source in self._found if source.form == "table")
        found = [(x, table) for x, table in searched if table and (x, table) in tables]
        is_needed = not wanted.also or len(tables) <= _FOUND
        chosen = {*nearest, *fullest, *list(dict.fromkeys(found))[: _FOUND * is_needed]}
        return [each for each in tables if each in chosen]


def _beside(cell: Cell, wanted: Wanted) -> Cell | None:
    """The one cell of its row whose column has that year, and otherwise the same words."""
    years, grid = tuple(years_in(wanted.period)), cell.source
    if not isinstance(grid, Grid) or any(
        x.precision != "year" for x in find_periods(wanted.period, date.min)
    ):
        return None

    def undated(column: str) -> set[str]:
        return {term for term in words(column) if term.isalpha() and term not in MONTHS}

    row = next(n for n, each in enumerate(grid.rows) if each.line == cell.line)
    others = filter(None, (grid.cell(row, column) for column in grid.rows[row].cells))
    alike = [x for x in others if x.amount and x.years == years and undated(x.column) == undated(cell.column)]
    return alike[0] if len(alike) == 1 else None
