"""Tables, from lines whose cells stand in columns."""

import re
from collections.abc import Iterator, Sequence

from researcher.core.document import Table
from researcher.ingest.readers.pdf.layout import Cell, Line
from researcher.ingest.structure.tree import tidy

_FIGURE = re.compile(r"(?!(?:19|20)\d\d\b)[-−+($€£¥ ]*\d[\d.,' ]*[)% ]*|[$€£¥ ]*[—–-]")
_HEADER_LABEL = re.compile(r"^\(|(?: (?:19|20)\d\d){2}$")  # "(in millions) 2024 2023"
_LEADER = re.compile(r"(?:\s?\.){4,}")
_LABELS_IN_A_ROW = 4  # lines of one cell inside a table: sub-headings, and labels that wrap
_HEADER_LINES = 6

Span = tuple[float, float]


def table_spans(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of lines that makes a table."""
    rows: list[int] = []
    end = 0
    for n in [*(n for n, line in enumerate(lines) if len(line.cells) > 1), None]:
        if rows and (n is None or not _goes_on(lines, rows[-1], n)):
            if len(rows) > 1:
                start, end = _with_wrapped_ends(lines, end, rows[0], rows[-1] + 1)
                yield start, end
            rows = []
        if n is not None:
            rows.append(n)


def _goes_on(lines: Sequence[Line], last: int, following: int) -> bool:
    if following - last > _LABELS_IN_A_ROW + 1:
        return False
    for above, below in zip(lines[last:following], lines[last + 1 : following + 1], strict=True):
        if not -above.height * 4 < below.top - above.bottom < 3.5 * above.height:
            return False
    second = max(lines[last].cells[1].right, lines[following].cells[1].right)
    first = min(lines[last].left, lines[following].left)
    between = lines[last + 1 : following]
    crosses = any(line.left < first + 2 * line.height and line.right > second for line in between)
    size = max(lines[last].size, lines[following].size)
    return not crosses and not any(line.size > 1.15 * size > 0 for line in between)


def _with_wrapped_ends(lines: Sequence[Line], floor: int, start: int, end: int) -> tuple[int, int]:
    """Take in the lines just above and below that stand clear of the first column."""
    clear = min(line.cells[1].left for line in lines[start:end] if len(line.cells) > 1)
    while start > floor and lines[start - 1].left > clear - lines[start].height:
        if not 0 < lines[start].top - lines[start - 1].top < 2 * lines[start].height:
            break
        start -= 1
    while end < len(lines) and len(lines[end].cells) == 1:
        line, above = lines[end], lines[end - 1]
        edge = above.cells[min(1, len(above.cells) - 1)].left
        if abs(line.left - edge) > 2 or not 0 < line.top - above.top < 1.5 * line.height:
            break
        end += 1
    return start, end


def read_table(lines: Sequence[Line], page: int) -> Table:
    body = _body_start(lines)
    columns = _column_spans(lines[body:])
    header = [""] * len(columns)
    # What was printed in each column: of the header, then of each row.
    sources: list[list[tuple[Cell, ...]]] = [[()] * len(columns)]
    for line in lines[:body]:
        for cell in line.cells:
            under = [n for n, span in enumerate(columns) if _overlap(cell, span) > 0.3 * (span[1] - span[0])]
            for n in under or [_nearest(cell, columns)]:
                header[n] += f" {cell.text}"
                sources[0][n] += (cell,)
    rows: list[list[str]] = []
    for line in lines[body:]:
        row = [""] * len(columns)
        cells: list[tuple[Cell, ...]] = [()] * len(columns)
        for cell in line.cells:
            n = _nearest(cell, columns)
            row[n] = f"{row[n]} {_LEADER.sub('', cell.text)}".strip()
            cells[n] += (cell,)
        if rows and _wraps(rows[-1], row):
            row = [f"{above} {below}".strip() for above, below in zip(rows.pop(), row, strict=True)]
            cells = [above + below for above, below in zip(sources.pop(), cells, strict=True)]
        rows.append(row)
        sources.append(cells)
    printed = tuple([(cell.text, page, cell.words) for row in sources for held in row for cell in held])
    return Table(_finished(header), tuple(filter(None, map(_finished, rows))), page, printed=printed)


def _finished(row: list[str]) -> tuple[str, ...]:
    cells = [tidy(cell.replace("\u00ad ", "")) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def _body_start(lines: Sequence[Line]) -> int:
    """The header is what comes before the first figures, or before the first plain row with a label."""
    edge = min(line.cells[0].right for line in lines)
    named = False  # a line that can stand as the header has gone by
    for n, line in enumerate(lines[: _HEADER_LINES + _LABELS_IN_A_ROW]):
        if len(line.cells) == 1:
            continue
        labelled = line.left < edge + 3 * line.height and not _HEADER_LABEL.search(line.text)
        if any(_FIGURE.fullmatch(cell.text) for cell in line.cells[1:]) or (
            named and labelled and not line.bold
        ):
            while n and len(lines[n - 1].cells) == 1 and lines[n - 1].left < line.cells[0].right:
                n -= 1
            return n
        if labelled and not line.bold and len(line.cells) == 2:  # labels and values
            return n
        named = named or labelled or line.bold
    return 1 if len(lines[0].cells) > 1 else 0


def _column_spans(lines: Sequence[Line]) -> list[Span]:
    widest = max(lines, key=lambda line: len(line.cells)).cells
    spans: list[Span] = []
    full = [line for line in lines if len(line.cells) >= max(2, 0.6 * len(widest))]
    for left, right in sorted((cell.left, cell.right) for line in full for cell in line.cells):
        if spans and left < spans[-1][1]:
            spans[-1] = spans[-1][0], max(right, spans[-1][1])
        else:
            spans.append((left, right))
    return spans if len(spans) >= len(widest) else [(cell.left, cell.right) for cell in widest]


def _overlap(cell: Cell, span: Span) -> float:
    return min(cell.right, span[1]) - max(cell.left, span[0])


def _nearest(cell: Cell, columns: Sequence[Span]) -> int:
    best, most = 0, -float("inf")
    for n, span in enumerate(columns):
        if (overlap := _overlap(cell, span)) > most:
            best, most = n, overlap
        if span[1] > cell.right:
            break
    return best


def _wraps(above: list[str], row: list[str]) -> bool:
    """Whether `row` only carries on the cells above it."""
    if not any(above[1:]):
        return row[0][:1].islower() or above[0].endswith((",", " and", " of", "\u00ad"))
    if any(_FIGURE.fullmatch(cell) for cell in row if cell):
        return False
    return not row[0] or row[0][0].islower()
