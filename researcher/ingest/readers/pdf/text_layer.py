"""The text layer of a page as lines, measured a word at a time: PDFium's own line ends are not reliable."""

import ctypes
import math
import re
import unicodedata
from collections import Counter, deque
from collections.abc import Sequence
from itertools import compress, pairwise, repeat

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray
from pypdfium2 import PdfPage, PdfTextPage

from researcher.core.positions import WORD_BYTES
from researcher.ingest.readers.pdf.cells import Cell
from researcher.ingest.readers.pdf.layout import Line
from researcher.ingest.readers.pdf.word_boxes import UNSPACED, Boxes, displayed, packed

SOFT_HYPHEN = "\u00ad"

_WORD = re.compile(r"[^\s\x00\x02\ufffe]+[\x02\ufffe]?")
_PLAIN = {0x2: SOFT_HYPHEN, 0xFFFE: SOFT_HYPHEN, 0xF0B7: "•", 0xF0A7: "•"} | {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in (*range(0xFB00, 0xFB07), *range(0xFE70, 0xFEFD))
}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SPECIAL = re.compile("[\x02\uf0a7-\ufffe]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|medi\b|bx")
_FIGURE_EDGES = frozenset("0123456789$€£()%—–")
# Gaps, in heights of a line.
_CELL_GAP, _FIGURE_GAP, _NO_GAP = 1.15, 0.5, 0.04

# The binding checks its arguments in Python, which would cost more than all the rest of the reading.
_char_box = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(
    ctypes.cast(pdfium.FPDFText_GetLooseCharBox, ctypes.c_void_p).value or 0
)


