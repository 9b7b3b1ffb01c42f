"""Tables that are ruled both ways: finding them, and keeping their lines together in the reading order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from researcher.ingest.readers.pdf.cells import Cell, cut, joined, placed_words
from researcher.ingest.readers.pdf.layout import Line, by_position, reading_order
from researcher.ingest.readers.pdf.rules import Rule, Rules
from researcher.ingest.readers.pdf.signs import with_signs_joined
from researcher.ingest.readers.pdf.tables.figures import figures, is_figure

NEAR = 2.5  # in points: rules this close meet, or are one
_EXPLAINED = 0.8  # of the gaps between cells must have a rule in them, or the rules are only a frame
_LOWEST = 12  # in points: no two lines fit in less
_LONGEST_CELL = 30  # lines; any more, and it is a column of the page


def with_grids(lines: Sequence[Line], rules: Rules) -> list[Line] | None:
    """The lines in reading order, with those of a ruled table marked as its own. None if there is none."""
    tables = []
    for grid in _grids(rules):
        inside, outside = _divided(lines, grid)
        ruled = [n for n, line in enumerate(inside) if len(walls(grid, line)) > 2]
        # A title or a note that runs across the top or the foot of the frame is no row.
        table = inside[ruled[0] : ruled[-1] + 1] if ruled else []
        if table and _is_table(inside, grid) and not _is_part(table, outside):
            tables.append([replace(line, grid=grid) for line in table])
            lines = [*outside, *inside[: ruled[0]], *inside[ruled[-1] + 1 :]]
    if not tables:
        return None
    ordered = reading_order(lines)
    for table in sorted(tables, key=lambda table: table[0].top):
        at = _place(ordered, table)
        ordered[at:at] = table
    return ordered


def walls(grid: Rules, line: Line) -> list[float]:
    """Where upright rules cross a line, the grid's own edges included."""
    y = (line.top + line.bottom) / 2
    return distinct([rule.at for rule in grid.upright if rule.start < y < rule.end])


def distinct(positions: Sequence[float]) -> list[float]:
    return [at for before, at in pairwise([-np.inf, *positions]) if at - before > NEAR]


def _grids(rules: Rules) -> Iterator[Rules]:
    """Each set of rules that hang together, closed on all four sides."""
    if not rules.upright or len(rules.level) < 2:
        return
    (y, left, right), (x, top, bottom) = np.array(rules.level).T[:, :, None], np.array(rules.upright).T
    meets = (left - NEAR < x) & (x < right + NEAR) & (top - NEAR < y) & (y < bottom + NEAR)
    unused = meets.any(axis=0)
    while unused.any():
        standing = np.arange(len(x)) == unused.argmax()
        while True:
            lying = meets[:, standing].any(axis=1)
            if ((grown := meets[lying].any(axis=0)) == standing).all():
                break
            standing = grown
        unused &= ~standing
        level = [rules.level[n] for n in np.flatnonzero(lying).tolist()]
        upright = [rules.upright[n] for n in np.flatnonzero(standing).tolist()]
        x0, x1 = min(upright[0].at, float(left[lying].min())), max(upright[-1].at, float(right[lying].max()))
        y0, y1 = (
            min(level[0].at, float(top[standing].min())),
            max(level[-1].at, float(bottom[standing].max())),
        )
        if (
            y1 - y0 > _LOWEST
            and len(level) > 1
            and any(x0 + 2 * NEAR < rule.at < x1 - 2 * NEAR for rule in upright)
        ):
            yield Rules(
                [Rule(y0, x0, x1), *level, Rule(y1, x0, x1)], [Rule(x0, y0, y1), *upright, Rule(x1, y0, y1)]
            )


def _divided(lines: Sequence[Line], grid: Rules) -> tuple[list[Line], list[Line]]:
    """The lines inside, from the top, with one cell for each box that they cross; and those outside."""
    (top, left, right), bottom = grid.level[0], grid.level[-1].at
    inside, outside = [], []
    for line in lines:
        level = top < (line.top + line.bottom) / 2 < bottom and line.grid is None
        if held := [cell for cell in line.cells if level and left < cell.middle < right]:
            inside.append(replace(line, cells=held))
        if len(held) < len(line.cells):
            outside.append(replace(line, cells=[cell for cell in line.cells if cell not in held]))
    rows = by_position(inside)
    return [replace(line, cells=_boxed(line, walls(grid, line))) for line in rows], outside


def _boxed(line: Line, xs: Sequence[float]) -> list[Cell]:
    boxes: dict[int, list[Cell]] = {}
    for cell in line.cells:
        pieces = [cell]
        if crossed := [x for x in xs if cell.left + 1 < x < cell.right - 1]:
            words = placed_words(cell)
            sides = [sum(x < (word.left + word.right) / 2 for x in crossed) for word in words]
            pieces = cut(cell, words, [n for n in range(1, len(words)) if sides[n] != sides[n - 1]])
        for piece in pieces:
            boxes.setdefault(sum(x < piece.middle for x in xs), []).append(piece)
    return [cell for held in boxes.values() for cell in _closed_up(with_signs_joined(held, False))]


def _closed_up(cells: list[Cell]) -> list[Cell]:
    """Justified text in a narrow box has wide gaps."""
    kept = cells[:1]
    for cell in cells[1:]:
        words = kept[-1].text[-1].isalpha() and cell.text[0].islower()
        kept.append(joined(kept.pop(), cell, " ") if words else cell)
    return kept


def _is_table(lines: Sequence[Line], grid: Rules) -> bool:
    gaps = [
        any(a.middle < x < b.middle for x in xs)
        for line in lines
        for xs in [walls(grid, line)]
        for a, b in pairwise(line.cells)
    ]
    bands = [sum(rule.at < (line.top + line.bottom) / 2 for rule in grid.level) for line in lines]
    if len(set(bands)) == 1 and len(lines) > _LONGEST_CELL:
        return False
    # A form's boxes are ruled too, but do not line up.
    regular = len(distinct([rule.at for rule in grid.upright])) <= 2 * max(len(walls(grid, n)) for n in lines)
    return regular and bool(gaps) and sum(gaps) >= _EXPLAINED * len(gaps)


def _is_part(lines: Sequence[Line], outside: Sequence[Line]) -> bool:
    """Whether the rules only frame some figures, or a last row or two, of a larger table."""
    first = lines[0]
    beside = [other for other in outside if other.right < first.left]
    labelled = sum(
        is_figure(line.cells[0].text) and any(abs(other.bottom - line.bottom) < NEAR for other in beside)
        for line in lines
    )
    rows_above = any(figures(other) and 0 < first.top - other.top < 1.6 * first.height for other in outside)
    return len(lines) < 2 or labelled > len(lines) / 3 or (rows_above and bool(figures(first)))


def _place(lines: Sequence[Line], table: Sequence[Line]) -> int:
    """After the last line above it in its own column of the page."""
    top, left, right = table[0].top, min(line.left for line in table), max(line.right for line in table)
    above = [n for n, line in enumerate(lines) if line.top < top and line.left < right and left < line.right]
    at = max(above, key=lambda n: lines[n].top) + 1 if above else 0
    while at < len(lines) and (
        (lines[at].top < top and (at == 0 or lines[at - 1].top <= lines[at].top))
        or (at and lines[at].grid is not None and lines[at].grid is lines[at - 1].grid)
    ):
        at += 1
    return at
