"""Rows, from the lines of a table's body: a label or a cell may wrap."""

from collections.abc import Sequence
from itertools import pairwise

from researcher.ingest.readers.pdf.cells import Cell
from researcher.ingest.readers.pdf.layout import Line
from researcher.ingest.readers.pdf.rules import Rules
from researcher.ingest.readers.pdf.tables.draft import Row, Span
from researcher.ingest.readers.pdf.tables.figures import figures, is_figure

_TIGHT = 0.9  # of the step between rows: lines this close are one cell's
_UNFINISHED = (",", "\u00ad", "&", "/")


def join_wrapped(
    lines: Sequence[Line], placed: Sequence[Row], columns: Sequence[Span], rules: Rules
) -> list[Row]:
    """`placed` has the cells of each line in their columns."""
    body = _Body(lines, columns, rules)
    rows: list[Row] = []
    for n, row in enumerate(placed):
        if rows and body.carries_on(rows[-1], row, n):
            rows[-1] = [above + below for above, below in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    return rows


def _has_figure(held: list[Cell]) -> bool:
    return bool(held) and is_figure(held[-1].text)


class _Body:
    def __init__(self, lines: Sequence[Line], columns: Sequence[Span], rules: Rules) -> None:
        self._lines, self._columns, self._rules = lines, columns, rules
        counted = [bool(figures(line)) for line in lines]
        steps = [below.top - above.top for above, below in pairwise(lines)]
        sure = sorted(step for step, both in zip(steps, pairwise(counted), strict=True) if all(both))
        self._pitch = sure[len(sure) // 3] if sure else sorted(steps)[len(steps) * 3 // 4] if steps else 0.0

    def carries_on(self, above: Row, row: Row, n: int) -> bool:
        last, line = self._lines[n - 1], self._lines[n]
        if any(old and _has_figure(new) for old, new in zip(above[1:], row[1:], strict=True)):
            return False
        step = line.top - last.top
        if not 0 <= step < 1.75 * line.height or self._is_ruled_off(last, line):
            return False
        if step < 0.7 * min(line.height, last.height):  # a cell set midway beside the lines of another
            return True
        tight = step < _TIGHT * self._pitch
        if not any(above[1:]):
            if not row[0]:
                counted = _has_figure(next(filter(None, row)))
                return (counted or tight) and not above[0][-1].text.endswith(":")
            return self._label_wraps(above[0], row[0][0], n, tight)
        if not any(row[1:]):
            return self._label_ends(above[0], row[0][0], n, tight)
        both = [k for k, held in enumerate(row) if held and above[k]]
        if not both or any(_has_figure(row[k]) or _has_figure(above[k]) for k in both):
            return False
        if not row[0] and len(line.cells) == 1:
            return True
        full = all(self._is_full(above[k][-1], row[k][0], k) for k in both)
        lower = row[both[0]][0].text[0].islower() and not above[both[0]][0].text[0].islower()
        return (lower or tight or full) if not row[0] else lower or (tight and full)

    def _is_ruled_off(self, last: Line, line: Line) -> bool:
        between = self._rules.between(last.top + last.height / 2, line.top + line.height / 2)
        return any(start <= line.left + 1 and line.cells[0].right <= end + 1 for _, start, end in between)

    def _label_wraps(self, label: list[Cell], rest: Cell, n: int, tight: bool) -> bool:
        """Whether a line with a label alone is the start of the next one's, and not a sub-heading."""
        text = " ".join([cell.text for cell in label])
        if text.endswith(":"):
            return tight and len(label) > 1
        if rest.text[0].islower() or text.endswith(_UNFINISHED) or text.count("(") > text.count(")"):
            return True
        last, line, *following = self._lines[n - 1 : n + 2]
        restyled = last.bold != line.bold or (text.isupper() and not rest.text.isupper())
        if restyled or rest.left < label[-1].left - 1:
            return False
        left, right = self._columns[0]
        reach = (label[-1].right - left) / max(right - left, 1)
        if tight and reach > 0.5:
            return True
        if text.endswith(")"):
            return False
        if rest.left > label[0].left + 1 and following:
            # A sub-heading has several rows indented under it, while a label's second line hangs alone.
            if abs(following[0].left - rest.left) < 1:
                return False
            if reach > 0.75 and following[0].left < rest.left:
                return True
        return self._is_full(label[-1], rest, 0)

    def _label_ends(self, label: list[Cell], rest: Cell, n: int, tight: bool) -> bool:
        """Whether a line with a label alone is the end of the one above, whose cells stand at its top."""
        if not label or rest.text.endswith(":"):
            return False
        if label[-1].text.endswith(_UNFINISHED) or (
            rest.text[0].islower() and not label[0].text[0].islower()
        ):
            return True
        last, line, *following = self._lines[n - 1 : n + 2]
        nearer = not following or line.top - last.top < _TIGHT * (following[0].top - line.top)
        return tight and nearer and last.bold == line.bold and self._is_full(label[-1], rest, 0)

    def _is_full(self, cell: Cell, rest: Cell, column: int) -> bool:
        """Whether the first word of `rest` would not have fitted after `cell`."""
        letter = (rest.right - rest.left) / len(rest.text)
        word = letter * (len(rest.text.partition(" ")[0]) + 1)
        edge = self._columns[column][1]
        if column + 1 < len(self._columns):
            edge = max(edge, self._columns[column + 1][0] - 4 * letter)
        return cell.right + word > edge
