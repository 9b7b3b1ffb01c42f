"""Words' boxes as fractions of the displayed page, packed a page at a time as `core.positions` defines."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pypdfium2 import PdfPage

from researcher.core.positions import EDGE_BITS, LONGEST_WORD, STEPS

Boxes = NDArray[np.float32]  # rows of left, top, right, bottom

UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]")  # scripts in which each character counts as a word
_WORD = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^ ])+")
_SHIFTS = np.arange(16, 64, EDGE_BITS, dtype=np.uint64)


def displayed(boxes: Boxes, page: PdfPage) -> Boxes:
    """From the page's own space, in which `y` grows upward."""
    left, bottom, right, top = page.get_bbox()
    width, height = max(right - left, 1e-3), max(top - bottom, 1e-3)
    origin, size = np.array([[left, top] * 2, [width, -height] * 2], np.float32)
    return turned((boxes - origin) / size, page.get_rotation() // 90)


def turned(fractions: Boxes, turns: int) -> Boxes:
    """After so many quarter turns of the page, clockwise."""
    for _ in range(turns):
        left, top, right, bottom = fractions.T
        fractions = np.stack([1 - bottom, left, 1 - top, right], axis=1)
    return fractions


def packed(fractions: Boxes, lengths: ArrayLike, spaced: ArrayLike) -> bytes:
    edges = (np.fmin(np.fmax(fractions, 0), 1) * STEPS + 0.5).astype(np.uint64) << _SHIFTS
    sizes = (np.minimum(lengths, LONGEST_WORD) * 2 + np.asarray(spaced)).astype(np.uint64)
    words: NDArray[np.uint64] = sizes | edges[:, 0] | edges[:, 1] | edges[:, 2] | edges[:, 3]
    return words.astype("<u8").tobytes()


def word_spans(text: str) -> list[tuple[int, int]]:
    return [word.span() for word in _WORD.finditer(text)]


def packed_spans(fractions: Boxes, spans: Sequence[tuple[int, int]]) -> bytes:
    """For the words of a text that has single spaces."""
    starts, ends = np.array(spans).T
    return packed(fractions, ends - starts, starts != np.roll(ends, 1))
