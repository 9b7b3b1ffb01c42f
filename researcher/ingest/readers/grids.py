"""Rows of cells as people lay them out: titles above the header, blank rows, notes below."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from researcher.core.document import Paragraph, Table
from researcher.ingest import limits
from researcher.ingest.structure.tree import Block, Verbatim, tidy

Row = tuple[str, ...]
_CLAUSE_NUMBER = re.compile(r"\d{1,2}\.[\d.]*|\(\w{1,3}\)|[•·]")


def make_table(rows: Iterable[Sequence[str]], page: int | None = None) -> list[Block]:
    """A table in a document, whose first row is its header. One column is only a frame around text."""
    kept = _trimmed(rows)
    if not kept or len(kept[0]) == 1:
        return [Paragraph(row[0], page) for row in kept]
    if len(kept[0]) == 2 and sum(map(_is_clause, kept)) > len(kept) / 2:
        return [Paragraph(" ".join(row).strip(), page) for row in kept]
    # Two columns are usually labels and values, with no header.
    if len(kept) == 1 or (len(kept[0]) == 2 and (kept[0][0].endswith(":") or len(kept[0][1]) > 40)):
        return [Table((), tuple(kept), page)]
    return [Table(kept[0], tuple(kept[1:]), page)]


def captioned(blocks: Iterable[Block], caption: str) -> list[Block]:
    return [replace(b, caption=tidy(caption)) if isinstance(b, Table) else b for b in blocks]


def _is_clause(row: Row) -> bool:
    """Contracts are often set in a table, with the numbers in a column of their own."""
    return bool(_CLAUSE_NUMBER.fullmatch(row[0])) and row[1][:1].isalpha()


def sheet_blocks(rows: Iterable[Sequence[str]]) -> list[Block]:
    """A sheet's header is its first row that is about as full as the rows under it."""
    kept = _trimmed(rows)
    if not kept:
        return []
    filled = [sum(map(bool, row)) for row in kept]
    usual = max(Counter(filled).items(), key=lambda item: (item[0] > 1, item[0] * item[1]))[0]
    start = next(n for n, count in enumerate(filled) if count >= max(min(usual, 2), 0.6 * usual))
    above: list[Block] = [Verbatim(" ".join(row)) for row in kept[:start]]
    header, *body = _trimmed(kept[start:])
    return [*above, Table(header, tuple(body))]


def _trimmed(rows: Iterable[Sequence[str]]) -> list[Row]:
    """Without empty rows and columns, and all of one width."""
    kept = [row for row in ([tidy(cell) for cell in row] for row in rows) if any(row)]
    used = sorted({n for row in kept for n, cell in enumerate(row) if cell})
    limits.check(len(kept) * len(used), limits.CELLS, "cells")
    return [tuple(row[n] if n < len(row) else "" for n in used) for row in kept]


def flattened(blocks: Iterable[Block]) -> str:
    """Blocks on one line, as a cell or a footnote has to hold them."""
    parts = (
        "; ".join(", ".join(filter(None, row)) for row in (block.header, *block.rows) if row)
        if isinstance(block, Table)
        else block.text
        for block in blocks
    )
    return tidy(" ".join(parts))
