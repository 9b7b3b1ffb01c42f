"""Which rows of a table are its header, and the one name that they give each column."""

from collections.abc import Sequence
from itertools import pairwise

from researcher.ingest.readers.grids.merges import Covered, is_spanned_across, spanned
from researcher.language.cell_kinds import VALUES, kind_of
from researcher.language.currencies import is_currency
from researcher.language.dates import YEAR

Row = tuple[str, ...]
MOST_TIERS = 5


def filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def has_figures(row: Row) -> bool:
    """Years that follow one another name columns, and are no figures."""
    figures = [cell for cell in row if kind_of(cell) == "figure"]
    if not all(map(YEAR.fullmatch, figures)):
        return True
    years = sorted(set(map(int, figures)))
    return len(figures) == 1 or any(later - earlier > 1 for earlier, later in pairwise(years))


def value_columns(rows: Sequence[Row]) -> dict[int, str]:
    """Those that hold mostly figures or mostly dates, each with which."""
    found: dict[int, str] = {}
    for n, column in enumerate(zip(*rows, strict=True)):
        kinds: list[str] = [kind for kind in map(kind_of, column) if kind != "blank"]
        for kind in VALUES:
            if kinds and 2 * kinds.count(kind) >= len(kinds):
                found[n] = kind
    return found


def names_values(row: Row, columns: dict[int, str]) -> bool:
    """Whether it has words where the other rows have figures or dates."""
    kinds = [(kind_of(row[n]), usual) for n, usual in columns.items()]
    if ("date", "date") in kinds or (("figure", "figure") in kinds and has_figures(row)):
        return False
    return any(kind != "blank" for kind, _ in kinds)


def has_stand_ins(row: Row, columns: dict[int, str]) -> bool:
    """Whether its words for figures are set unlike its label, as "TBC" and "?" are."""
    words = [row[n] for n in columns if row[n]]
    are_terse = all(kind_of(w) == "words" and w == w.upper() and not is_currency(w) for w in words)
    return bool(words) and are_terse and row[0] != row[0].upper()


def belong_together(upper: Row, lower: Row) -> bool:
    """Whether a row above the header is a part of it, and not a title."""
    if not any(upper[1:]):
        return False
    if len(upper) > 2 and lower[-1] and not any(map(spanned, upper[1:-1])):
        return False  # a period, set flush right, is the whole table's
    names = [cell for cell in lower if cell]
    return (
        any(map(is_spanned_across, upper[2:]))
        or any(above and not below for above, below in zip(upper, lower, strict=True))
        or len(set(names)) < len(names)
        or (not upper[0] and filled(upper) > 1)
    )


def header_depth(rows: Sequence[Row]) -> int:
    """Of a table in a document, which begins with its header and doesn't say where that ends."""
    for depth in range(1, min(len(rows) - 1, MOST_TIERS + 1)):
        upper, row = rows[depth - 1], rows[depth]
        if has_figures(row) or not any(row[1:]):
            return depth
        splits_a_span = any(is_spanned_across(a) and b for a, b in zip(upper, row, strict=True))
        is_over_values = names_values(row, value_columns(rows[depth + 1 : depth + 20]))
        # Among words alone, only a corner that is empty or merged tells a header from a first row.
        if not (
            (splits_a_span and (is_over_values or not row[0] or not upper[0]))
            or (is_over_values and not (upper[0] and row[0]) and belong_together(upper, row))
        ):
            return depth
    return max(1, min(len(rows) - 1, MOST_TIERS))


def folded(tiers: Sequence[Row]) -> Row:
    """Each column has the text of every header cell above it."""
    if len(tiers) == 1 and filled(tiers[0]) == 1:  # a heading across the table names no column
        return tuple(cell or "" for cell in tiers[0])
    lines = [*(_spread(upper, lower) for upper, lower in pairwise(tiers)), list(map(_own, tiers[-1]))]
    return tuple(" ".join(filter(None, column)) for column in zip(*lines, strict=True))


def _own(cell: str) -> str:
    return "" if isinstance(cell, Covered) and cell.is_below else spanned(cell)


def _spread(upper: Row, lower: Row) -> list[str]:
    """A CSV file has no merged cells, so a name stands over the first of its columns alone."""
    line = list(map(_own, upper))
    if not any(isinstance(cell, Covered) for cell in upper):
        for n in range(2, len(line)):
            if not line[n] and lower[n] and lower[n - 1]:
                line[n] = line[n - 1]
    return line
