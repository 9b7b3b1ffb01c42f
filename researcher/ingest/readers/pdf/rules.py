"""The level and upright lines that are drawn on a page, in the same space as its lines of text."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from researcher.ingest.readers.pdf.drawing import SAME, THICKEST, Edges
from researcher.ingest.readers.pdf.word_boxes import Boxes

_TOUCHING = 1.0  # in points
_DOUBLE = 4.0  # the room inside a double rule, at which the upright ones break off


class Rule(NamedTuple):
    at: float  # the `y` of a level rule, the `x` of an upright one
    start: float
    end: float


class Rules(NamedTuple):
    """Each kind in the order of `at`."""

    level: Sequence[Rule] = ()
    upright: Sequence[Rule] = ()

    def between(self, top: float, bottom: float) -> Sequence[Rule]:
        return self.level[bisect_left(self.level, (top,)) : bisect_left(self.level, (bottom,))]


def upright_boxes(drawn: Sequence[Edges], upright: Callable[[Boxes], Boxes]) -> Boxes:
    return upright(np.array(drawn, np.float32)[:, (0, 3, 2, 1)])


def rules_of(strokes: Sequence[Edges], upright: Callable[[Boxes], Boxes]) -> Rules:
    if not strokes:
        return Rules()
    level, standing = [], []
    for left, top, right, bottom in upright_boxes(strokes, upright).tolist():
        if right - left >= bottom - top:
            level.append(((top + bottom) / 2, left, right))
        elif bottom - top > THICKEST:
            standing.append(((left + right) / 2, top, bottom))
    return Rules(_joined(level, _TOUCHING), _joined(standing, _DOUBLE))


def _joined(pieces: Iterable[tuple[float, float, float]], gap: float) -> list[Rule]:
    """A rule is mostly drawn a cell at a time."""
    snapped, last = [], -float("inf")
    for at, start, end in sorted(pieces):
        last = last if at - last <= SAME else at
        snapped.append((last, start, end))
    rules: list[list[float]] = []
    for at, start, end in sorted(snapped):
        if rules and rules[-1][0] == at and start <= rules[-1][2] + gap:
            rules[-1][2] = max(end, rules[-1][2])
        else:
            rules.append([at, start, end])
    return [Rule(*rule) for rule in rules if rule[2] - rule[1] > THICKEST]
