"""Find the table that a question is about, and run its query."""

import re
import threading
from dataclasses import dataclass, replace
from pathlib import Path

from researcher.core.errors import UnreadableFile
from researcher.core.evidence import Evidence
from researcher.language.words import content_terms
from researcher.specialists.contract import Task, chat_model, workspace
from researcher.specialists.tables import cues
from researcher.specialists.tables.matching import FILLER, Reading
from researcher.specialists.tables.model_sql import written_query
from researcher.specialists.tables.planner import plan_for
from researcher.specialists.tables.sources import OpenSource, Source, candidates
from researcher.tables.records import telling
from researcher.tables.records.column_types import TypedTable
from researcher.tables.records.ranges import without_ranges
from researcher.tables.records.running import run_plan
from researcher.tables.records.sql import Plan
from researcher.tables.records.workbook import QueryFailed, Sheet

_MOST_OPEN = 8
_MOST_TABLES = 4


@dataclass(frozen=True, slots=True)
class _Fit:
    opened: OpenSource
    reading: Reading

    @property
    def sheet(self) -> Sheet:
        return self.reading.table.sheet

    @property
    def typed(self) -> TypedTable:
        return self.opened.typed.get(self.sheet.name) or TypedTable([])

    @property
    def place(self) -> str:
        return self.opened.sheet_of.get(self.sheet.name, self.sheet.name)

    @property
    def name(self) -> str:
        path = self.opened.source.path
        return path.name if self.sheet.name == path.stem else f"{self.sheet.name} of {path.name}"

    def evidence(self, text: str, notes: list[str], short: str | None = None) -> Evidence:
        source = self.opened.source
        return Evidence(
            kind="table",
            role="result",
            text=text,
            short=short,
            title=source.path.stem,
            collection=source.collection,
            file=source.file,
            path=str(source.path),
            section=None if self.place == source.path.stem else self.place,
            score=1.0,
            notes=tuple(notes),
        )


class TablesWorker:
    def __init__(self) -> None:
        self._open: dict[tuple[Source, tuple[int, ...]], OpenSource] = {}
        self._lock = threading.Lock()

    def __call__(self, task: Task) -> list[Evidence]:
        if cues.is_about_a_rule(task.question):
            return []
        with self._lock:
            fits = sorted(self._fits(task), key=lambda fit: -fit.reading.explained)
        if not (planned := [(fit, plan) for fit in fits if (plan := plan_for(fit.reading))]):
            return _written(task, fits)
        if len(planned) > _MOST_TABLES:
            task.report.warn(f"only {_MOST_TABLES} of {len(planned)} tables are shown. Pick one with --in.")
        sheets: dict[tuple[Source, str], list[tuple[_Fit, Plan]]] = {}
        for fit, plan in planned[:_MOST_TABLES]:
            sheets.setdefault((fit.opened.source, fit.place), []).append((fit, plan))
        return list(map(_of_one_sheet, sheets.values()))

    def _fits(self, task: Task) -> list[_Fit]:
        place = workspace(task)
        wanted = set(content_terms(re.sub(cues.ANY_CUE, " ", without_ranges(task.question).lower())))
        fits = []
        for source in candidates(wanted - FILLER or wanted, place.settings, place.collections, task.within):
            try:
                opened = self._opened(source, place.settings.encoding)
                tables = opened.tables(wanted)
            except (UnreadableFile, QueryFailed) as error:
                task.report.warn(f"cannot query {source.file}: {str(error).rstrip('.')}. Check that file.")
                continue
            fits += [_Fit(opened, Reading(table, task.question, task.as_of)) for table in tables]
        return fits

    def _opened(self, source: Source, encoding: str | None) -> OpenSource:
        key = source, tuple(_modified(path) for path in (source.path, Path(f"{source.path}-wal")))
        self._open[key] = self._open.pop(key) if key in self._open else OpenSource(source, encoding)
        if len(self._open) > _MOST_OPEN:
            del self._open[next(iter(self._open))]  # it closes once no question is using it
        return self._open[key]


def _planned(fit: _Fit, plan: Plan) -> Evidence:
    ran = run_plan(plan, fit.opened.book, fit.typed, fit.name)
    return fit.evidence(ran.text, [], ran.short)


def _of_one_sheet(planned: list[tuple[_Fit, Plan]]) -> Evidence:
    """Each table gives its own figure. The first one's leads, and those that give none are named."""
    first, *others = (_planned(fit, plan) for fit, plan in planned)
    opened, asked = planned[0][0].opened, {plan.sheet for _, plan in planned}
    sheet = planned[0][0].place
    unused = [
        f"{name} ({', '.join(table.header[:4])})"
        for name, table in opened.typed.items()
        if opened.sheet_of[name] == sheet and name not in asked
    ]
    text = telling.together([each.text for each in (first, *others)], unused)
    return replace(first, text=text)


def _written(task: Task, fits: list[_Fit]) -> list[Evidence]:
    """A model is slow and writes a query for anything, so a table must first explain most of the words."""
    close = (f for f in fits if f.reading.on_subject and f.reading.explained > len(f.reading.unexplained))
    fit, asks_for_a_figure = next(close, None), re.search(cues.ARITHMETIC_CUE, task.question.lower())
    if not (fit and asks_for_a_figure and (model := chat_model(task))):
        return []
    related = [each.sheet for each in fits if each.opened is fit.opened and each.reading.explained]
    question = task.question + (f" Use only rows dated up to {task.as_of}." if task.as_of else "")
    try:
        written = written_query(question, fit.opened.book, related[:_MOST_TABLES], model, task.report)
    except QueryFailed as error:
        task.report.warn(f"{model.name} wrote no working query for {fit.name}: {error}. Name its columns.")
        return []
    if not written:
        return []
    sql, found = written
    notes: list[str] = []
    for table in (table for name, table in fit.opened.typed.items() if name in found.tables):
        used = [None, *(name for name in table.header if name.casefold() in sql.casefold())]
        if doubt := next((doubt for column, doubt in table.doubts.items() if column in used), None):
            return [fit.evidence(telling.refused(doubt.cause, fit.name), [])]
        notes += [note for column, note in table.notes.items() if column in used]
    text = telling.with_notes(telling.written(sql, found, fit.name), notes)
    return [fit.evidence(text, [f"query written by {model.name}"])]


def _modified(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0
