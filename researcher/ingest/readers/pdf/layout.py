"""Lines on a page, and the order in which a person reads them. `y` grows downward."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise, takewhile
from math import inf
from operator import itemgetter
from statistics import median
from typing import NamedTuple

import numpy as np

from researcher.ingest.readers.pdf.cells import Cell, cut, joined, placed_words
from researcher.ingest.readers.pdf.rules import Rules
from researcher.ingest.readers.pdf.signs import with_signs_joined
from researcher.ingest.readers.text import PAGE_NUMBER
from researcher.ingest.structure.marks import find_marks

_DIGITS = re.compile(r"(?<![\d,.])\d{1,3}(?![,.]?\d)")
_MARGIN, _MARGIN_LINES = 0.12, 3
_FEWEST_LINES = 4  # of text side by side, before it counts as columns


class Sheet(NamedTuple):
    """A page, apart from its text."""

    number: int
    top: float = 0.0
    bottom: float = 0.0
    rules: Rules = Rules()


@dataclass(slots=True)
class Line:
    """Words on one baseline. Wide gaps part them into cells."""

    cells: list[Cell]
    top: float
    bottom: float
    size: float = 0.0  # of the type; 0 where it is unknown
    bold: bool = False
    grid: Rules | None = None  # of the ruled table that it is in

    @property
    def text(self) -> str:
        return self.cells[0].text if len(self.cells) == 1 else " ".join([cell.text for cell in self.cells])

    @property
    def words(self) -> bytes:
        return b"".join([cell.words for cell in self.cells])

    @property
    def left(self) -> float:
        return min(self.cells[0].left, self.cells[-1].left)

    @property
    def right(self) -> float:
        return max(self.cells[0].right, self.cells[-1].right)

    @property
    def height(self) -> float:
        return self.bottom - self.top


def reading_order(lines: Sequence[Line]) -> list[Line]:
    """Top to bottom, unless blocks of text stand side by side: then the order drawn is the best guide."""
    lines = _without_line_numbers(lines)
    rows = _rows(sorted(lines, key=lambda line: line.top + line.bottom))
    side_by_side = sum(len(row) > 1 and _is_running_text(row) for row in rows)
    if side_by_side >= _FEWEST_LINES:
        rows = _rows(lines)
    return [_with_markers_joined(line) for line in _columns([_merged(row) for row in rows])]


def with_entries(lines: Sequence[Line], entries: Sequence[Line]) -> list[Line]:
    """Each entry of a form comes straight after the nearest line, as if it had been drawn with it."""
    if not lines or not entries:
        return [*lines, *entries]
    left, top, right, bottom = np.array([(line.left, line.top, line.right, line.bottom) for line in lines]).T
    places: list[tuple[int, float]] = [(n, -inf) for n in range(len(lines))]
    for entry in entries:
        down = np.maximum(0, np.abs(top + bottom - entry.top - entry.bottom) - entry.height) / 2
        across = np.maximum(0, np.maximum(left - entry.right, entry.left - right))
        places.append((int(np.argmin(10 * down + across)), entry.top))
    return [line for _, line in sorted(zip(places, [*lines, *entries], strict=True), key=itemgetter(0))]


def by_position(lines: Sequence[Line]) -> list[Line]:
    """For lines that come in no useful order, each row as one line."""
    return [_merged(row) for row in _rows(sorted(lines, key=lambda line: line.top + line.bottom))]


def _rows(lines: Sequence[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in lines:
        first = rows[-1][0] if rows else line
        shared = min(first.bottom, line.bottom) - max(first.top, line.top)
        if rows and shared > 0.55 * min(first.height, line.height):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _merged(row: list[Line]) -> Line:
    if len(row) == 1:
        return row[0]
    main = max(row, key=lambda line: len(line.text))
    cells: list[Cell] = []
    # A set, since faked bold draws the same text twice.
    drawn = {(cell.text, round(cell.left / 4)): cell for line in row for cell in line.cells}
    for cell in _interleaved(sorted(drawn.values(), key=lambda cell: cell.left)):
        if cells and cell.left - cells[-1].right < 0.6 * main.height:
            cell = joined(cells.pop(), cell, " ")
        cells.append(cell)
    return replace(main, cells=cells)


def _interleaved(cells: list[Cell]) -> list[Cell]:
    """What was drawn later into a gap or a blank of a line, such as a tick, goes between its words."""
    pieces = []
    for n, cell in enumerate(cells):
        if n + 1 == len(cells) or cells[n + 1].left > cell.right - 3:
            pieces.append(cell)
            continue
        words, cuts = placed_words(cell), set()
        for inner in takewhile(lambda other: other.left < cell.right, islice(cells, n + 1, n + 40)):  # noqa: B023
            x = min(inner.middle, inner.left + 5)
            at = sum(word.left <= x for word in words)
            if 0 < at < len(words) and (
                words[at - 1].right < x or "__" in cell.text[slice(*words[at - 1][:2])]
            ):
                cuts.add(at)
        pieces += cut(cell, words, sorted(cuts))
    return sorted(pieces, key=lambda cell: cell.left) if len(pieces) > len(cells) else cells


def _with_markers_joined(line: Line) -> Line:
    if len(line.cells) == 1:
        return line
    return replace(line, cells=with_signs_joined(line.cells, line.bold))


def _is_running_text(row: Sequence[Line]) -> bool:
    """A table's header may have two long names too, but among many short ones."""
    prose = sum(_is_prose(line.text) for line in row)
    return prose > 1 and 3 * prose > sum(len(line.cells) for line in row)


