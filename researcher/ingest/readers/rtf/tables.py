"""A rich text table. Its columns are known only from where each row's cells end."""

from bisect import bisect_left
from itertools import takewhile

from researcher.ingest.readers.grids.merges import spanned, under, widened
from researcher.ingest.readers.grids.tables import make_table
from researcher.ingest.structure.tree import Block

LAYOUT_WORDS = ("trhdr", "trleft", "clvmrg", "clmrg", "cellx")
Layout = list[tuple[str, int]]  # those words of one row, with their numbers
_NEAR = 60  # twips; edges this close are one


def table_blocks(rows: list[list[str]], layouts: list[Layout]) -> list[Block]:
    rights = [[number for word, number in layout if word == "cellx"] for layout in layouts]
    if any(len(row) != len(own) for row, own in zip(rows, rights, strict=True)):
        return make_table(rows)
    edges: list[int] = []
    for right in sorted({right for own in rights for right in own}):
        edges += [right] * (not edges or right - edges[-1] > _NEAR)
    grid: list[list[str]] = []
    for row, layout in zip(rows, layouts, strict=True):
        grid.append(_line(row, layout, edges, grid[-1] if grid else []))
    repeated = takewhile(lambda layout: "trhdr" in dict(layout), layouts)
    return make_table(grid, heading_rows=len(list(repeated)))


def _line(row: list[str], layout: Layout, edges: list[int], above: list[str]) -> list[str]:
    line = [""] * bisect_left(edges, dict(layout).get("trleft", 0) + _NEAR)
    cells, merged = iter(row), ""
    for word, number in layout:
        if word == "cellx":
            own = widened(next(cells), bisect_left(edges, number + 1) - len(line))
            if merged == "clvmrg" and not own[0]:
                over = above[len(line) : len(line) + len(own)]
                own[: len(over)] = map(under, over)
            elif merged == "clmrg" and line and not own[0]:
                own = widened(spanned(line[-1]), len(own) + 1)[1:]
            line += own
        merged = word
    return line
