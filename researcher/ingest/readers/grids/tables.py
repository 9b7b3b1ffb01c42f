"""Rows of cells, as a reader finds them, made into a table with one header."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from researcher.core.document import Paragraph, Table
from researcher.ingest import limits
from researcher.ingest.readers.grids.header_rows import (
    Row,
    filled,
    folded,
    header_depth,
    names_values,
    value_columns,
)
from researcher.ingest.readers.grids.merges import Covered, is_spanned_across
from researcher.ingest.readers.grids.split_figures import rejoined
from researcher.ingest.structure.tree import Block, Verbatim, tidy
from researcher.language.cell_kinds import kind_of
from researcher.language.dates import YEAR

_CLAUSE_NUMBER = re.compile(r"\d{1,2}\.[\d.]*|\(\w{1,3}\)|[•·]")


def make_table(rows: Iterable[Sequence[str]], page: int | None = None, heading_rows: int = 0) -> list[Block]:
    """A table in a document. `heading_rows` is how many the file marks. One column is only a frame."""
    lines = [tidied(row) for row in rows]
    kept = trimmed(lines)
    kept = trimmed(rejoined(kept)) if kept else kept
    if not kept or len(kept[0]) == 1:
        return [Paragraph(row[0], page) for row in kept]
    if len(kept[0]) == 2 and sum(map(_is_clause, kept)) > len(kept) / 2:
        return [Paragraph(" ".join(row).strip(), page) for row in kept]
    marked = sum(map(any, lines[:heading_rows]))
    marked *= marked < len(kept)  # some files mark every row
    # Two columns are usually labels and values, with no header.
    is_form = len(kept[0]) == 2 and (kept[0][0].endswith(":") or len(kept[0][1]) > 40)
    if len(kept) == 1 or (is_form and marked < 2):
        return [Table((), body_of(kept), page)]
    if _has_title(kept, marked):
        title = kept[0][0]
        return [Verbatim(title, page), replace(_table(kept[1:], marked - 1, page), caption=title)]
    return [_table(kept, marked, page)]


def _table(rows: list[Row], marked: int, page: int | None) -> Table:
    depth = max(marked, header_depth(rows))
    return Table(folded(rows[:depth]), body_of(rows[depth:]), page)


def _has_title(rows: list[Row], marked: int) -> bool:
    """One cell across the top, with the header under it."""
    if len(rows) < 3 or not all(map(is_spanned_across, rows[0][1:])) or filled(rows[1]) < 2:
        return False
    return marked > 1 or names_values(rows[1], value_columns(rows[2:20]))


def body_of(rows: Sequence[Row]) -> tuple[Row, ...]:
    """A label that is merged downward is said in each row. A figure is said once, or it would count twice."""
    merged = {n for row in rows for n, cell in enumerate(row) if type(cell) is Covered}
    if not merged:
        return tuple(rows)
    years = {n for n in merged if all(YEAR.fullmatch(row[n]) for row in rows if kind_of(row[n]) == "figure")}

    def shown(row: Row, n: int) -> str:
        if not isinstance(cell := row[n], Covered):
            return cell
        is_label = kind_of(cell.text) != "figure" or (n in years and "figure" in map(kind_of, row[n:]))
        return cell.text if is_label and not cell.is_beside else ""

    return tuple(tuple(shown(row, n) for n in range(len(row))) for row in rows)


def captioned(blocks: Iterable[Block], caption: str) -> list[Block]:
    """For the tables that have no title of their own."""
    return [replace(b, caption=b.caption or tidy(caption)) if isinstance(b, Table) else b for b in blocks]


def _is_clause(row: Row) -> bool:
    """Contracts are often set in a table, with the numbers in a column of their own."""
    return bool(_CLAUSE_NUMBER.fullmatch(row[0])) and row[1][:1].isalpha()


def tidied(row: Sequence[str]) -> Row:
    return tuple([cell and tidy(cell) for cell in row])


def trimmed(rows: Iterable[Row], *, keep_gaps: bool = False) -> list[Row]:
    """Without empty rows and columns, and all of one width. `keep_gaps` keeps the first of each run."""
    lines = list(rows)
    kept = [row for n, row in enumerate(lines) if any(row) or (keep_gaps and n and any(lines[n - 1]))]
    used = {n for row in kept for n, cell in enumerate(row) if cell}
    limits.check(sum(map(any, kept)) * len(used), limits.CELLS, "cells")
    columns = sorted(used | {n + 1 for n in sorted(used)[:-1] if keep_gaps})
    if all(len(row) == len(columns) for row in kept) and columns == list(range(len(columns))):
        return kept
    return [tuple([row[n] if n < len(row) else "" for n in columns]) for row in kept]


def flattened(blocks: Iterable[Block]) -> str:
    """Blocks on one line, as a cell or a footnote has to hold them."""
    parts = (
        "; ".join(", ".join(filter(None, row)) for row in (block.header, *block.rows) if row)
        if isinstance(block, Table)
        else block.text
        for block in blocks
    )
    return tidy(" ".join(parts))
