"""Which rows of a table are headers, and which columns each of their cells stands over."""

from collections.abc import Sequence

from researcher.language.dates import years_in
from researcher.tables.amounts import is_figure
from researcher.tables.units import units_in

Cells = tuple[str, ...]
_MOST_LINES = 6


def header_length(rows: Sequence[Cells], *, declared: bool) -> int:
    """How many of the first rows name the columns. A file declares one at most, and may be wrong in that."""
    length = 0
    for n, row in enumerate(rows[:_MOST_LINES]):
        values = [cell for cell in row[1:] if cell]
        if not values:
            continue  # a title, or else the first sub-heading
        is_first = declared and not n and (not row[0] or not all(map(_is_bare_figure, values)))
        is_spanned = not length or not all(rows[length - 1][1:])
        is_named = not row[0] or is_spanned or all(map(_is_unit, values)) or _gives_years(values, rows[:n])
        if not is_first and (
            any(map(_is_bare_figure, values)) or not is_named or _is_plain(row, rows[n + 1 :])
        ):
            break
        length = n + 1
    return length if length < len(rows) else min(length, int(declared))


def _is_plain(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether it is like the rows under it: in no column does a name or a period stand over figures."""
    columns = zip(row[1:], list(zip(*below[:_MOST_LINES], strict=True))[1:], strict=False)
    over_figures = [cell for cell, rest in columns if cell and any(map(is_figure, rest))]
    return bool(row[0]) and all(map(is_figure, over_figures))


def is_a_new_header(row: Cells, above: Cells, *, is_by_period: bool) -> bool:
    """Half-way down a table: periods under figures. Beside a label, 2010 may as well be a figure."""
    pairs = [(cell, over) for cell, over in zip(row[1:], above[1:], strict=True) if cell]
    if not pairs or any(is_figure(cell) for cell, _ in pairs) or not any(map(is_figure, above[1:])):
        return False
    is_dated = all(years_in(cell) for cell, _ in pairs) and all(is_figure(x) or not x for _, x in pairs)
    is_bare = all(cell.isdecimal() for cell, _ in pairs)
    fills = len(pairs) == len(row) - 1 > 1 or (len(pairs) == 1 < len(row) - 1 and not is_bare)
    return is_dated and (
        not row[0] or (fills and is_by_period and (not is_bare or _are_consecutive(row[1:])))
    )


def _gives_years(values: Sequence[str], above: Sequence[Cells]) -> bool:
    return not any(years_in(cell) for row in above for cell in row[1:]) and _are_consecutive(values)


def _are_consecutive(cells: Sequence[str]) -> bool:
    years = {year for cell in cells for year in years_in(cell)}
    return len(years) > 1 and max(years) - min(years) < len(years)


def columns_under(lines: Sequence[Cells]) -> list[tuple[str, ...]]:
    """For each column, the header cells above it. A merged cell that was saved in one place is spread."""
    spread = [_spread(line, lines[n + 1 :]) for n, line in enumerate(lines)]
    return [tuple(dict.fromkeys(filter(None, column))) for column in zip(*spread, strict=True)]


def _spread(line: Cells, below: Sequence[Cells]) -> Cells:
    named = [n for n in range(1, len(line)) if any(row[n] for row in below)]
    filled = [n for n in named if line[n]]
    if sum(map(bool, line[1:])) == 1 and (not filled or not below):
        only = next(filter(None, line[1:]))
        return (line[0], *[only] * (len(line) - 1)) if _is_unit(only) else line
    if not filled:
        return line
    width = len(named) // len(filled)
    even = {n: filled[min(at // width, len(filled) - 1)] for at, n in enumerate(named)}
    if not len(named) % len(filled) and all(even[n] == n for n in filled):
        owner = even
    elif filled[0] == named[0]:
        owner = {n: max(x for x in filled if x <= n) for n in named}
    else:
        owner = {n: min(filled, key=lambda x: abs(x - n)) for n in named}
    return tuple(line[owner.get(n, n)] for n in range(len(line)))


def _is_unit(cell: str) -> bool:
    units = units_in(cell)
    return not is_figure(cell) and bool(units.scale or cell in (units.currency, "%"))


def _is_bare_figure(cell: str) -> bool:
    return is_figure(cell) and not any(map(str.isalpha, cell))
