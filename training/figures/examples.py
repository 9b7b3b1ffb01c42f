"""A labelled question on one table or passage, and the means to find its cells by their text."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from researcher.tables.grid import Grid
from researcher.tables.prose import Prose

FOLDER = Path(__file__).parent
At = tuple[int, int]  # a row and a column
UNANSWERED = "none|missing"  # where it isn't known which


@dataclass(frozen=True, slots=True)
class Example:
    question: str
    source: Grid | Prose
    place: str
    operation: str
    first: tuple[At, ...] = ()
    second: tuple[At, ...] = ()
    averaged: bool = False
    lacking: str = ""

    @property
    def kind(self) -> str:
        return {"none": "other", "cell": "stated", "missing": ""}.get(self.operation, "computed")


def is_held_out(name: str) -> bool:
    """A fifth is kept from the encoders, so that the confidence is fitted on scores like a new user's."""
    return zlib.crc32(name.encode()) % 5 == 0


def blocks(folder: str, opening: str = "=== ") -> Iterator[tuple[str, list[str]]]:
    """Each block's heading and lines."""
    for file in sorted((FOLDER / folder).glob("*.txt")):
        yield from blocks_in(file.read_text("utf-8"), opening)


def blocks_in(text: str, opening: str = "=== ") -> Iterator[tuple[str, list[str]]]:
    for block in f"\n{text}".split(f"\n{opening}")[1:]:
        heading, *lines = filter(None, map(str.strip, block.split("\n")))
        yield heading, lines


def cells_of(line: str) -> tuple[str, ...]:
    return tuple(cell.strip() for cell in line.strip()[1:-1].split("|"))


def written(source: Grid | Prose) -> dict[At, str]:
    if isinstance(source, Prose):
        return {(n, 0): source.text[each.start : each.end] for n, each in enumerate(source.figures)}
    return {(n, k): text for n, row in enumerate(source.rows) for k, text in row.cells.items()}


def is_a_rectangle(source: Grid | Prose, cells: tuple[At, ...]) -> bool:
    """Whether marking its rows and its columns would give just these cells."""
    rows, columns = ({at[n] for at in cells} for n in (0, 1))
    return {at for at in written(source) if at[0] in rows and at[1] in columns} == set(cells)
