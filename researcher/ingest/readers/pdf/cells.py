"""A stretch of text on one line: joining two, and taking one apart."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from researcher.core.positions import EDGE_BITS, STEPS, pack_words, unpack_words, unspaced, words_within

_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")


class Cell(NamedTuple):
    text: str
    left: float
    right: float
    words: bytes  # those of `text`, as `core.positions` packs them

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Placed(NamedTuple):
    """A word's offsets in its cell's text, and its edges."""

    start: int
    end: int
    left: float
    right: float


def joined(one: Cell, other: Cell, joint: str) -> Cell:
    words = one.words + (other.words if joint else unspaced(other.words))
    return Cell(one.text + joint + other.text, one.left, max(one.right, other.right), words)


def part(cell: Cell, start: int, end: int, left: float, right: float) -> Cell:
    return Cell(cell.text[start:end], left, right, pack_words(words_within(cell.words, start, end)))


def placed_words(cell: Cell) -> list[Placed]:
    """Few cells are ever cut, so this is worked back from the boxes, which may be turned any way."""
    whole = [Placed(0, len(cell.text), cell.left, cell.right)]
    words = list(unpack_words(cell.words))
    if len(words) < 2 or _RIGHT_TO_LEFT.search(cell.text):
        return whole
    numbers = [int.from_bytes(edges, "little") for _, _, edges in words]
    boxes = [[bits >> EDGE_BITS * n & STEPS for n in range(4)] for bits in numbers]
    moves = [boxes[-1][n] + boxes[-1][n + 2] - boxes[0][n] - boxes[0][n + 2] for n in (0, 1)]
    axis = int(abs(moves[1]) > abs(moves[0]))
    near, far = (axis, axis + 2) if moves[axis] > 0 else (axis + 2, axis)
    origin, length = boxes[0][near], boxes[-1][far] - boxes[0][near]
    if not moves[axis] or not length:  # a form's words all have the box of their field
        return whole
    scale = (cell.right - cell.left) / length
    return [
        Placed(start, end, cell.left + (box[near] - origin) * scale, cell.left + (box[far] - origin) * scale)
        for (start, end, _), box in zip(words, boxes, strict=True)
    ]


def cut(cell: Cell, words: Sequence[Placed], before: Sequence[int]) -> list[Cell]:
    """In pieces, with a new one starting at each of the words that `before` numbers."""
    if not before:
        return [cell]
    runs = [(words[n], words[end - 1]) for n, end in zip([0, *before], [*before, len(words)], strict=True)]
    return [part(cell, first.start, last.end, first.left, last.right) for first, last in runs]
