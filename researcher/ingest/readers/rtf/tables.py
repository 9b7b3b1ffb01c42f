"""The layout of a rich text table. striprtf gives only a row's text, so the layout travels in that."""

import re
from bisect import bisect_left
from itertools import takewhile

from researcher.ingest.readers.grids.merges import spanned, under, widened
from researcher.ingest.readers.grids.tables import make_table
from researcher.ingest.structure.tree import Block

_WORD = re.compile(r"\\(trhdr|trleft|clvmrg|clmrg|cellx)(?![a-z])(-?\d{1,9})?")
_CELL_END = re.compile(r"\\cell(?![a-z])")
_LAYOUT = re.compile("\ue000([^\ue000\ue001]*)\ue001")  # characters for private use
_NEAR = 60  # twips; edges this close are one


def with_layout(row: str) -> str:
    """Of the source of one row."""
    layout = " ".join(f"{word}:{number or 0}" for word, number in _WORD.findall(row.rpartition("\\trowd")[2]))
    return _CELL_END.sub(lambda end: f"{{\ue000{layout}\ue001}}{end[0]}", row, count=1) if layout else row


def without_layout(text: str) -> str:
    return _LAYOUT.sub("", text)


def table_blocks(lines: list[str]) -> list[Block]:
    rows = [without_layout(line).split("|")[:-1] for line in lines]
    layouts = [re.findall(r"(\w+):(-?\d+)", "".join(_LAYOUT.findall(line))) for line in lines]
    rights = [[int(number) for word, number in layout if word == "cellx"] for layout in layouts]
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


def _line(row: list[str], layout: list[tuple[str, str]], edges: list[int], above: list[str]) -> list[str]:
    line = [""] * bisect_left(edges, int(dict(layout).get("trleft", 0)) + _NEAR)
    cells, merged = iter(row), ""
    for word, number in layout:
        if word == "cellx":
            own = widened(next(cells), bisect_left(edges, int(number) + 1) - len(line))
            if merged == "clvmrg" and not own[0]:
                over = above[len(line) : len(line) + len(own)]
                own[: len(over)] = map(under, over)
            elif merged == "clmrg" and line and not own[0]:
                own = widened(spanned(line[-1]), len(own) + 1)[1:]
            line += own
        merged = word
    return line
