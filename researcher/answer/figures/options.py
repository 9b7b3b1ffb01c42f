"""What the tables offer for a question: by the picker on one table, by a formula, or by a query."""

import math
from collections import defaultdict
from collections.abc import Collection as Many
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from researcher.answer.figures.records import records_of, run_query
from researcher.answer.figures.telling import finding_of
from researcher.answer.finding import Finding
from researcher.answer.read import Reader
from researcher.core.evidence import Evidence
from researcher.language.dates import years_in
from researcher.language.lines import Line
from researcher.language.questions import Question
from researcher.language.words import content_terms, terms
from researcher.models.weights import Features, log_odds
from researcher.retrieval.figures import reports
from researcher.retrieval.figures.operands import Operands
from researcher.retrieval.figures.shelf import LONG, Shelved, table_at, tables_of
from researcher.retrieval.search import documents_within
from researcher.retrieval.timeline import MAY_APPLY
from researcher.store.collection import Collection
from researcher.tables.arithmetic import NoValue
from researcher.tables.cells import Cell
from researcher.tables.formulas.measures import Measures
from researcher.tables.formulas.parsing import Formula
from researcher.tables.formulas.solving import Missing, Solver
from researcher.tables.grid import Grid
from researcher.tables.picking.picker import Pick, Scores, picker_of, picks
from researcher.tables.picking.queries import planned
from researcher.tables.picking.record_views import record_view
from researcher.tables.picking.results import Result, result_of
from researcher.tables.picking.views import grid_view, prose_view
from researcher.tables.prose import Prose
from researcher.tables.records.sheets import SPREADSHEETS

T = TypeVar("T")
_TABLES, _PASSAGES, _OPTIONS, _LABELS = 3, 2, 2, 4


@dataclass(frozen=True, slots=True)
class Option:
    way: str  # "picked", "formula", "query", "reader" or "refusal"
    finding: Finding
    key: str = ""  # the same for the same answer
    features: Features = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Source:
    found: Evidence
    promise: float  # of its best line, by the skim
    collection: Collection
    table: Shelved | None
    cells: Grid | Prose


