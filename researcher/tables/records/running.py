"""Run a plan on a table, unless something that it would use is in doubt."""

from dataclasses import dataclass

from researcher.tables.records import telling
from researcher.tables.records.column_types import Doubt, TypedTable
from researcher.tables.records.sql import Filter, Plan, sql_for
from researcher.tables.records.workbook import QueryFailed, Rows, Workbook

_MOST_DOUBTED_ROWS = 1000


@dataclass(frozen=True, slots=True)
class Ran:
    text: str  # one plain line, then the query and its rows
    short: str | None = None
    found: Rows | None = None


def run_plan(plan: Plan, book: Workbook, table: TypedTable, name: str) -> Ran:
    sql = sql_for(plan)
    used = [plan.column, *(each.column for each in plan.filters), *(each.column for each in plan.groups)]
    used += [None] * (plan.operation != "rows" or bool(plan.rank))  # a list of rows adds nothing up
    try:
        for column, doubt in table.doubts.items():
            if column in used and _reaches(book, plan, column, doubt):
                return Ran(telling.refused(doubt.cause, name))
        found = book.query(sql)
    except QueryFailed as error:
        raise QueryFailed(f"cannot query {name}: {error}. Ask about fewer rows.") from error
    notes = [note for column, note in table.notes.items() if column in used]
    units = dict(zip(table.header, table.units, strict=True))
    unit = units.get(plan.column or "", "") if plan.operation != "distinct" else ""
    text = telling.with_notes(telling.planned(plan, sql, found, name, unit), notes)
    return Ran(text, telling.single_figure(plan, found, unit), found)


def _reaches(book: Workbook, plan: Plan, column: str | None, doubt: Doubt) -> bool:
    """An unreadable cell doesn't matter in a row that the question's other conditions rule out."""
    if not 0 < len(doubt.rows) <= _MOST_DOUBTED_ROWS:
        return True
    those = Filter("_rowid_", "is", tuple(n + 1.0 for n in doubt.rows), "")
    others = (each for each in plan.filters if each.column != column)
    return bool(book.query(sql_for(Plan(plan.sheet, "count", filters=(those, *others)))).rows[0][0])
