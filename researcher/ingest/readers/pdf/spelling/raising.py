"""Raised and lowered figures: a power, a footnote's mark, the 2 of H₂O."""

import re
from collections import deque
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from researcher.ingest.readers.formatting import lowered, raised
from researcher.ingest.readers.pdf.characters import Characters, Edits, Words
from researcher.ingest.readers.pdf.word_boxes import Boxes

# In sizes of the type beside it.
_RISE, _DROP, _SMALLER, _SMALLEST = 0.18, 0.06, 0.9, 0.4
_CLOSE, _NEAR, _FAR = 0.15, 0.7, 3
_MARK = re.compile(r"\(?\d\d?\)?")
_FIGURE = re.compile(r"\d{3}")
_LONGEST = 40  # characters in a word that is worth measuring
_MOST_STRAYS = 200


class _Run(NamedTuple):
    """Characters of one size on one baseline."""

    positions: list[int]
    size: float
    baseline: float
    left: float
    right: float


def in_place(characters: Characters, words: Words) -> NDArray[np.intp] | None:
    """The words in a better order, if marks were drawn after the text that they belong in, as browsers do."""
    first, last = words.first, words.last
    heights = first[:, 3] - first[:, 1]
    opening = characters.codes[words.firsts]
    small = (heights < 0.85 * heights.mean()) & ((opening - 0x30 < 10) | (opening == ord("(")))
    if not small.any():
        return None
    jumps = np.append(True, np.abs(first[1:, 0] - last[:-1, 2]) > heights[1:])
    jumps[1:] |= np.abs(first[1:, 3] - last[:-1, 3]) > heights[1:]
    strays = np.flatnonzero(jumps & small)[:_MOST_STRAYS]
    places = np.arange(len(heights), dtype=np.float32)
    for n in strays.tolist():
        end = n + 1
        while end < len(heights) and not jumps[end] and abs(first[end, 3] - first[n, 3]) < 0.2:  # "(a), (b)"
            end += 1
        lift = (last[:, 3] - first[n, 3]) / heights.clip(0.1)
        beside = (heights * _SMALLER > heights[n]) & (lift > 0.1) & (lift < 0.7)
        after = np.flatnonzero(beside & (np.abs(first[n, 0] - last[:, 2]) < 0.5 * heights[n]))
        before = np.flatnonzero(beside & (np.abs(first[:, 0] - last[end - 1, 2]) < heights[n]))
        if end - n < 5 and (len(after) or len(before)):
            places[n:end] = after[0] + 0.25 if len(after) else before[0] - 0.25
    return np.argsort(places, kind="stable") if (places % 1).any() else None


def shifts(characters: Characters, words: Words) -> Edits:
    edits: Edits = {}
    waiting, done = deque(_uneven(characters, words)), -1
    while waiting:
        if (word := waiting.popleft()) <= done or len(words.positions(word)) > _LONGEST:
            continue
        done = word
        before = _runs(characters, [int(words.lasts[word - 1])] if word else [])
        after = _runs(characters, words.firsts[word + 1 : word + 2].tolist())
        own = _runs(characters, list(words.positions(word)))
        runs = [next(iter(before), None), *own, next(iter(after), None)]
        for previous, run, following in zip(runs, runs[1:], runs[2:], strict=False):
            assert run is not None
            text = "".join([characters.text[n] for n in run.positions])
            if (written := _written(text, run, previous, following, edits)) != text:
                edits.update(zip(run.positions, written, strict=True))
        if words.lasts[word] in edits and after:  # the mark may go on: "¹, ²"
            waiting.appendleft(word + 1)
    return edits


def _uneven(characters: Characters, words: Words) -> list[int]:
    """The words with a digit that is unlike the rest of the word, or the words beside it."""
    is_digit = characters.codes - 0x30 < 10
    ends = np.flatnonzero(is_digit[:-1] & ~is_digit[1:])
    order = np.argsort(words.firsts, kind="stable")
    holders = order[np.searchsorted(words.firsts[order], ends, "right") - 1]
    held = (words.firsts[holders] <= ends) & (ends <= words.lasts[holders])
    ends, holders = ends[held], holders[held]
    boxes, inner = words.last[holders], ends != words.lasts[holders]
    boxes[inner] = characters.placed(ends[inner].tolist())
    following = np.minimum(holders + 1, len(order) - 1)
    others = np.stack(
        [words.first[holders], words.last[holders], words.last[holders - 1], words.first[following]]
    )
    return sorted(set(holders[_differ(boxes, others).any(axis=0)].tolist()))


def _differ(one: Boxes, others: Boxes) -> NDArray[np.bool_]:
    height, heights = one[:, 3] - one[:, 1], others[..., 3] - others[..., 1]
    step, taller = np.abs(others[..., 3] - one[:, 3]), np.maximum(height, heights)
    gap = np.maximum(others[..., 0] - one[:, 2], one[:, 0] - others[..., 2])
    unlike = (np.abs(heights - height) > 0.12 * taller) | (step > 0.15 * taller)
    differ: NDArray[np.bool_] = unlike & (step < 0.75 * taller) & (gap < _FAR * taller)
    return differ


def _runs(characters: Characters, positions: list[int]) -> list[_Run]:
    boxes = dict(zip(positions, characters.placed(positions).tolist(), strict=True))
    runs = []
    for (kind, baseline), group in groupby(
        positions, lambda n: (characters.type(n), round(characters.baseline(n), 1))
    ):
        run = list(group)
        if kind[0] == characters.turns:
            runs.append(_Run(run, kind[1], baseline, boxes[run[0]][0], boxes[run[-1]][2]))
    return runs


def _written(text: str, run: _Run, previous: _Run | None, following: _Run | None, edits: Edits) -> str:
    for beside in filter(None, (previous, following)):
        if not beside.size:
            continue
        rise, size = (beside.baseline - run.baseline) / beside.size, run.size / beside.size
        gap = (run.left - beside.right if beside is previous else beside.left - run.right) / beside.size
        reach = _CLOSE if _FIGURE.search(text) else _FAR if _MARK.fullmatch(text) else _NEAR
        if not -_NEAR < gap < reach:
            continue
        if earlier := edits.get(beside.positions[-1]):
            if gap < _NEAR and size == 1 and not rise and earlier not in lowered("0123456789+-=()"):
                return raised(text)
        elif _SMALLEST < size < _SMALLER:
            if _RISE < rise < 0.8:
                return raised(text)
            if _DROP < -rise < 0.5 and gap < _CLOSE and beside is previous and any(map(str.isdigit, text)):
                return lowered(text)
        elif beside is previous and abs(size - 1) < 0.1 and gap < _CLOSE and 0.25 < rise < 0.6:
            return raised(text)
    return text
