"""The characters of a page, each at the position that PDFium knows it by."""

import ctypes
import math
from collections import Counter, deque
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray
from pypdfium2 import PdfPage, PdfTextPage

from researcher.ingest.readers.pdf.drawing import bare
from researcher.ingest.readers.pdf.word_boxes import Boxes

Edits = dict[int, str]  # what to write for the character at each position
# For each quarter turn, which side of a box comes to stand where.
_SIDES = np.array([(0, 1, 2, 3), (3, 0, 1, 2), (2, 3, 0, 1), (1, 2, 3, 0)])
_SIGNS = np.array([(1, -1, 1, -1), (1, 1, 1, 1), (-1, 1, -1, 1), (-1, -1, -1, -1)], np.float32)

# The binding checks its arguments in Python, which would cost more than all the rest of the reading.
_INT, _POINTER = ctypes.c_int, ctypes.c_void_p
_char_box = bare(pdfium.FPDFText_GetLooseCharBox, None)
_char_matrix = bare(pdfium.FPDFText_GetMatrix, _INT, _POINTER, _INT, _POINTER)
_font_size = bare(pdfium.FPDFText_GetFontSize, ctypes.c_double, _POINTER, _INT)
_font_name = bare(pdfium.FPDFText_GetFontInfo, _INT, _POINTER, _INT, _POINTER, ctypes.c_ulong, _POINTER)
_font_weight = bare(pdfium.FPDFText_GetFontWeight, _INT, _POINTER, _INT)
# Arguments that are made once pass twice as fast. PDFium's lock guards these too.
_BATCH = 2048
_found = (ctypes.c_float * (4 * _BATCH))()
_into_found = [ctypes.byref(_found, 16 * n) for n in range(_BATCH)]


class Words(NamedTuple):
    """The position of each word's first and last character, and their upright boxes."""

    firsts: NDArray[np.intp]
    lasts: NDArray[np.intp]
    first: Boxes
    last: Boxes

    def positions(self, word: int) -> range:
        return range(self.firsts[word], self.lasts[word] + 1)


class Characters:
    def __init__(self, page: PdfPage) -> None:
        self.page = page
        self._page: PdfTextPage = page.get_textpage()
        self._handle = ctypes.cast(self._page.raw, _POINTER).value
        self._matrix, self._font = (ctypes.c_float * 6)(), ctypes.create_string_buffer(128)
        self.text = self._read()
        self.codes = np.array([self.text + " "]).view(np.uint32)
        # The letters that need care are looked for among these few, and not in the whole text each time.
        self.rare = "".join(map(chr, set(self.codes[self.codes - 0x20 > 0x5E].tolist())))
        self.turns = 0

    def settle_direction(self, sample: Sequence[int]) -> None:
        self.turns = Counter(self.type(n)[0] for n in sample).most_common(1)[0][0] if sample else 0

    def upright(self, boxes: Boxes) -> Boxes:
        """From the page's own space to one in which the text runs left to right and top to bottom."""
        return boxes[:, _SIDES[self.turns]] * _SIGNS[self.turns]  # type: ignore[no-any-return]

    def as_drawn(self, boxes: Boxes) -> Boxes:
        """The reverse of `upright`."""
        return (boxes * _SIGNS[self.turns])[:, np.argsort(_SIDES[self.turns])]  # type: ignore[no-any-return]

    def boxes(self, positions: Sequence[int]) -> Boxes:
        """In the page's own space, each as tall as a line of its font."""
        boxes = np.empty((len(positions), 4), np.float32)
        found = np.frombuffer(memoryview(_found), np.float32).reshape(-1, 4)
        handle = repeat(_POINTER.from_param(self._handle))
        for start in range(0, len(positions), _BATCH):
            batch = positions[start : start + _BATCH]
            deque(map(_char_box, handle, batch, _into_found), 0)
            boxes[start : start + _BATCH] = found[: len(batch)]
        return boxes

    def placed(self, positions: Sequence[int]) -> Boxes:
        return self.upright(self.boxes(positions))

    def centre(self, position: int) -> tuple[float, float]:
        """Of its ink, upright."""
        left, bottom, right, top = self._page.get_charbox(position)
        return self._point((left + right) / 2, (bottom + top) / 2)

    def baseline(self, position: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._page.raw, position, x, y)
        return self._point(x.value, y.value)[1]

    def type(self, position: int) -> tuple[int, float]:
        """A character's quarter turns from level, and its size as printed."""
        _char_matrix(self._handle, position, self._matrix)
        a, b, c, d = self._matrix[:4]
        size = _font_size(self._handle, position) * math.hypot(c, d)
        return round(math.atan2(b, a) / (math.pi / 2)) % 4, round(abs(size), 1)

    def font(self, position: int) -> bytes:
        self._font.value = b""
        _font_name(self._handle, position, self._font, len(self._font), None)
        return self._font.value

    def weight(self, position: int) -> int:
        return int(_font_weight(self._handle, position))

    def is_generated(self, position: int) -> bool:
        """Whether it is a space or a line end that PDFium has guessed at."""
        return bool(pdfium.FPDFText_IsGenerated(self._page.raw, position) == 1)

    def is_unmapped(self, position: int) -> bool:
        """Whether its font doesn't say which character it is."""
        return bool(pdfium.FPDFText_HasUnicodeMapError(self._page.raw, position) == 1)

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return ((x, -y), (y, x), (-x, y), (-y, -x))[self.turns]

    def _read(self) -> str:
        count = self._page.count_chars()
        text: str = self._page.get_text_range(errors="replace")
        if len(text) != count:  # it left out control characters, or met some beyond 16 bits
            codes = map(pdfium.FPDFText_GetUnicode, repeat(self._page.raw), range(count))
            text = "".join([chr(code) if code < 0x110000 else " " for code in codes])
        return text
