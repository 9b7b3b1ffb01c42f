"""The text layer of a page as lines, measured a word at a time: PDFium's own line ends are not reliable."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import PdfPage

from researcher.core.positions import WORD_BYTES
from researcher.ingest.readers.formatting import TICKED
from researcher.ingest.readers.pdf.cells import Cell
from researcher.ingest.readers.pdf.characters import Characters, Edits, Words
from researcher.ingest.readers.pdf.drawing import Edges
from researcher.ingest.readers.pdf.layout import Line
from researcher.ingest.readers.pdf.spelling.accents import accents
from researcher.ingest.readers.pdf.spelling.raising import in_place, shifts
from researcher.ingest.readers.pdf.spelling.striking import struck
from researcher.ingest.readers.pdf.spelling.symbols import symbols
from researcher.ingest.readers.pdf.word_boxes import UNSPACED, displayed, packed

SOFT_HYPHEN = "\u00ad"

_WORD = re.compile(r"([^\s\x00\x02\ufffe]+[\x02\ufffe]?)")
_PLAIN = {0x2: SOFT_HYPHEN, 0xFFFE: SOFT_HYPHEN, 0xF0B7: "•", 0xF0A7: "•", 0x2611: TICKED} | {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in (*range(0xFB00, 0xFB07), *range(0xFE70, 0xFEFD))
}
_SPECIAL = re.compile("[\x02\u2611\uf0a7-\ufffe]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|medi\b|bx")
_FIGURE_EDGES = frozenset("0123456789$€£()%—–⁾")
# Gaps, in heights of a line.
_CELL_GAP, _FIGURE_GAP, _NO_GAP, _MARK_GAP = 1.15, 0.5, 0.04, 0.12


class TextLayer:
    def __init__(self, page: PdfPage) -> None:
        self._sheet = page
        self.characters = characters = Characters(page)
        self.upright = characters.upright
        self.has_struck_text = False
        self._edits: Edits = {}
        self._shifts: Edits = {}
        if _RIGHT_TO_LEFT.search(characters.rare):
            characters.text = _ALEF_LAM.sub(self._mend_ligature, characters.text)
        pieces = _WORD.split(characters.text)  # by turns what parts the words, and a word
        self._texts = pieces[1::2]
        ends = np.fromiter(map(len, pieces), np.intp, len(pieces)).cumsum()
        firsts, lasts = ends[:-1:2], ends[1::2] - 1
        if _SPECIAL.search(characters.rare):
            self._texts = [
                word if word.isascii() and "\x02" not in word else word.translate(_PLAIN)
                for word in self._texts
            ]
        self.sample: list[int] = firsts[:: len(firsts) // 15 + 1].tolist()
        characters.settle_direction(self.sample)
        self._words = Words(
            firsts, lasts, characters.placed(firsts.tolist()), characters.placed(lasts.tolist())
        )

    def lines(self, strokes: Sequence[Edges], struck_out: Sequence[Edges]) -> tuple[list[Line], list[Line]]:
        """The lines in the order drawn, and whatever text runs in another direction."""
        self._keep(self._on_the_page())
        if not self._texts:
            return [], []
        shifted = self._spell()
        new_line, new_cell, touching = self._breaks(shifted)
        # Struck words still take up their room, or the gaps that they leave would look like a table's.
        first, last, opening = self._words.first, self._words.last, np.flatnonzero(new_cell)
        lefts = np.minimum.reduceat(np.minimum(first[:, 0], last[:, 0]), opening)
        rights = np.maximum.reduceat(np.maximum(first[:, 2], last[:, 2]), opening)
        if edits := struck(self.characters, self._words, strokes, struck_out):
            self.has_struck_text = True
            kept = self._respell(edits)
            if not len(kept):
                return [], []
            in_line, in_cell = np.cumsum(new_line)[kept], np.cumsum(new_cell)[kept]
            new_line, new_cell = np.diff(in_line, prepend=0) > 0, np.diff(in_cell, prepend=0) > 0
            lefts, rights = lefts[in_cell[new_cell] - 1], rights[in_cell[new_cell] - 1]
            touching, shifted = touching[kept] & (np.diff(kept, prepend=0) == 1) & ~new_cell, shifted[kept]
        cell_starts = np.flatnonzero(new_cell)
        bounds = [*cell_starts.tolist(), len(self._texts)]
        texts, words = self._joined(touching, bounds)
        cells = list(map(Cell, texts, lefts.tolist(), rights.tolist(), words))
        starts = [*np.flatnonzero(new_line[cell_starts]).tolist(), len(cells)]
        firsts, first = self._words.firsts.tolist(), self._words.first
        heights = (first[:, 3] - first[:, 1]).tolist()
        lines: list[Line] = []
        turned: list[Line] = []
        for start, end in pairwise(starts):
            word, last_word = bounds[start], bounds[end] - 1
            middle = (word + last_word + 1) // 2  # a bullet or a footnote's mark is in other type
            while middle > word and (shifted[middle] or heights[middle] < 0.85 * heights[middle - 1]):
                middle -= 1
            turns, size = self.characters.type(firsts[middle])
            bold = all(self._is_bold(firsts[n]) for n in (last_word, middle, min(word + 1, last_word)))
            line = Line(cells[start:end], float(first[middle, 1]), float(first[middle, 3]), size, bold)
            if turns == self.characters.turns:
                lines.append(line)
            elif turned and (turns - self.characters.turns) % 2 and _in_one_column(turned[-1], line):
                turned[-1].cells += line.cells  # text on its side comes a word at a time
            else:
                turned.append(line)
        return lines, turned

    def extent(self) -> tuple[float, float]:
        """The top and the bottom of the page, as its text stands."""
        left, bottom, right, top = self._sheet.get_bbox()
        edges = self.upright(np.array([[left, top, right, bottom]], np.float32))[0]
        return float(edges[1]), float(edges[3])

    def _on_the_page(self) -> NDArray[np.intp]:
        """Not the words beyond the paper's edge, such as the other half of a spread."""
        shown = self._sheet.get_bbox()
        paper = self._sheet.get_mediabox(fallback_ok=False) or shown  # PDFium misses an inherited one
        edges = (
            min(shown[0], paper[0]),
            max(shown[3], paper[3]),
            max(shown[2], paper[2]),
            min(shown[1], paper[1]),
        )
        left, top, right, bottom = self.upright(np.array([edges], np.float32))[0]
        first, last = self._words.first, self._words.last
        low, high = np.minimum(first, last), np.maximum(first, last)
        return np.flatnonzero(
            ~((high[:, 2] < left) | (low[:, 0] > right) | (high[:, 3] < top) | (low[:, 1] > bottom))
        )

    def _spell(self) -> NDArray[np.bool_]:
        """Gives the words that open with a raised or lowered character."""
        characters = self.characters
        self._respell(symbols(characters, self._words) | accents(characters, self._words))
        in_order = _RIGHT_TO_LEFT.search(characters.rare)
        if not in_order and (order := in_place(characters, self._words)) is not None:
            self._take(order)
        self._shifts = shifts(characters, self._words)
        self._respell(self._shifts)
        return self._are_shifted(self._words.firsts)

    def _are_shifted(self, positions: NDArray[np.intp]) -> NDArray[np.bool_]:
        marked = np.zeros(len(self.characters.codes), np.bool_)
        marked[list(self._shifts)] = True
        return marked[positions]

    def _respell(self, edits: Edits) -> NDArray[np.intp]:
        """Gives the words of which something is left."""
        kept = np.ones(len(self._texts), np.bool_)
        if edits:
            self._edits |= edits
            words, text, edited = self._words, self.characters.text, sorted(edits)
            changed = np.searchsorted(edited, words.firsts) < np.searchsorted(edited, words.lasts, "right")
            for n in np.flatnonzero(changed).tolist():
                left = {at: sign for at in words.positions(n) if (sign := self._edits.get(at, text[at]))}
                self._texts[n], kept[n] = "".join(left.values()).translate(_PLAIN), bool(left)
                if left and len(left) < len(words.positions(n)):
                    words.firsts[n], words.lasts[n] = ends = min(left), max(left)
                    words.first[n], words.last[n] = self.characters.placed(ends)
        self._keep(remaining := np.flatnonzero(kept))
        return remaining

    def _keep(self, words: NDArray[np.intp]) -> None:
        if len(words) < len(self._texts):
            self._take(words)

    def _take(self, words: NDArray[np.intp]) -> None:
        self._texts = [self._texts[n] for n in words.tolist()]
        firsts, lasts, first, last = self._words
        self._words = Words(firsts[words], lasts[words], first[words], last[words])

    def _joined(self, touching: NDArray[np.bool_], bounds: list[int]) -> tuple[list[str], list[bytes]]:
        """The text between each bound and the next, and its packed words."""
        texts, spaced = self._texts.copy(), np.ones(len(self._texts), np.bool_)
        for n in np.flatnonzero(touching).tolist():
            texts[n], spaced[n] = "\0" + texts[n], False
        joined = [" ".join(texts[start:end]).replace(" \0", "") for start, end in pairwise(bounds)]
        return joined, self._packed(spaced, bounds)

    def _packed(self, spaced: NDArray[np.bool_], bounds: list[int]) -> list[bytes]:
        firsts, lasts, first, last = self._words
        lengths = np.fromiter(map(len, self._texts), np.intp, len(self._texts))
        boxes = np.where((True, True, False, False), np.minimum(first, last), np.maximum(first, last))
        if UNSPACED.search(self.characters.rare):  # what stands between two spaces may then be a whole line
            apart = np.array([bool(UNSPACED.search(word)) for word in self._texts])
            apart &= lengths == lasts - firsts + 1  # or a ligature was spelled out
            counts = np.where(apart, lengths, 1)
            starts = np.append(0, np.cumsum(counts))
            word = np.repeat(np.arange(len(counts)), counts)
            nth, apart = np.arange(len(word)) - starts[word], apart[word]
            boxes, lengths, spaced = boxes[word], np.where(apart, 1, lengths[word]), spaced[word] & (nth == 0)
            boxes[apart] = self.characters.placed((firsts[word] + nth)[apart].tolist())
            bounds = starts[bounds].tolist()
        words = packed(displayed(self.characters.as_drawn(boxes), self._sheet), lengths, spaced)
        return [words[start * WORD_BYTES : end * WORD_BYTES] for start, end in pairwise(bounds)]

    def _breaks(self, shifted: NDArray[np.bool_]) -> list[NDArray[np.bool_]]:
        """For each word, whether it starts a line, starts a cell, or is the rest of the word before."""
        firsts, lasts, first, last = self._words
        before, after = last[:-1], first[1:]
        heights = before[:, 3] - before[:, 1], after[:, 3] - after[:, 1]
        height = np.maximum(np.maximum(*heights), 0.1)
        shared = np.minimum(before[:, 3], after[:, 3]) - np.maximum(before[:, 1], after[:, 1])
        gap = after[:, 0] - before[:, 2]
        at_mark = shifted[1:] | self._are_shifted(lasts[:-1])
        new_line = shared < np.where(at_mark, 0.2, 0.5) * np.minimum(*heights)
        if _RIGHT_TO_LEFT.search(
            self.characters.rare
        ):  # its words are not drawn in the order that they are read
            return [
                np.append(opens, flags)
                for flags, opens in ((new_line, True), (new_line, True), (gap != gap, False))
            ]
        new_line |= gap < -2 * height
        new_cell = new_line | (gap > _CELL_GAP * height)
        for n in np.flatnonzero(~new_cell & (gap > _FIGURE_GAP * height)).tolist():
            new_cell[n] = self._texts[n][-1] in _FIGURE_EDGES and self._texts[n + 1][0] in _FIGURE_EDGES
        touching = ~new_cell & (np.abs(gap) < np.where(at_mark, _MARK_GAP, _NO_GAP) * height)
        for n in np.flatnonzero(touching).tolist():
            space = int(firsts[n + 1]) - 1
            edited = lasts[n] in self._edits or space + 1 in self._edits
            alike = abs(heights[0][n] - heights[1][n]) < 0.01 or edited
            opens_note = at_mark[n] and not shifted[n + 1] and shifted[n] and (not n or new_line[n - 1])
            is_real = not (self.characters.is_generated(space) or at_mark[n] or space in self._edits)
            touching[n] = alike and not is_real and not opens_note
        return [
            np.append(opens, flags)
            for flags, opens in ((new_line, True), (new_cell, True), (touching, False))
        ]

    def _mend_ligature(self, pair: re.Match[str]) -> str:
        """PDFium reverses the letters of a lam-alef ligature, which share one box."""
        alef, lam = self.characters.boxes([pair.start(), pair.start() + 1])
        return pair[0][::-1] if abs(alef[0] - lam[0]) < 0.01 else pair[0]

    def _is_bold(self, position: int) -> bool:
        return bool(_BOLD.search(self.characters.font(position))) or self.characters.weight(position) == 700


def _in_one_column(one: Line, other: Line) -> bool:
    return min(one.right, other.right) - max(one.left, other.left) > (other.right - other.left) / 2
