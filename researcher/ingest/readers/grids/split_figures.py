"""Filings line their digits up by setting "$", ")" and "%" in cells of their own. Put them back together."""

import re
from collections.abc import Sequence

from researcher.ingest.readers.grids.header_rows import Row
from researcher.ingest.readers.grids.merges import is_spanned_across
from researcher.language.currencies import SIGN

_OPENING = re.compile(rf"\(?{SIGN} ?\(?|\(")
_CLOSING = re.compile(r"\) ?%?|% ?\)?")
_TRAILING = re.compile(rf"{_CLOSING.pattern}|{SIGN}")
_FIGURE = re.compile(rf"[-−–(]?(?:{SIGN})? ?[-−–(]?[\d.,' ]*\d\)?|(?:{SIGN})?[-–—]")


def rejoined(rows: Sequence[Row]) -> list[Row]:
    """Also makes one column of neighbours that only hold parts of one."""
    grid = [list(row) for row in rows]
    width = len(grid[0])
    linked = {n for row in grid for n in range(1, width) if is_spanned_across(row[n])}  # to the one before
    # Where a row ends in "€", each of them follows its figure.
    trails = any(re.fullmatch(SIGN, next(filter(None, reversed(row)), "")) for row in grid)
    for n in range(width - 1):
        if not trails and _attach(grid, n, 1, _OPENING):
            linked.add(n + 1)
    for n in range(width - 1, 0, -1):
        if _attach(grid, n, -1, _TRAILING if trails else _CLOSING):
            linked.add(n)
    columns: list[list[str]] = []
    for n, column in enumerate(zip(*grid, strict=True)):
        if n in linked and not any(a and b for a, b in zip(columns[-1], column, strict=True)):
            columns[-1] = [b or a for a, b in zip(columns[-1], column, strict=True)]
        elif any(column) or not columns:
            columns.append(list(column))
    return list(zip(*columns, strict=True))


def _attach(grid: list[list[str]], at: int, step: int, sign: re.Pattern[str]) -> bool:
    """Move a column's signs to the figures on one side of them."""
    if not all(sign.fullmatch(row[at]) for row in grid if row[at] and row[at + step]):
        return False  # a column in its own right, such as "Unit"
    has_moved = False
    for row in (row for row in grid if sign.fullmatch(row[at])):
        to = at + step
        while 0 < to < len(row) - 1 and is_spanned_across(row[to]):
            to += step
        if _FIGURE.fullmatch(row[to]):
            row[to], row[at], has_moved = row[min(at, to)] + row[max(at, to)], "", True
    return has_moved
