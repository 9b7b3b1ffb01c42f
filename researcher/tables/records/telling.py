"""A query's result as text: one plain line, then the query and its rows."""

from researcher.tables.records.sql import Operation, Plan
from researcher.tables.records.workbook import Cell, Rows

_MOST_TOLD = 12
_MOST_UNUSED = 3
_TITLES: dict[Operation, str] = {
    "count": "number of rows",
    "distinct": "number of different values of {}",
    "sum": "total {}",
    "average": "average {}",
    "rows": "{}",
}


def label(column: str) -> str:
    return column.replace("_", " ")


def planned(plan: Plan, sql: str, found: Rows, table: str, unit: str) -> str:
    return _text(_planned_headline(plan, found, table, unit), sql, found)


def refused(cause: str, table: str) -> str:
    return f"No figure is given for {table}, because {cause}."


def with_notes(text: str, notes: list[str]) -> str:
    """They go in the first line, which is the answer, so that nothing is left out in silence."""
    headline, gap, rest = text.partition("\n")
    return " ".join([headline, *(f"{note[0].upper()}{note[1:]}." for note in notes)]) + gap + rest


def together(texts: list[str], unused: list[str]) -> str:
    """The results for the tables of one sheet."""
    parts = [text.partition("\n") for text in texts]
    text = "\n".join([" ".join(part[0] for part in parts), *(part[2] for part in parts if part[2])])
    more = [f"{len(unused) - _MOST_UNUSED:,} more"] * (len(unused) > _MOST_UNUSED)
    return with_notes(text, [f"not included: {'; '.join(unused[:_MOST_UNUSED] + more)}"] * bool(unused))


def single_figure(plan: Plan, found: Rows, unit: str) -> str | None:
    """The result, where it is one sum, count or average, or the one that comes first."""
    if not found.rows or (plan.rank and found.count > 1):
        return None
    first = found.rows[0]
    if plan.operation == "rows":
        return _figure(first[found.header.index(plan.column or "")], unit) if plan.rank else None
    if plan.groups:
        return _shown(first[0]) or None if plan.rank else None
    return _figure(first[0], unit) if first[0] is not None and (not plan.column or first[-1]) else None


def written(sql: str, found: Rows, table: str) -> str:
    return _text(_written_headline(found, table), sql, found)


def _text(headline: str, sql: str, found: Rows) -> str:
    lines = [" | ".join(_shown(cell) for cell in row) for row in (found.header, *found.rows)]
    more = [f"… and {found.count - len(found.rows):,} more rows"] * (found.count > len(found.rows))
    return "\n".join([" ".join(headline.split()), " ".join(sql.split()), *lines, *more])


def _planned_headline(plan: Plan, found: Rows, table: str, unit: str) -> str:
    conditions = f" ({', '.join(each.said for each in plan.filters)})" if plan.filters else ""
    where = f"in {table}{conditions}"
    if plan.operation == "rows" and not plan.rank:
        verb = "row matches" if found.count == 1 else "rows match"
        return f"{found.count:,} {verb} {where}{': ' * bool(found.count)}{_listed(found, _records(found))}."
    if not found.count or (plan.column and plan.operation != "rows" and not found.rows[0][-1]):
        return f"No row matches {where}."
    what = _TITLES[plan.operation].format(label(plan.column or ""))
    if plan.operation == "rows":
        position = found.header.index(plan.column or "")
        told = [
            f"{_figure(row[position], unit)} ({record})"
            for row, record in zip(found.rows, _records(found), strict=True)
        ]
        return f"The {plan.rank} {what} {where} is {_listed(found, told)}."
    width = len(plan.groups)
    if not width:
        rows = f", over {found.rows[0][1]:,} row{'s' * (found.rows[0][1] != 1)}" if plan.column else ""
        return f"The {what} {where} is {_figure(found.rows[0][0], unit)}{rows}."
    told = [
        f"{', '.join(_shown(c) or '(blank)' for c in row[:width])}: {_figure(row[width], unit)}"
        for row in found.rows
    ]
    groups = " and ".join(label(group.name) for group in plan.groups)
    return f"The {f'{plan.rank} ' if plan.rank else ''}{what} by {groups} {where} is {_listed(found, told)}."


def _written_headline(found: Rows, table: str) -> str:
    told = [
        ", ".join(f"{label(name)} {_figure(cell)}" for name, cell in zip(found.header, row, strict=True))
        for row in found.rows
    ]
    return f"A query of {table} gives {_listed(found, told)}."


def _records(found: Rows) -> list[str]:
    return [", ".join(filter(None, map(_shown, row[:6]))) for row in found.rows]


def _listed(found: Rows, told: list[str]) -> str:
    more = [f"and {found.count - _MOST_TOLD:,} more"] * (found.count > _MOST_TOLD)
    return "; ".join([*told[:_MOST_TOLD], *more])


def _figure(cell: Cell, unit: str = "") -> str:
    if not isinstance(cell, int | float):
        return _shown(cell)
    size = abs(round(cell, 9))  # sums of floats miss nought by a hair
    digits = f"{size:.4g}" if 0 < size < 1 else f"{size:,.2f}".removesuffix(".00")
    sign = "-" * (cell < 0 < size)
    if unit == "%" or unit.rstrip(".").isalpha():
        return f"{sign}{digits}{' ' * (unit != '%')}{unit}"
    return f"{sign}{unit}{digits}"


def _shown(cell: Cell) -> str:
    """Without separators, since a number here may be a year or an id."""
    if isinstance(cell, float):
        return f"{round(cell, 6):.15g}"
    return "" if cell is None else " ".join(str(cell).split())[:200]
