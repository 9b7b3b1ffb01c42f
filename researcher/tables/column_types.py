"""A spreadsheet's cells are text. Give each column its type, and leave out the rows that are totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from researcher.core.document import Table
from researcher.tables.workbook import Cell

_NUMBER = re.compile(
    r"(?P<minus>[-−(])?(?P<before>[^\w\s.,()+−-]|[A-Z]{3} )? ?(?P<inner>[-−+])?"
    r"(?P<digits>\d[\d.,'’ \u00a0\u202f]{0,24}?) ?(?P<after>[^\w\s.,()+−-]|[A-Z]{3})?\)?"
)
_DECIMAL_COMMA = re.compile(r"[\d.]+,(?:\d\d?|\d{4,})|\d+(?:\.\d{3})+,\d+|\d+(?:\.\d{3}){2,}")
_DATE = re.compile(r"(\d{1,4})([-./])(\d\d?)\2(\d{1,4})(?:[ T][\d:.+Z-]+)?")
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
    labels = [cell for cell in row if cell and not _NUMBER.fullmatch(cell) and cell.lower() not in _BLANKS]
    return len(labels) == 1 and bool(_TOTAL.fullmatch(labels[0]))


def _numbers(cells: set[str]) -> dict[str, Cell]:
    matches = [match for cell in cells if (match := _NUMBER.fullmatch(cell))]
    units = {unit.strip() for match in matches for unit in (match["before"], match["after"]) if unit}
    # Euros can't be added to dollars, and "007" is a code.
    if len(units) > 1 or any(re.fullmatch(r"0\d+|\d{16,}", match["digits"]) for match in matches):
        return {}
    digits = [re.sub(r"[^\d.,]", "", match["digits"]) for match in matches]
    point, separator = ",." if any(map(_DECIMAL_COMMA.fullmatch, digits)) else ".,"
    shape = re.compile(rf"\d+(?:(?:[{separator}]\d\d)*(?:[{separator}]\d{{3}})+)?(?:[{point}]\d+)?")
    values: dict[str, Cell] = {}
    for match, figure in zip(matches, digits, strict=True):
        if shape.fullmatch(figure):
            value = float(figure.replace(separator, "").replace(point, "."))
            values[match[0]] = -value if match["minus"] or match["inner"] in ("-", "−") else value
    return values


def _dates(cells: set[str]) -> dict[str, Cell]:
    """In ISO form. Where 03/04/2026 could be either way round, the column stays text."""
    matches = [match for cell in cells if (match := _DATE.fullmatch(cell))]
    year_last = [match for match in matches if len(match[4]) == 4]
    day_first = any(match[2] == "." or int(match[1]) > 12 for match in year_last)
    if year_last and day_first == any(int(match[3]) > 12 for match in year_last):
        return {}
    values: dict[str, Cell] = {}
    for match in matches:
        order = (1, 3, 4) if len(match[1]) == 4 else (4, 3, 1) if day_first else (4, 1, 3)
        if len(match[order[0]]) == 4:
            try:
                values[match[0]] = date(*(int(match[group]) for group in order)).isoformat()
            except ValueError:
                continue
    return values
