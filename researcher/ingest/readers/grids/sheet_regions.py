"""Cut a sheet into its tables. A gap alone is no border: what lies beyond must have a header of its own."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from researcher.ingest.readers.grids.header_rows import (
    MOST_TIERS,
    Row,
    filled,
    has_figures,
    has_stand_ins,
    names_values,
    value_columns,
)
from researcher.ingest.readers.grids.tables import trimmed
from researcher.language.cell_kinds import kind_of

_SAMPLE = 12  # rows enough to tell what a column holds
_MOST_ABREAST = 50


def regions(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Each table with its titles and notes. Those one below the other come before the next column's."""
    for strip in _abreast(rows):
        bands = list(_stacked(strip))
        for band in bands:
            for part in _abreast(band) if len(bands) > 1 else [band]:
                yield from _stacked(part) if len(part[0]) < len(band[0]) else [part]


def _abreast(rows: Sequence[Row]) -> Iterator[list[Row]]:
    if not (grid := trimmed(rows, keep_gaps=True)):
        return
    width = len(grid[0])
    gaps = [n for n in range(width) if not any(row[n] for row in grid)][:_MOST_ABREAST]
    start = 0
    for gap, end in pairwise([*gaps, width]):
        if _are_apart([row[start:gap] for row in grid], [row[gap + 1 : end] for row in grid]):
            yield trimmed((row[start:gap] for row in grid), keep_gaps=True)
            start = gap + 1
    yield trimmed((row[start:] for row in grid), keep_gaps=True) if start else grid


def _are_apart(left: list[Row], right: list[Row]) -> bool:
    """An empty column may as well be a spacer between the years of one statement."""
    ours, theirs = ([n for n, row in enumerate(side) if filled(row) > 1] for side in (left, right))
    if len(ours) < 2 or len(theirs) < 2:
        return False
    our_values = value_columns([left[n] for n in ours[1:_SAMPLE]])
    their_values = value_columns([right[n] for n in theirs[1:_SAMPLE]])
    our_top, their_top = left[ours[0]], right[theirs[0]]
    are_headed = names_values(our_top, our_values) and names_values(their_top, their_values)
    if ours[0] != theirs[0] and are_headed:
        beside, values = (
            (left[theirs[0]], our_values) if ours[0] < theirs[0] else (right[ours[0]], their_values)
        )
        if any(kind_of(beside[n]) == kind for n, kind in values.items()) and not names_values(beside, values):
            return True  # one's header is level with the other's figures
    if their_values.get(0) == "figure":
        return our_top == their_top  # it has no labels of its own
    share_a_name = bool(set(filter(None, our_top)) & set(their_top))
    have_titles = any(map(any, left[: ours[0]])) and any(map(any, right[: theirs[0]]))
    return share_a_name or (are_headed and (have_titles or ours != theirs))


def _stacked(rows: list[Row]) -> Iterator[list[Row]]:
    start = 0
    table: list[Row] = []  # the rows since `start` that are neither empty nor a line of text
    last = -1  # where the last of them is
    for n, row in enumerate(rows):
        if filled(row) < 2 and not (table and any(row[1:]) and kind_of("".join(row)) == "figure"):
            continue
        between = rows[last + 1 : n]
        if len(table) > 1 and _opens_a_table(rows, n, table, between):
            # Its titles are the lines after the first gap. A line before that is the last table's.
            gap = next((k for k, line in enumerate(between) if not any(line)), 0)
            yield rows[start : last + 1 + gap]
            start, table = last + 1 + gap, []
        table.append(row)
        last = n
    yield rows[start:]


def _opens_a_table(rows: list[Row], at: int, table: list[Row], between: list[Row]) -> bool:
    row, opening = rows[at], table[:MOST_TIERS]
    if not between and (row in opening or not any(a and a == b for a, b in zip(row, table[0], strict=True))):
        return False  # a header that only comes again, as on each printed page, or any other row
    if row == table[0]:
        return True
    if "figure" in map(kind_of, row) and (not between or has_figures(row)):
        return False
    above = table[max(1, len(table) - _SAMPLE) :]
    below = [line for line in rows[at + 1 : at + _SAMPLE] if filled(line) > 1][:MOST_TIERS]
    if not below or not (values := value_columns(above)):
        return bool(between) and names_values(row, value_columns(below))
    if "figure" not in map(kind_of, above[-1]) and len(table) <= MOST_TIERS and not between:
        return False  # still in the header
    is_known = row[0] and any(line[0] == row[0] for line in above)
    if row not in opening and (is_known or (has_stand_ins(row, values) and not any(map(any, between)))):
        return False  # a row like those above, with a word for its figure
    own = value_columns(below)
    return names_values(row, own or values) and (bool(own) or all(row[n] for n in values))
