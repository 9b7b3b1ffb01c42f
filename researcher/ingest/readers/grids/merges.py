"""Merged cells: every row is given all of its columns, and a merged cell's text stands in only one."""

from collections.abc import Iterable
from dataclasses import dataclass

from researcher.ingest import limits
from researcher.ingest.structure.tree import tidy

_WIDEST = 64


class Covered(str):
    """A place that a merged cell reaches over. It reads as empty, so that nothing is doubled by accident."""

    text: str  # the merged cell's
    is_beside: bool  # to the right of its first column
    is_below: bool  # under its first row

    @classmethod
    def by(cls, text: str, *, is_beside: bool, is_below: bool) -> "Covered":
        place = cls()
        place.text, place.is_beside, place.is_below = text, is_beside, is_below
        return place


@dataclass(frozen=True, slots=True)
class Spanning:
    text: str
    across: int = 1
    down: int = 1


def spanned(cell: str) -> str:
    """The text that stands over a place, its own or a merged cell's."""
    return cell.text if isinstance(cell, Covered) else cell


def is_spanned_across(cell: str) -> bool:
    return isinstance(cell, Covered) and cell.is_beside and bool(cell.text)


def widened(text: str, across: int) -> list[str]:
    text = tidy(text)
    return [text, *[Covered.by(text, is_beside=True, is_below=False)] * (min(across, _WIDEST) - 1)]


def under(cell: str) -> Covered:
    return Covered.by(spanned(cell), is_beside=isinstance(cell, Covered) and cell.is_beside, is_below=True)


def laid_out(rows: Iterable[Iterable[Spanning]]) -> list[list[str]]:
    """For rows that leave out the places which are covered, as HTML's do."""
    grid: list[list[str]] = []
    last_row: dict[int, int] = {}  # of the cell that reaches down each column
    places = 0
    for n, row in enumerate(rows):
        covered = {column: under(grid[-1][column]) for column, last in last_row.items() if last >= n}
        line: list[str] = []
        for cell in row:
            while len(line) in covered:
                line.append(covered[len(line)])
            for place in widened(cell.text, cell.across):
                if cell.down > 1:
                    last_row[len(line)] = n + cell.down - 1
                line.append(place)
        line += [covered.get(column, "") for column in range(len(line), max(covered, default=-1) + 1)]
        limits.check(places := places + len(line), limits.CELLS, "cells")
        grid.append(line)
    return grid


def merge(grid: list[list[str]], areas: Iterable[tuple[int, int, int, int]]) -> None:
    """For rows that hold every place. An area is its top row and left column, then its height and width."""
    widest, places = max(map(len, grid), default=0), 0
    for top, left, down, across in areas:
        if top >= len(grid) or left >= len(grid[top]):
            continue
        line = widened(grid[top][left], min(across, widest - left))
        for row in grid[top : top + down]:
            limits.check(places := places + len(line), limits.CELLS, "cells")
            row += [""] * (left - len(row))
            row[left : left + len(line)] = line
            line = list(map(under, line))
