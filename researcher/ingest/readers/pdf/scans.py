"""Whether a page's text layer can be trusted to hold what the page shows."""

import re
from collections.abc import Sequence

import numpy as np

from researcher.ingest.readers.pdf.drawing import Drawing
from researcher.ingest.readers.pdf.layout import Line
from researcher.ingest.readers.pdf.pictures import area
from researcher.ingest.readers.pdf.text_layer import TextLayer

_STAMP, _STAMPS = 100, 600  # characters of real text that a scan may carry: anywhere, and in its margins
_MARGIN, _COVERED = 0.12, 0.6  # shares of the page
_OUTLINES = 300  # so many shapes and no text: the letters were turned into curves
_NAMELESS = re.compile("[\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_USUAL = re.compile(r"[a-z\d.,]")


def is_scan(lines: Sequence[Line], drawing: Drawing, page_area: float, top: float, bottom: float) -> bool:
    if not lines:
        return (
            bool(drawing.images)
            or len(drawing.shapes) + len(drawing.strokes) + len(drawing.boxes) > _OUTLINES
        )
    if sum(map(area, drawing.images)) < _COVERED * page_area:
        return False
    margin = _MARGIN * (bottom - top)
    inside = [line for line in lines if top + margin < line.top < bottom - margin]
    return length(inside) <= _STAMP and length(lines) <= _STAMPS


def garbled_share(layer: TextLayer, lines: Sequence[Line]) -> float:
    """Of the characters, those that the file draws without saying what they are."""
    characters, codes = layer.characters, layer.characters.codes
    sample = layer.sample[::2]
    unmapped = sum(map(characters.is_unmapped, sample))
    if not (unmapped or _NAMELESS.search(characters.rare) or not np.all(codes)):
        return 0.0
    text = "".join([line.text for line in lines]).replace(" ", "")
    # Old fonts often have no map either, but their codes are those of ASCII.
    if unmapped > len(sample) / 2 and len(_USUAL.findall(text)) < len(text) / 2:
        return 1.0
    lost = int(np.count_nonzero(codes == 0))
    nameless = sum(
        len(_NAMELESS.findall(word))
        for word in " ".join([line.text for line in lines]).split()
        if len(word) > 1
    )
    return (nameless + lost) / max(1, len(text) + lost)


def length(lines: Sequence[Line]) -> int:
    return sum(len(line.text) for line in lines)