def _is_prose(text: str) -> bool:
    return len(text) > 20 and sum(map(str.isalpha, text[:40])) > 0.7 * len(text[:40])


def _columns(lines: list[Line]) -> list[Line]:
    """Part the columns of running text that were drawn, or recognised, straight across the page."""
    starts = [
        next((b.left for a, b in pairwise(line.cells) if _is_prose(a.text) and _is_prose(b.text)), None)
        for line in lines
    ]
    edges = sorted(start for start in starts if start is not None)
    if len(edges) < _FEWEST_LINES:
        return lines
    gutter = edges[len(edges) // 5] - median(line.height for line in lines) / 2
    ordered: list[Line] = []
    band: list[Line] = []
    for line in lines:
        if any(cell.left < gutter < cell.right for cell in line.cells):
            ordered += [*_parted(band, gutter), line]
            band = []
        else:
            band.append(line)
    return ordered + _parted(band, gutter)


def _parted(band: list[Line], gutter: float) -> list[Line]:
    left, right = (
        [
            replace(line, cells=cells)
            for line in band
            if (cells := [c for c in line.cells if (c.left > gutter) == side])
        ]
        for side in (False, True)
    )
    # A table's cells start afresh, while a column's lines mostly carry a sentence on.
    for column in (left, right):
        if sum(line.text[0].islower() for line in column) < max(2, len(column) / 3):
            return band
    return left + _columns(right)


def _without_line_numbers(lines: Sequence[Line]) -> Sequence[Line]:
    """Transcripts and pleadings count their lines in the margin, in one go."""
    first = next((n for n, line in enumerate(lines) if line.text == "1"), 0)
    count = 0
    while first + count < len(lines) and lines[first + count].text == str(count + 1):
        count += 1
    return [*lines[:first], *lines[first + count :]] if count >= 15 else lines


def drop_running_lines(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """Remove page numbers, and the heads and feet that come again page after page. Gives what went."""
    tops = [line.top for lines in pages for line in lines] or [0.0]
    highest, lowest = min(tops), max(tops)
    edge = (lowest - highest) * _MARGIN
    margins = [_margins(lines) for lines in pages]
    counts = Counter(
        key
        for page, sides in enumerate(margins)
        for key in {key for side in sides for line in side for key in _keys(line, page)}
    )
    often = min(max(2, len(pages) // 2), 8)

    def is_running(line: Line, page: int) -> bool:
        if PAGE_NUMBER.fullmatch(line.text):
            return True
        inside = highest + edge < line.top < lowest - edge
        numbered = any(mark.word for mark in find_marks(line.text, 0, inline=False))
        return not (inside or numbered) and any(counts[key] >= often for key in _keys(line, page))

    gone: list[list[Line]] = [[] for _ in pages]
    for page, (lines, sides) in enumerate(zip(pages, margins, strict=True)):
        dropped = {id(line) for side in sides for line in takewhile(partial(is_running, page=page), side)}
        dropped -= _repeated_header(lines, dropped)
        if len(dropped) < len(lines) or len(lines) == 1:
            gone[page] = [line for line in lines if id(line) in dropped]
            lines[:] = [line for line in lines if id(line) not in dropped]
    return gone


def _repeated_header(lines: Sequence[Line], running: set[int]) -> set[int]:
    """A table's header may come again on each page too, but it has a row right under it."""
    return {
        id(line)
        for line, row in pairwise(lines[: _MARGIN_LINES + 1])
        if id(row) not in running
        and 1 < len(line.cells) <= len(row.cells) <= len(line.cells) + 1
        and 0 < row.top - line.top < 2.5 * line.height
        and all(any(a.left < b.right and b.left < a.right for b in row.cells) for a in line.cells)
    }


def _margins(lines: Sequence[Line]) -> list[list[Line]]:
    """The outermost lines at the top and at the bottom, as far as a gap parts them from the text."""
    downward = sorted(lines, key=lambda line: line.top)
    sides = []
    for side in (downward[: _MARGIN_LINES + 1], downward[: -_MARGIN_LINES - 2 : -1]):
        gaps = [n for n, (a, b) in enumerate(pairwise(side), 1) if abs(a.top - b.top) > 1.6 * a.height]
        sides.append([line for line in side[: max(gaps, default=int(len(side) == 1))] if len(line.cells) < 4])
    return sides


def _keys(line: Line, page: int) -> list[tuple[str, int]]:
    """Only a number that keeps step with the pages may vary, so a total at the foot of each is kept."""
    text = line.text
    paged = (
        f"{text[: n.start()]}#{int(n[0]) - page}#{text[n.end() :]}"
        for n in islice(_DIGITS.finditer(text), 12)
    )
    return [(form, round(line.size)) for form in (text, *paged)]
