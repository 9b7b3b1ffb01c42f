"""The cells of a table that is ruled both ways. Where a rule is left out, cells are merged."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from researcher.ingest.readers.pdf.cells import Cell
from researcher.ingest.readers.pdf.layout import Line
from researcher.ingest.readers.pdf.rules import Rules
from researcher.ingest.readers.pdf.tables.draft import Draft, Row, empty_row
from researcher.ingest.readers.pdf.tables.figures import YEAR, figures, is_figure
from researcher.ingest.readers.pdf.tables.grids import distinct, walls
from researcher.ingest.readers.pdf.tables.rows import join_wrapped


@dataclass(slots=True)
class _Box:
    bands: range
    columns: range
    cells: list[Cell] = field(default_factory=list)


class RuledTable:
    """A band is the room between one level rule and the next. Mostly it is a row."""

    def __init__(self, lines: Sequence[Line], grid: Rules) -> None:
        self._grid = grid
        self._xs = distinct([rule.at for rule in grid.upright])
        self._ys = distinct([rule.at for rule in grid.level])
        self._lines: dict[int, list[Line]] = {}
        boxes: dict[tuple[range, range], _Box] = {}
        for line in lines:
            self._lines.setdefault(_slot(self._ys, (line.top + line.bottom) / 2), []).append(line)
            for cell, columns in self._across(line):
                bands = self._down(cell, line)
                boxes.setdefault((bands, columns), _Box(bands, columns)).cells.append(cell)
        self._boxes = list(boxes.values())
        self._bands = sorted({box.bands.start for box in self._boxes})
        self._used = sorted({box.columns.start for box in self._boxes})
        self._in_band: dict[int, list[_Box]] = {band: [] for band in self._bands}
        for box in self._boxes:
            for band in self._in_band.keys() & box.bands:
                self._in_band[band].append(box)

    def header_size(self) -> tuple[int, bool]:
        """How many bands the header takes, and whether it is plainly one and not just a first row."""
        first = self._lines.get(self._bands[0], [])
        rest = [line for band, lines in self._lines.items() if band != self._bands[0] for line in lines]
        bold = bool(first) and all(line.bold for line in first) and not all(line.bold for line in rest)
        if not rest or (any(map(figures, first)) and not bold):
            return 0, False
        counted = any(map(figures, rest))
        if len(self._used) == 2 and not bold and not counted:  # labels and values
            return 0, False
        size = 1
        while size < len(self._bands) - 1 and self._is_subdivided(self._bands[size - 1], self._bands[size]):
            size += 1
        dated = any(YEAR.fullmatch(cell.text) for line in first for cell in line.cells)
        return size, bold or size > 1 or (counted and (dated or bool(figures(rest[0]))))

    def draft(self, header_size: int) -> Draft:
        width = len(self._xs) - 1
        header, rows = empty_row(width), []
        heads = self._bands[:header_size]
        for box in sorted(self._boxes, key=lambda box: box.bands.start):
            for column in box.columns if box.bands.start in heads else ():
                header[column] += box.cells
        for band in self._bands[header_size:]:
            rows += self._rows(band, only=len(self._bands) == header_size + 1)
        # Without a header an empty column is kept, since the page before may have named it.
        kept = self._used if header_size else range(width)
        header, *rows = [[row[n] for n in kept] for row in (header, *rows)]
        return Draft([(self._xs[n], self._xs[n + 1]) for n in kept], header, rows)

    def _across(self, line: Line) -> list[tuple[Cell, range]]:
        xs = walls(self._grid, line)
        found = []
        for cell in line.cells:
            n = _slot(xs, cell.middle)
            found.append((cell, _slots(self._xs, xs[n], xs[n + 1])))
        return found

    def _down(self, cell: Cell, line: Line) -> range:
        x, y, level = cell.middle, (line.top + line.bottom) / 2, self._grid.level
        n = bisect_right(level, (y,))
        top = next(
            (level[k].at for k in range(n - 1, 0, -1) if level[k].start < x < level[k].end), level[0].at
        )
        bottom = next((rule.at for rule in level[n:] if rule.start < x < rule.end), level[-1].at)
        return _slots(self._ys, top, bottom)

    def _is_subdivided(self, upper: int, lower: int) -> bool:
        """Whether the lower band names the columns that a cell of the upper one spans."""
        new = [box for box in self._in_band[lower] if box.bands.start == lower]
        if any(is_figure(box.cells[0].text) for box in new):
            return False
        return any(
            lower in box.bands or sum(other.columns.start in box.columns for other in new) > 1
            for box in self._in_band[upper]
        )

    def _rows(self, band: int, *, only: bool) -> list[Row]:
        lines = self._lines.get(band, [])
        width = len(self._xs) - 1
        if _holds_several_rows(lines, only):
            placed = [empty_row(width) for _ in lines]
            for row, line in zip(placed, lines, strict=True):
                for cell, columns in self._across(line):
                    row[columns.start].append(cell)
            return join_wrapped(lines, placed, list(pairwise(self._xs)), Rules())
        row = empty_row(width)
        for box in self._in_band[band]:
            # A label holds for each row beside it. A figure is given once, or it would be counted twice.
            if box.bands.start == band or not any(is_figure(cell.text) for cell in box.cells):
                row[box.columns.start] += box.cells
        return [row]


def _holds_several_rows(lines: Sequence[Line], only: bool) -> bool:
    """Many tables rule their columns, but not every row."""
    full = [line for line in lines if len(line.cells) > 1]
    if len(full) < 2:
        return False
    counted = [line for line in full if figures(line)]
    labelled = [line for line in counted if not is_figure(line.cells[0].text) and line.text[0].isalnum()]
    fresh = sum(not line.text[0].islower() for line in labelled)
    return len(counted) > 2 or fresh > 1 or (only and sum(not n.text[0].islower() for n in full) > 1)


def _slot(edges: Sequence[float], at: float) -> int:
    return max(0, min(bisect_right(edges, at), len(edges) - 1) - 1)


def _slots(edges: Sequence[float], start: float, end: float) -> range:
    first = _slot(edges, start)
    return range(first, max(first + 1, bisect_right(edges, end) - 1))
