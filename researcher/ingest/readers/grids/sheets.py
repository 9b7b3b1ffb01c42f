"""A sheet as people lay it out: one table or several, with titles above each header and notes below."""

from collections import Counter
from collections.abc import Iterable, Sequence

from researcher.core.document import Table
from researcher.ingest.readers.grids.header_rows import (
    MOST_TIERS,
    Row,
    belong_together,
    filled,
    folded,
    has_stand_ins,
    names_values,
    value_columns,
)
from researcher.ingest.readers.grids.merges import is_spanned_across
from researcher.ingest.readers.grids.sheet_regions import regions
from researcher.ingest.readers.grids.tables import body_of, tidied, trimmed
from researcher.ingest.structure.tree import Block, Verbatim
from researcher.language.cell_kinds import kind_of

_OPENING = 40  # the header is among this many rows
_FULL = 0.6  # of the usual row's cells


def sheet_blocks(rows: Iterable[Sequence[str]]) -> list[Block]:
    return [block for region in regions([tidied(row) for row in rows]) for block in _blocks(region)]


def _blocks(region: list[Row]) -> list[Block]:
    written = [n for n, row in enumerate(region) if any(row)]
    if not (rows := trimmed(region)):
        return []
    after_gap = {k for k, n in enumerate(written) if k and n > written[k - 1] + 1}
    top, end = _header(rows, after_gap)
    notes = len(rows)
    for n in range(len(rows) - 1, end, -1):
        if filled(rows[n]) > 1 or filled(rows[end - 1]) == 1 or kind_of("".join(rows[n])) == "figure":
            break
        notes = n if n in after_gap else notes
    table = trimmed(rows[top:notes])
    tiers, body = table[: end - top], table[end - top :]
    if len(tiers) > 1:
        body = [row for row in body if row not in tiers]  # once folded, they could not be known again
    above, below = ([" ".join(filter(None, row)) for row in part] for part in (rows[:top], rows[notes:]))
    # The last table's notes may stand above the title, with a gap between.
    caption = above[max((n for n in after_gap if n < top), default=0)] if above else ""
    return [
        *map(Verbatim, above),
        Table(folded(tiers), body_of(body), caption=caption),
        *map(Verbatim, below),
    ]


def _header(rows: list[Row], after_gap: set[int]) -> tuple[int, int]:
    """Its first row, and the row after its last. It is the row of words nearest above the figures."""
    counts = [filled(row) for row in rows]
    usual = max(Counter(counts).items(), key=lambda item: (item[0] > 1, item[0] * item[1]))[0]
    enough = max(min(usual, 2), _FULL * usual)
    first = next(n for n, count in enumerate(counts) if count >= enough)
    values = value_columns(rows[first + 1 : first + 5 * _OPENING]) or value_columns(rows[-1:])
    bottom = None
    for n, row in enumerate(rows[: first + _OPENING]):
        if usual > 1 and names_values(row, values) and (counts[n] > 1 or not row[0]):
            is_under_a_header = bottom is not None and counts[bottom] >= counts[n] and n not in after_gap
            if is_under_a_header and has_stand_ins(row, values):
                continue
            if bottom is None or not _is_record(row, rows[bottom], rows[n + 1 : n + _OPENING]):
                bottom = n
        elif bottom is not None and any(kind_of(row[k]) == kind for k, kind in values.items()):
            top = _top(rows, bottom, after_gap)
            if filled(folded(rows[top : bottom + 1])) >= min(enough, len(values) + 1):
                return top, bottom + 1
            bottom = None
    if not values and first + 1 in after_gap and counts[first] < counts[first + 1]:
        first += 1  # among words alone, a title is known only by being shorter and set apart
    return _top(rows, first, after_gap), first + 1


def _top(rows: list[Row], bottom: int, after_gap: set[int]) -> int:
    top = bottom
    while top and top not in after_gap and bottom - top < MOST_TIERS:
        upper, below = rows[top - 1], rows[top : top + _OPENING]
        overhangs = any(cell and not any(row[n] for row in below) for n, cell in enumerate(upper))
        is_merged = any(map(is_spanned_across, upper))
        if (overhangs and not is_merged) or not belong_together(upper, folded(rows[top : bottom + 1])):
            break
        top -= 1
    return top


def _is_record(row: Row, header: Row, below: list[Row]) -> bool:
    """A first row with a word for its figure, such as "TBC", still has labels like the other rows'."""
    return row != header and any(
        cell and (cell == other[n] or (n == 0 and kind_of(cell) == kind_of(other[n]) == "code"))
        for other in below
        if other != row and filled(other) > 1 and "figure" in map(kind_of, other)
        for n, cell in enumerate(row)
    )
