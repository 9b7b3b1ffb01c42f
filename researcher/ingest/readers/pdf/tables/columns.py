"""The columns of a table that has only gaps between them, and which cell stands in which."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from researcher.ingest.readers.pdf.cells import Cell, cut, placed_words
from researcher.ingest.readers.pdf.layout import Line
from researcher.ingest.readers.pdf.tables.draft import Row, Span, empty_row
from researcher.ingest.readers.pdf.tables.figures import is_figure


@dataclass(slots=True)
class _Column:
    left: float
    right: float
    lines: int  # a bit for each line that has a cell in it


def find_columns(header: Sequence[Line], body: Sequence[Line]) -> list[Span]:
    """The fullest lines lay the columns down. A cell that reaches over two of them moves neither."""
    rows = sorted((line.cells for line in body if len(line.cells) > 1), key=len, reverse=True)
    columns: list[_Column] = []
    for n, cells in enumerate(rows):
        _add(columns, cells, 1 << n, widen=True)
    if header:  # it may name a column that is empty, or two that no row fills both of
        names = max(reversed(header), key=lambda line: len(line.cells))
        spans = [(column.left, column.right) for column in columns]
        _add(columns, parted(names, spans) if spans else names.cells, 1 << len(rows), widen=False)
    # Neighbours that no line fills both of are one column, whose cells are aligned in different ways.
    while apart := [
        (b.left - a.right, n) for n, (a, b) in enumerate(pairwise(columns)) if not a.lines & b.lines
    ]:
        n = min(apart)[1]
        one, other = columns[n : n + 2]
        columns[n : n + 2] = [_Column(one.left, other.right, one.lines | other.lines)]
    return [(column.left, column.right) for column in columns]


def _add(columns: list[_Column], cells: Sequence[Cell], line: int, *, widen: bool) -> None:
    for _, left, right, _ in cells:
        met = [column for column in columns if column.left < right and left < column.right]
        if not met:
            columns.append(_Column(left, right, line))
            columns.sort(key=lambda column: column.left)
        elif len(met) == 1:
            column = met[0]
            if widen and not column.lines & line:
                column.left, column.right = min(left, column.left), max(right, column.right)
            column.lines |= line
        elif not widen:
            max(met, key=lambda column: min(right, column.right) - max(left, column.left)).lines |= line


def overlap(cell: Cell, span: Span) -> float:
    return min(cell.right, span[1]) - max(cell.left, span[0])


def reached(cell: Cell, columns: Sequence[Span]) -> list[int]:
    return [n for n, (left, right) in enumerate(columns) if left < cell.right and cell.left < right]


def nearest(cell: Cell, columns: Sequence[Span]) -> int:
    n = max(0, bisect_right(columns, (cell.left, float("inf"))) - 1)
    if cell.right <= columns[n][1]:
        return n
    return max(range(n, len(columns)), key=lambda n: overlap(cell, columns[n]))


def parted(line: Line, columns: Sequence[Span]) -> list[Cell]:
    """Its cells, with those cut apart that were set so close as to pass for one."""
    cells = []
    for cell in line.cells:
        fused = " " in cell.text and len(reached(cell, columns)) > 1
        cells += _pieces(cell, columns, line.height) if fused else [cell]
    return cells


def _pieces(cell: Cell, columns: Sequence[Span], height: float) -> list[Cell]:
    words = placed_words(cell)
    gaps = [after.left - before.right for before, after in pairwise(words)]
    letter = (cell.right - cell.left) / len(cell.text)
    space = min((gap for gap in gaps if gap > 0.1 * height), default=0.0)
    wide = max(0.3 * height, min(1.5 * space, 1.1 * letter))
    before = []
    for n, gap in enumerate(gaps, 1):
        word = words[n]
        # A figure that ends where its column does stands in that column, however close its label comes.
        flush = is_figure(cell.text[word.start : word.end]) and any(
            abs(word.right - right) < 0.1 * height and words[n - 1].right < left + 1
            for left, right in columns
        )
        if gap > wide or flush:
            before.append(n)
    homes = [nearest(piece, columns) for piece in cut(cell, words, before)]
    return cut(cell, words, [n for n, (a, b) in zip(before, pairwise(homes), strict=True) if a != b])


def in_columns(line: Line, columns: Sequence[Span]) -> Row:
    row = empty_row(len(columns))
    for cell in parted(line, columns):
        label = cell.left < columns[0][1] and not row[0]  # it may run on over the next columns
        n = 0 if label else nearest(cell, columns)
        if row[n] and n + 1 < len(columns) and overlap(cell, columns[n + 1]) > 0:
            n += 1
        row[n].append(cell)
    return row
