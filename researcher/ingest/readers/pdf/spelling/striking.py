"""Text with a line through it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from pypdfium2 import PdfPage

from researcher.ingest.readers.pdf.characters import Characters, Edits, Words
from researcher.ingest.readers.pdf.drawing import Edges
from researcher.ingest.readers.pdf.rules import Rule, rules_of, upright_boxes
from researcher.ingest.readers.pdf.word_boxes import displayed

_LOWEST, _HIGHEST = 0.14, 0.55  # above the baseline, in sizes of the type
_OVERSHOOT = 0.9  # a line may go on through a space at either end
_COVERED, _UNBROKEN, _INKED = 0.4, 0.92, 0.1  # shares of a line
_SCALE, _PIXELS, _CONTRAST = 3, 3000, 20

Crossed = list[tuple[int, float, float]]  # the position and the edges of each character under a line


def struck(characters: Characters, words: Words, strokes: Sequence[Edges], marked: Sequence[Edges]) -> Edits:
    """`marked` is what annotations strike out. A drawn line must fit the text, as a table's rule does not."""
    edits: Edits = {}
    if marked:
        areas = upright_boxes(marked, characters.upright).tolist()
        lines = sorted(Rule((top + bottom) / 2, left, right) for left, top, right, bottom in areas)
        for _, crossed in _crossings(characters, words, lines):
            edits.update((position, "") for position, _, _ in crossed)
    if strokes:
        boxes = upright_boxes(strokes, characters.upright)
        level = boxes[boxes[:, 2] - boxes[:, 0] > boxes[:, 3] - boxes[:, 1]]
        if _met(words, np.sort((level[:, 1] + level[:, 3]) / 2).tolist()):
            crossings = _crossings(characters, words, rules_of(strokes, characters.upright).level)
            fitting = [(line, crossed) for line, crossed in crossings if _fits(characters, line, crossed)]
            image = _photograph(characters.page) if fitting else None
            for line, crossed in fitting:
                if _shows(characters, image, line.at, crossed):
                    edits.update((position, "") for position, _, _ in crossed)
    return edits


def _photograph(page: PdfPage) -> Any:
    scale = min(_SCALE, _PIXELS / max(page.get_size()))
    image = page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False).to_numpy()
    return image.reshape(image.shape[:2])


def _shows(characters: Characters, image: Any, at: float, crossed: Crossed) -> bool:
    """The line or the letters may have been painted over. A line that shows has no gap between letters."""
    start, end = min(left for _, left, _ in crossed) + 0.5, max(right for _, _, right in crossed) - 0.5
    bands = [(start, at + above, end, at + below) for above, below in ((-0.7, 0.7), (1, 1.6), (-9, 9))]
    fractions = displayed(characters.as_drawn(np.array(bands, np.float32)), characters.page).clip(0, 1)
    pixels = (fractions * np.tile(image.shape[::-1], 2)).astype(np.intp)
    along, under, around = (image[top : bottom + 1, left : right + 1] for left, top, right, bottom in pixels)
    if not (along.size and under.size):
        return False
    paper, across = (
        np.bincount(around.ravel()).argmax(),
        (characters.turns + characters.page.get_rotation() // 90) % 2,
    )
    line, letters = ((np.abs(band - paper) > _CONTRAST).any(axis=across).mean() for band in (along, under))
    return bool(line > _UNBROKEN and letters > _INKED)


def _met(words: Words, heights: Sequence[float]) -> list[int]:
    """The words that have one of these heights, which are in order, near their middle."""
    top, height = words.first[:, 1], words.first[:, 3] - words.first[:, 1]
    met = np.searchsorted(heights, top + 0.25 * height) < np.searchsorted(heights, top + 0.75 * height)
    return [*np.flatnonzero(met).tolist()]


def _crossings(characters: Characters, words: Words, lines: Sequence[Rule]) -> Iterator[tuple[Rule, Crossed]]:
    """Each line, with the characters whose middle it crosses."""
    crossings: dict[Rule, Crossed] = defaultdict(list)
    for word in _met(words, [line.at for line in lines]):
        (start, top, _, bottom), end = words.first[word].tolist(), float(words.last[word, 2])
        margin = (bottom - top) / 4
        level = lines[bisect_left(lines, (top + margin,)) : bisect_left(lines, (bottom - margin,))]
        for line in level:
            if line.start < max(start, end) + margin and min(start, end) - margin < line.end:
                positions = words.positions(word)
                for n, (left, _, right, _) in zip(
                    positions, characters.placed(positions).tolist(), strict=True
                ):
                    if line.start < (left + right) / 2 < line.end:
                        crossings[line].append((n, left, right))
    yield from crossings.items()


def _fits(characters: Characters, line: Rule, crossed: Crossed) -> bool:
    positions, lefts, rights = zip(*crossed, strict=True)
    middle = positions[len(positions) // 2]
    turns, size = characters.type(middle)
    return (
        turns == characters.turns
        and _LOWEST * size < characters.baseline(middle) - line.at < _HIGHEST * size
        and max(min(lefts) - line.start, line.end - max(rights)) < _OVERSHOOT * size
        and sum(rights) - sum(lefts) > _COVERED * (line.end - line.start)
        and any(characters.text[n].isalnum() for n in positions)
    )
