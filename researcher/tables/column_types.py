"""A spreadsheet's cells are text. Give each column its type, and leave out the rows that are totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from researcher.core.document import Table
from researcher.language.dates import read_day
from researcher.language.digits import decimal_mark
from researcher.language.quantities import digits_of, read_figure
from researcher.tables.workbook import Cell

_CODE = re.compile(r"0\d+|\d{16,}")
_TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?:?|sum:?|.{1,30} (?:sub)?total", re.IGNORECASE)
_BLANKS = {"", "-", "–", "—", "n/a", "na", "null"}
_MOSTLY = 0.8


@dataclass(frozen=True, slots=True)
class TypedTable:
    header: list[str]
    rows: list[tuple[Cell, ...]]
    notes: dict[str | None, str]  # by the column that each bears on; None is all of them


def typed(table: Table) -> TypedTable:
    header = unique_names(table.header)
    padded = [[cell.strip() for cell in row] + [""] * (len(header) - len(row)) for row in table.rows]
    rows = [row for row in padded if not _is_total(row)]
    notes: dict[str | None, str] = {}
    if len(rows) < len(padded):
        notes[None] = "the table's own total rows are left out"
    columns: list[Sequence[Cell]] = []
    for position, name in enumerate(header):
        cells = [row[position] for row in rows]
        filled = {cell for cell in cells if cell.lower() not in _BLANKS}
        values = _dates(filled) or _numbers(filled)
        if values and sum(cell in values for cell in cells) >= _MOSTLY * sum(c in filled for c in cells):
            if odd := sum(cell in filled and cell not in values for cell in cells):
                notes[name] = f"{odd} unreadable cell{'s' * (odd > 1)} of {name} left out"
            columns.append([values.get(cell) for cell in cells])
        else:
            columns.append([cell or None for cell in cells])
    return TypedTable(header, list(zip(*columns, strict=True)), notes)


def unique_names(names: Sequence[str]) -> list[str]:
    chosen: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        name = " ".join(name.replace("\0", "").split()) or f"column {position}"
        while name.lower() in chosen:
            name = f"{name} {position}"
        chosen[name.lower()] = name
    return list(chosen.values())


def _is_total(row: Sequence[str]) -> bool:
    """Its label is its only word, or a firm called "Total" would be taken for one."""
    if "total" not in (text := "".join(row).lower()) and "sum" not in text:
        return False  # the usual case, and far quicker
    labels = [cell for cell in row if cell and not digits_of(cell) and cell.lower() not in _BLANKS]
    return len(labels) == 1 and bool(_TOTAL.fullmatch(labels[0]))


def _numbers(cells: set[str]) -> dict[str, Cell]:
    digits = {cell: found for cell in cells if (found := digits_of(cell))}
    mark = decimal_mark(digits.values())
    figures = {cell: figure for cell in digits if (figure := read_figure(cell, mark))}
    units = {figure.unit for figure in figures.values()} - {""}
    # Euros can't be added to dollars, and "007" is a code.
    if len(units) > 1 or any(map(_CODE.fullmatch, digits.values())):
        return {}
    return {cell: float(figure.value) for cell, figure in figures.items()}


def _dates(cells: set[str]) -> dict[str, Cell]:
    """In ISO form. Where 03/04/2026 could be either way round, the column stays text."""
    dated = [cell for cell in cells if read_day(cell)]
    one: dict[str, Cell] = {cell: str(day) for cell in dated if (day := read_day(cell, "day first"))}
    other: dict[str, Cell] = {cell: str(day) for cell in dated if (day := read_day(cell, "month first"))}
    if one == other or one.keys() > other.keys():
        return one
    return other if other.keys() > one.keys() else {}
