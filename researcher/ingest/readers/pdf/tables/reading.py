"""The tables of each page in turn. One that runs on from the page before keeps its header."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from researcher.core.document import Table
from researcher.ingest.readers.pdf.layout import Line, Sheet
from researcher.ingest.readers.pdf.rules import Rules
from researcher.ingest.readers.pdf.tables.columns import find_columns, in_columns, reached
from researcher.ingest.readers.pdf.tables.draft import Draft, Mend, Row, Span, empty_row
from researcher.ingest.readers.pdf.tables.figures import figures, is_figure
from researcher.ingest.readers.pdf.tables.finding import table_spans
from researcher.ingest.readers.pdf.tables.headers import body_start, read_header
from researcher.ingest.readers.pdf.tables.rows import join_wrapped
from researcher.ingest.readers.pdf.tables.ruled import RuledTable

_FOOT = 0.25  # of a page: a table that ends higher up was probably not cut short by it
_SHIFT = 3.0  # in points, by which the rules of one table may differ from page to page


@dataclass(frozen=True, slots=True)
class _Unfinished:
    """A table that was the last thing on its page."""

    draft: Draft
    lines: Sequence[Line]
    page: int  # of its header
    at_foot: bool


class TableReader:
    def __init__(self, mend: Mend) -> None:
        self._mend = mend
        self._unfinished: _Unfinished | None = None

    def tables(self, lines: Sequence[Line], sheet: Sheet) -> Iterator[tuple[int, int, Table]]:
        """Each with its start and end among the lines. Pages must come in order."""
        before, self._unfinished = self._unfinished, None
        for start, end in _spans(lines, sheet.rules):
            draft = None
            if before and all(_is_sub_heading(line, before) for line in lines[:start]):
                draft = _carried_on(before, lines[:start], lines[start:end], sheet.rules)
                start = 0 if draft else start
            before = None
            if draft := draft or _read(lines[start:end], sheet.rules):
                if end == len(lines):
                    at_foot = sheet.bottom - lines[-1].bottom < _FOOT * (sheet.bottom - sheet.top)
                    page = draft.header_page or sheet.number
                    self._unfinished = _Unfinished(draft, lines[start:end], page, at_foot)
                yield start, end, draft.table(sheet.number, self._mend)


def _spans(lines: Sequence[Line], rules: Rules) -> Iterator[tuple[int, int]]:
    at = 0
    for _, group in groupby(lines, lambda line: id(line.grid)):
        run = list(group)
        for start, end in [(0, len(run))] if run[0].grid else table_spans(run, rules):
            yield at + start, at + end
        at += len(run)


def _read(lines: Sequence[Line], rules: Rules) -> Draft | None:
    rows = [line for line in lines if len(line.cells) > 1]
    if grid := lines[0].grid:
        ruled = RuledTable(lines, grid)
        return ruled.draft(ruled.header_size()[0])
    if len(rows) < 2 and not (len(lines) > 1 and figures(rows[0]) and lines[0] is not rows[0]):
        return None
    size = body_start(lines)[0]
    header, body = lines[:size], lines[size:]
    columns = find_columns(header, body)
    return Draft(columns, read_header(header, columns, rules), _rows(body, columns, rules))


def _rows(lines: Sequence[Line], columns: Sequence[Span], rules: Rules) -> list[Row]:
    placed = [in_columns(line, columns) for line in lines]
    for n, line in enumerate(lines):
        cell = line.cells[0]
        if len(line.cells) == 1 and not placed[n][0] and not is_figure(cell.text):
            met = reached(cell, columns)
            among = [c.text for row in placed for k in met for c in row[k] if c is not cell]
            if len(met) != 1 or all(map(is_figure, among)):  # a sub-heading, set over the figures
                placed[n] = [[cell], *empty_row(len(columns) - 1)]
    return join_wrapped(lines, placed, columns, rules)


def _is_sub_heading(line: Line, before: _Unfinished) -> bool:
    """Whether it is set like those of the table. Any other line opens something new."""
    return (
        len(line.cells) == 1
        and line.right < before.draft.columns[-1][0]
        and any(
            len(other.cells) == 1
            and (other.size, other.bold) == (line.size, line.bold)
            and abs(other.left - line.left) < _SHIFT
            for other in before.lines
        )
    )


def _carried_on(
    before: _Unfinished, above: Sequence[Line], lines: Sequence[Line], rules: Rules
) -> Draft | None:
    """The lines as more rows of the table before, unless they have a header or columns of their own."""
    old = before.draft
    first = [cell.text for cell in lines[0].cells]
    if len(above) > 2 or first == [held[0].text for held in old.header if held]:
        return None
    if not (before.at_foot or _is_flush(lines, old.columns)):
        return None
    if grid := lines[0].grid:
        ruled = RuledTable(lines, grid)
        new = ruled.draft(0)
        kept = [
            n for n, span in enumerate(new.columns) if any(_is_same(span, other) for other in old.columns)
        ]
        lost = any(held for row in new.rows for n, held in enumerate(row) if n not in kept)
        if ruled.header_size()[1] or len(kept) != len(old.columns) or lost:
            return None
        rows = [[line.cells, *empty_row(len(kept) - 1)] for line in above]
        rows += [[row[n] for n in kept] for row in new.rows]
    elif body_start(lines)[1] or not _fits(lines, old.columns):
        return None
    else:
        rows = _rows([*above, *lines], old.columns, rules)
    return replace(old, rows=rows, header_page=before.page)


def _is_flush(lines: Sequence[Line], columns: Sequence[Span]) -> bool:
    """Whether they open with figures that end just where these columns do: a page broken by hand."""
    held = figures(next((line for line in lines if len(line.cells) > 1), lines[0]))
    ends = [right for _, right in columns[1:]]
    return len(held) == len(ends) > 1 and all(
        abs(cell.right - end) < 2 * _SHIFT for cell, end in zip(held, ends, strict=True)
    )


def _is_same(one: Span, other: Span) -> bool:
    return abs(one[0] - other[0]) < _SHIFT and abs(one[1] - other[1]) < _SHIFT


def _fits(lines: Sequence[Line], columns: Sequence[Span]) -> bool:
    """Whether each of their columns stands under one of these, and most of these have one."""
    met = [
        [n for n, (left, right) in enumerate(columns) if start < right and left < end]
        for start, end in find_columns((), lines)
    ]
    single = all(len(found) == 1 for found in met)
    return single and len({found[0] for found in met}) == len(met) > len(columns) / 2
