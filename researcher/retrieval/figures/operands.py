"""Look up each operand of a formula: words shortlist the tables, the picker reads them, and they vote."""

from collections import defaultdict
from collections.abc import Collection as Many
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from researcher.core.evidence import Evidence
from researcher.language.dates import years_in
from researcher.language.words import content_terms
from researcher.models.catalogue import PICKER
from researcher.models.encoder import Encoder
from researcher.models.encoders import Encoders
from researcher.retrieval.figures import reports
from researcher.retrieval.figures.shelf import Shelved, table_at, tables_of
from researcher.store.collection import Collection
from researcher.tables.cells import Cell
from researcher.tables.formulas.measures import Measures
from researcher.tables.formulas.solving import Wanted
from researcher.tables.formulas.tagging import FormulaTagger
from researcher.tables.picking.picker import Picker, picks
from researcher.tables.picking.results import result_of
from researcher.tables.picking.views import grid_view

T = TypeVar("T")
Table = tuple[Collection, Shelved]
_NEAREST, _FULLEST, _FOUND = 3, 4, 2  # tables: by their labels, by their known items, and by the search
_DOCUMENTS = 4


def tagger_of(encoders: Encoders) -> FormulaTagger:
    return _tagger(encoders.tuned("formulas"))


def picker_of(encoders: Encoders) -> Picker:
    return _picker(encoders.tuned("picker", PICKER))


@lru_cache(1)
def _tagger(encoder: Encoder) -> FormulaTagger:
    return FormulaTagger(encoder)


@lru_cache(1)
def _picker(encoder: Encoder) -> Picker:
    return Picker(encoder)


def voted(options: Iterable[tuple[float, str, T]]) -> list[tuple[float, T]]:
    """The odds of options with one key add up. Each key's are set against the others', and none's."""
    odds: dict[str, float] = defaultdict(float)
    best: dict[str, T] = {}
    for chance, key, option in sorted(options, key=lambda each: -each[0]):
        odds[key] += chance / (1.001 - chance)
        best.setdefault(key, option)
    return sorted(((odds[key] / (1 + sum(odds.values())), best[key]) for key in odds), key=lambda x: -x[0])


class Operands:
    """For one question. `found` is what the search gave for it, the best first."""

    def __init__(
        self,
        picker: Picker,
        measures: Measures,
        allowed: Mapping[Collection, Many[int] | None],
        found: Sequence[Evidence],
        latest: int | None,
    ) -> None:
        self._picker, self._measures, self._allowed, self._latest = picker, measures, allowed, latest
        named = {each.name: each for each in allowed}
        self._found = [(named[x.collection], x) for x in found if x.collection in named and x.document_id]
        self._last: dict[tuple[str, str], tuple[float, Table]] = {}
        self.origins: dict[Cell, Table] = {}

    def __call__(self, wanted: Wanted) -> tuple[float, Cell] | None:
        if wanted.name and (last := self._last.get((wanted.name, wanted.owner))):
            # Another year of one item comes from the same table, if that has it.
            again = self._read(replace(wanted, owner=""), [last[1]])
            if again and again[0] > 1 / 2:
                return last[0] * again[0], again[1]
        best = None
        documents, asked = self._documents(wanted)
        for group in self._in_order(documents, max(years_in(wanted.period), default=None)):
            found = self._read(asked, self._shortlist(asked, group))
            best = max(filter(None, (best, found)), key=lambda each: each[0], default=None)
            if best and best[0] > 1 / 2:
                self._last[wanted.name, wanted.owner] = best[0], self.origins[best[1]]
                break
        return best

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
        names = [own for name in (wanted.name, *wanted.also) if (own := set(content_terms(name)))]
        years = set(years_in(wanted.period))
        fits = {each: fit for each in tables if (fit := _fit(names, each[1].labels))}
        fits = {x: fit for x, fit in fits.items() if not years or not x[1].years or years & x[1].years}
        known = {
            x: sum(self._measures.knows(row[0]) for row in x[1].table.rows[: len(x[1].labels)] if row)
            for x in fits
        }
        nearest = sorted(fits, key=lambda each: (-fits[each], -known[each]))[:_NEAREST]
        fullest = sorted(fits, key=lambda each: (-known[each], -fits[each]))[:_FULLEST]
        searched = (
            (x, table_at(x, source))
            for x, source in self._found
            if source.form == "table" and not wanted.also
        )
        found = [(x, table) for x, table in searched if table and (x, table) in tables]
        return list(
            dict.fromkeys([*nearest, *fullest, *found[:_FOUND], *(tables if len(tables) <= _FOUND else ())])
        )

    def _read(self, wanted: Wanted, tables: Sequence[Table]) -> tuple[float, Cell] | None:
        hints = content_terms(" ".join(wanted.also))
        views = [grid_view(self._picker.tokenize, x.grid, x.place, wanted.question, hints) for _, x in tables]
        years, options = set(years_in(wanted.period)), []
        for table, view, scores in zip(
            tables, views, self._picker.score(wanted.question, views), strict=True
        ):
            for pick in (each for each in picks(scores, view, table[1].grid) if each.operation == "cell"):
                cell = pick.first[0]
                if cell.amount and (not years or not cell.years or years.intersection(cell.years)):
                    self.origins[cell] = table
                    options.append((pick.chance, result_of(pick).key, cell))
        return next(iter(voted(options)), None)


def _fit(names: Sequence[set[str]], labels: Sequence[set[str]]) -> float:
    """Of the label that is most like one of the names, among those that have most of its words."""
    shared = ((len(name & label), name, label) for name in names for label in labels)
    return max(
        (count / len(name | label) for count, name, label in shared if 2 * count > len(name)), default=0
    )