class Offers:
    """For one question. `ranked` is the evidence, each passage with its promise, the best first."""

    def __init__(
        self,
        reader: Reader,
        question: Question,
        ranked: Sequence[tuple[float, Evidence]],
        among: Many[int] | None,
    ) -> None:
        self._reader, self._question, self._picker = reader, question, picker_of(reader.encoders)
        self._found, timeline = [each for _, each in ranked], reader.timeline
        self.allowed = {x: among or documents_within(x, timeline.within) for x in timeline.collections}
        self._sources = list(self._sources_among(ranked))

    def picked(self, items: Sequence[str]) -> list[Option]:
        """The likeliest results of single tables and passages, and the figure that the likeliest lacks."""
        question, tokenize = self._question.text, self._picker.tokenize
        views = [
            grid_view(tokenize, x.cells, x.table.place if x.table else "", question)
            if isinstance(x.cells, Grid)
            else prose_view(tokenize, x.cells, f"{x.found.title} > {x.found.heading}")
            for x in self._sources
        ]
        scored, options = self._picker.score(question, views), []
        for source, view, scores in zip(self._sources, views, scored, strict=True):
            view.is_whole &= not source.table or len(source.table.table.rows) <= LONG
            # Records are added up by a query, which knows their total rows and reads them all.
            is_listing = bool(
                source.table
                and not source.table.years
                and (source.found.file or "").lower().endswith(SPREADSHEETS)
            )
            for pick in (x for x in picks(scores, view, source.cells) if self._has_its_codes(x, source)):
                with suppress(NoValue):
                    if not is_listing or pick.second or pick.operation == "cell":
                        options.append((pick.chance, (result := result_of(pick)).key, (result, source)))
        offered = [self._of_pick(chance, *best, items) for chance, best in _voted(options)[:_OPTIONS]]
        refusals = [self._refusal(each, self._sources[0]) for each in scored[:1]]
        return [*filter(None, offered), *refusals]

    def solved(self, formula: Formula, measures: Measures, remark: str = "") -> Option | None:
        operands = Operands(
            self._reader.encoders,
            measures,
            self.allowed,
            self._found,
            max(self._question.years, default=None),
        )
        solver = Solver(formula, measures, operands)
        try:
            worked = solver.solved()
        except NoValue as error:
            if not (solver.cells or solver.is_defined or self._question.years):
                return None  # nothing shows that it was a formula at all
            is_missing = isinstance(error, Missing)
            features = {
                "unsolved": 1.0,
                "found some": float(bool(solver.cells)),
                "has no value": float(not is_missing),
                "defined": float(solver.is_defined),
            }
            return Option("refusal", Finding(why_not=f"It can't be worked out: {error}."), "", features)
        if not worked.cells:
            return None
        is_stated = worked.is_one_figure
        result = Result(worked.cells[0].shown, worked.cells) if is_stated else Result.of(worked)
        lines = {x: self._line(x, self._passage(x, *operands.origins[x])) for x in result.cells}
        if not all(lines.values()):
            return None
        chances = [solver.chance_of(cell) for cell in result.cells]
        features = {
            "chance": log_odds(math.prod(chances)),
            "least": log_odds(min(chances)),
            "defined": float(solver.is_defined),
            "tables": math.log(
                max(
                    len(tables_of(x, table.document_id))
                    for x, table in map(operands.origins.__getitem__, result.cells)
                )
            ),
        }
        finding = finding_of(result, {cell: x for cell, x in lines.items() if x}, self._question.text, remark)
        return Option("formula", finding, result.key, features)

    def queried(self, as_of: date | None) -> list[Option]:
        """Of the tables whose columns are not periods, and none of whose rows has been amended."""
        question = self._question.text
        plain = [x for x in self._sources if x.table and not x.collection.clauses_in(x.table.passage_ids)]
        encoding = self._reader.encoders.settings.encoding
        tables = [(x, read) for x in plain if x.table and (read := records_of(x.table, x.found, encoding))]
        views = [record_view(self._picker.tokenize, x.sheet, x.sheet.name, question) for _, x in tables]
        options = []
        for (source, records), view, scores in zip(
            tables, views, self._picker.score(question, [x.view for x in views]), strict=True
        ):
            plan = planned(scores, view, records.sheet, as_of)
            if (
                plan
                and source.found.standing in MAY_APPLY
                and (ran := run_query(plan, records, source.found))
            ):
                said = f"{source.found.title} {' '.join(records.typed.header)} {ran.lines[0].plain}"
                features = self._fit(said, source) | {
                    "chance": log_odds(plan.chance),
                    "no short": float(not ran.short),
                    "of rows": float(plan.plan.operation == "rows"),
                }
                options.append(Option("query", ran, ran.short or "", features))
        return sorted(options, key=lambda each: -each.features["chance"])[:1]

    def has_a_band(self) -> bool:
        return any(isinstance(x.cells, Grid) and x.cells.holding(self._question.text) for x in self._sources)

    def labels(self) -> list[str]:
        return [row.path for x in self._sources if isinstance(x.cells, Grid) for row in x.cells.rows]

    def _sources_among(self, ranked: Sequence[tuple[float, Evidence]]) -> Iterator[_Source]:
        seen: set[Shelved] = set()
        passages = 0
        for promise, found in ranked:
            if not (collection := self._reader.timeline.collection_of(found)):
                continue
            if found.form == "text":
                if passages < _PASSAGES and (prose := Prose(found.text)).figures:
                    passages += 1
                    yield _Source(found, promise, collection, None, prose)
            elif len(seen) < _TABLES and (table := table_at(collection, found)) and table not in seen:
                seen.add(table)
                yield _Source(found, promise, collection, table, table.grid_near(self._found))

    def _has_its_codes(self, pick: Pick, source: _Source) -> bool:
        """To the picker, two codes that differ by a digit look much the same."""
        codes = [f" {x} " for x in self._question.codes if any(map(str.isalpha, x))]
        if not codes or not isinstance(source.cells, Grid):
            return True

        def has_one(text: str) -> bool:
            return any(code in f" {' '.join(terms(text))} " for code in codes)

        is_named = any(has_one(f"{x.name} {x.line}") for x in (*pick.first, *pick.second))
        return is_named or not any(has_one(row.line) for row in source.cells.rows)

    def _refusal(self, scores: Scores, source: _Source) -> Option:
        chance = scores.chances("operation")["missing"]
        lacking = scores.lacking if chance > 1 / 2 else ""
        finding = Finding(why_not=f'No figure was found for "{lacking}".' if content_terms(lacking) else "")
        features = {"missing" if source.table else "missing in prose": log_odds(chance)}
        return Option("refusal", finding, "", features | {"prose": float(not source.table)})

    def _of_pick(self, chance: float, result: Result, source: _Source, items: Sequence[str]) -> Option | None:
        lines = {}
        for cell in result.cells:
            passage = self._passage(cell, source.collection, source.table) if source.table else source.found
            if not (line := self._line(cell, passage)):
                return None
            lines[cell] = line
        said = " ".join(f"{cell.name} {cell.line}" for cell in result.cells)
        asked, own = set(self._question.years), {year for cell in result.cells for year in cell.years}
        features = self._fit(said, source) | {
            "chance": log_odds(chance),
            "chance's log": math.log(chance + 1e-6),
            "item's words": min(
                (_share(each, f"{said} {source.table.caption if source.table else ''}") for each in items),
                default=1 / 2,
            ),
            "item's cosine": self._cosine(items, result.cells),
            "prose": float(not source.table),
            "in words": float(not result.cells[0].amount),
            **self._band(result.cells[0]),
            "other years": float(bool(asked and own and not asked <= own | set(years_in(said)))),
            "tables": math.log(max(1, len(tables_of(source.collection, source.found.document_id or 0)))),
        }
        return Option("picked", finding_of(result, lines, self._question.text), result.key, features)

    def _band(self, cell: Cell) -> Features:
        """Where the table has bands, one of which holds an amount of the question."""
        if not isinstance(grid := cell.source, Grid):
            return {}
        holding = {grid.rows[n].line for n in grid.holding(self._question.text)}
        return {"its band" if cell.line in holding else "another band": 1.0} if holding else {}

    def _cosine(self, items: Sequence[str], cells: Sequence[Cell]) -> float:
        """Of the item that is least like any of the cells' labels."""
        labels = list(
            dict.fromkeys(text for x in cells[:_LABELS] for text in (x.row or x.line, x.name or x.line))
        )
        vectors = self._reader.encoders.general.embed_passages(
            [*labels, *(items[:_LABELS] or [self._question.text])]
        )
        return float((vectors[len(labels) :] @ vectors[: len(labels)].T).max(axis=1).min())

    def _fit(self, said: str, source: _Source) -> Features:
        """How much of the question the cells and their surroundings account for."""
        found = source.found
        caption = source.table.caption if source.table else ""
        around = f"{said} {found.title} {found.file} {found.section} {caption}"
        strangers = (
            x for x in self._question.names if not set(content_terms(x.text)) & set(content_terms(around))
        )
        return {
            "words": _share(self._question.text, around),
            "stranger": float(
                any(
                    not reports.mentions(source.collection, x.text, found.document_id or 0) for x in strangers
                )
            ),
            "promise": math.tanh(source.promise / 8),
            "behind": math.tanh((self._sources[0].promise - source.promise) / 8),
        }

    def _passage(self, cell: Cell, collection: Collection, table: Shelved) -> Evidence:
        own = table.passage_with(collection, cell.line)
        known = (x for x in self._found if (x.collection, x.passage_id) == (own.collection, own.passage_id))
        return next(known, None) or self._reader.timeline.as_they_stand(collection, [own])[0]

    def _line(self, cell: Cell, passage: Evidence) -> Line | None:
        """None unless it is in force as it stands."""
        line = self._reader.in_force(Line(passage, cell.line))
        return line if line and line.text == cell.line and line.source.standing in MAY_APPLY else None


def _share(wanted: str, said: str) -> float:
    own = set(content_terms(wanted))
    return len(own.intersection(content_terms(said))) / max(1, len(own))


def _voted(options: Sequence[tuple[float, str, T]]) -> list[tuple[float, T]]:
    """The odds of options with one key add up. Each key's are set against the others', and none's."""
    odds: dict[str, float] = defaultdict(float)
    best: dict[str, T] = {}
    for chance, key, option in sorted(options, key=lambda each: -each[0]):
        odds[key] += chance / (1.001 - chance)
        best.setdefault(key, option)
    return sorted(((odds[key] / (1 + sum(odds.values())), best[key]) for key in odds), key=lambda x: -x[0])