class TextLayer:
    def __init__(self, page: PdfPage) -> None:
        self._sheet = page
        self._page: PdfTextPage = page.get_textpage()
        self._matrix, self._font = pdfium.FS_MATRIX(), ctypes.create_string_buffer(128)
        self._text = self._characters()
        # The letters that need care are looked for among these few, and not in the whole text each time.
        codes = np.array([self._text + " "]).view(np.uint32)
        self._rare = "".join(map(chr, set(codes[(codes < 3) | (codes > 0x58F)].tolist())))
        if _RIGHT_TO_LEFT.search(self._rare):
            self._text = _ALEF_LAM.sub(self._mend_ligature, self._text)
        found = list(_WORD.finditer(self._text))
        self._words = [word[0] for word in found]
        self._firsts, self._lasts = [word.start() for word in found], [word.end() - 1 for word in found]
        if _SPECIAL.search(self._rare):
            self._words = [
                word if word.isascii() and "\x02" not in word else word.translate(_PLAIN)
                for word in self._words
            ]
        sample = self._firsts[:: len(found) // 15 + 1]
        self._turns = Counter(self._type(n)[0] for n in sample).most_common(1)[0][0] if sample else 0

    def lines(self) -> tuple[list[Line], list[Line]]:
        """The lines in the order drawn, and whatever text runs in another direction."""
        ends = self._on_the_page(self._boxes(self._firsts), self._boxes(self._lasts))
        if not self._words:
            return [], []
        first, last = map(self.upright, ends)
        new_line, new_cell, touching = self._breaks(first, last)
        self._raise_note_marks(first, new_line)
        lengths = np.fromiter(map(len, self._words), np.intp, len(self._words))
        spaced = np.ones(len(lengths), np.bool_)
        for n in np.flatnonzero(touching).tolist():
            if pdfium.FPDFText_IsGenerated(self._page.raw, self._firsts[n] - 1) == 1:  # not a real space
                self._words[n] = "\0" + self._words[n]
                spaced[n] = False
        cell_starts = np.flatnonzero(new_cell)
        lefts = np.minimum.reduceat(np.minimum(first[:, 0], last[:, 0]), cell_starts).tolist()
        rights = np.maximum.reduceat(np.maximum(first[:, 2], last[:, 2]), cell_starts).tolist()
        bounds = [*cell_starts.tolist(), len(self._words)]
        texts = [" ".join(self._words[start:end]).replace(" \0", "") for start, end in pairwise(bounds)]
        cells = list(map(Cell, texts, lefts, rights, self._packed(*ends, lengths, spaced, bounds)))
        starts = [*np.flatnonzero(new_line[cell_starts]).tolist(), len(cells)]
        lines: list[Line] = []
        turned: list[Line] = []
        for start, end in zip(starts, starts[1:], strict=False):  # noqa: RUF007
            word, last_word = bounds[start], bounds[end] - 1
            middle = (word + last_word + 1) // 2  # a bullet or a footnote's mark is in other type
            turns, size = self._type(self._firsts[middle])
            bold = all(self._is_bold(self._firsts[n]) for n in (last_word, middle, min(word + 1, last_word)))
            line = Line(cells[start:end], float(first[middle, 1]), float(first[middle, 3]), size, bold)
            if turns == self._turns:
                lines.append(line)
            elif turned and (turns - self._turns) % 2 and _in_one_column(turned[-1], line):
                turned[-1].cells += line.cells  # text on its side comes a word at a time
            else:
                turned.append(line)
        return lines, turned

    def extent(self) -> tuple[float, float]:
        """The top and the bottom of the page, as its text stands."""
        left, bottom, right, top = self._sheet.get_bbox()
        edges = self.upright(np.array([[left, top, right, bottom]], np.float32))[0]
        return float(edges[1]), float(edges[3])

    def _on_the_page(self, first: Boxes, last: Boxes) -> tuple[Boxes, Boxes]:
        """Forget the words beyond the paper's edge, such as the other half of a spread."""
        shown = self._sheet.get_bbox()
        paper = self._sheet.get_mediabox(fallback_ok=False) or shown  # PDFium misses an inherited one
        left, bottom = min(shown[0], paper[0]), min(shown[1], paper[1])
        right, top = max(shown[2], paper[2]), max(shown[3], paper[3])
        low, high = np.minimum(first, last), np.maximum(first, last)
        off = (high[:, 2] < left) | (low[:, 0] > right) | (high[:, 1] < bottom) | (low[:, 3] > top)
        if not off.any():
            return first, last
        kept = (~off).tolist()
        self._words = list(compress(self._words, kept))
        self._firsts, self._lasts = list(compress(self._firsts, kept)), list(compress(self._lasts, kept))
        return first[~off], last[~off]

    def _packed(
        self,
        first: Boxes,
        last: Boxes,
        lengths: NDArray[np.intp],
        spaced: NDArray[np.bool_],
        bounds: list[int],
    ) -> list[bytes]:
        """The words between each bound and the next, from the boxes of their first and last characters."""
        boxes = np.where((True, False, False, True), np.minimum(first, last), np.maximum(first, last))
        if UNSPACED.search(self._rare):  # what stands between two spaces may then be a whole line
            firsts = np.array(self._firsts)
            apart = np.array([bool(UNSPACED.search(word)) for word in self._words])
            apart &= lengths == self._lasts - firsts + 1  # or a ligature was spelled out
            counts = np.where(apart, lengths, 1)
            starts = np.append(0, np.cumsum(counts))
            word = np.repeat(np.arange(len(counts)), counts)
            nth, apart = np.arange(len(word)) - starts[word], apart[word]
            boxes, lengths, spaced = boxes[word], np.where(apart, 1, lengths[word]), spaced[word] & (nth == 0)
            boxes[apart] = self._boxes((firsts[word] + nth)[apart].tolist())
            bounds = starts[bounds].tolist()
        words = packed(displayed(boxes, self._sheet), lengths, spaced)
        return [words[start * WORD_BYTES : end * WORD_BYTES] for start, end in pairwise(bounds)]

    def upright(self, boxes: Boxes) -> Boxes:
        """From the page's own space to one in which the text runs left to right and top to bottom."""
        left, top, right, bottom = boxes.T
        sides = [
            (left, -top, right, -bottom),
            (bottom, left, top, right),
            (-right, bottom, -left, top),
            (-top, -right, -bottom, -left),
        ]
        return np.stack(sides[self._turns], axis=1)

    def _breaks(self, first: Boxes, last: Boxes) -> list[NDArray[np.bool_]]:
        """For each word, whether it starts a line, starts a cell, or is the rest of the word before."""
        before, after = last[:-1], first[1:]
        heights = before[:, 3] - before[:, 1], after[:, 3] - after[:, 1]
        height = np.maximum(np.maximum(*heights), 0.1)
        shared = np.minimum(before[:, 3], after[:, 3]) - np.maximum(before[:, 1], after[:, 1])
        gap = after[:, 0] - before[:, 2]
        new_line = shared < 0.5 * np.minimum(*heights)
        if _RIGHT_TO_LEFT.search(self._rare):  # its words are not drawn in the order that they are read
            return [
                np.insert(flags, 0, opens) for flags, opens in ((new_line, 1), (new_line, 1), (gap != gap, 0))
            ]
        new_line |= gap < -2 * height
        new_cell = new_line | (gap > _CELL_GAP * height)
        for n in np.flatnonzero(~new_cell & (gap > _FIGURE_GAP * height)).tolist():
            new_cell[n] = self._words[n][-1] in _FIGURE_EDGES and self._words[n + 1][0] in _FIGURE_EDGES
        touching = ~new_cell & (np.abs(gap) < _NO_GAP * height) & (np.abs(heights[0] - heights[1]) < 0.01)
        return [np.insert(flags, 0, opens) for flags, opens in ((new_line, 1), (new_cell, 1), (touching, 0))]

    def _raise_note_marks(self, boxes: Boxes, new_line: NDArray[np.bool_]) -> None:
        """A footnote's small, raised number must not pass for a figure or for a section's number."""
        beside = np.where(new_line[:, None], np.roll(boxes, -1, axis=0), np.roll(boxes, 1, axis=0))
        height = beside[:, 3] - beside[:, 1]
        lift = beside[:, 3] - boxes[:, 3]
        raised = (boxes[:, 3] - boxes[:, 1] < 0.85 * height) & (lift > 0.2 * height) & (lift < 0.8 * height)
        for n in np.flatnonzero(raised).tolist():
            if len(self._words[n]) < 3:
                self._words[n] = self._words[n].translate(_RAISED)

    def _characters(self) -> str:
        """The page's text, with each character at the position that PDFium knows it by."""
        count = self._page.count_chars()
        text: str = self._page.get_text_range(errors="replace")
        if len(text) != count:  # it left out control characters, or met some beyond 16 bits
            codes = map(pdfium.FPDFText_GetUnicode, repeat(self._page.raw), range(count))
            text = "".join([chr(code) if code < 0x110000 else " " for code in codes])
        return text

    def _mend_ligature(self, pair: re.Match[str]) -> str:
        """PDFium reverses the letters of a lam-alef ligature, which share one box."""
        alef, lam = self._boxes([pair.start(), pair.start() + 1])
        return pair[0][::-1] if abs(alef[0] - lam[0]) < 0.01 else pair[0]

    def _boxes(self, positions: Sequence[int]) -> Boxes:
        boxes = np.zeros((len(positions), 4), np.float32)
        rows = range(boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes, 4 * boxes.itemsize)
        deque(map(_char_box, repeat(ctypes.cast(self._page.raw, ctypes.c_void_p).value), positions, rows), 0)
        return boxes

    def _type(self, position: int) -> tuple[int, float]:
        """A character's quarter turns from level, and its size as printed."""
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._page.raw, position, matrix)
        size = pdfium.FPDFText_GetFontSize(self._page.raw, position) * math.hypot(matrix.c, matrix.d)
        return round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4, round(abs(size), 1)

    def _is_bold(self, position: int) -> bool:
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._page.raw, position, self._font, len(self._font), None)
        return (
            bool(_BOLD.search(self._font.value))
            or pdfium.FPDFText_GetFontWeight(self._page.raw, position) == 700
        )


def _in_one_column(one: Line, other: Line) -> bool:
    return min(one.right, other.right) - max(one.left, other.left) > (other.right - other.left) / 2
