"""What was typed or ticked on a page, placed where it stands so that it is beside its label."""

import ctypes
from collections.abc import Iterable, Iterator, Sequence

import pypdfium2.raw as pdfium
from pypdfium2 import PdfDocument, PdfPage

from researcher.ingest.readers.formatting import TICKED, UNTICKED
from researcher.ingest.readers.pdf.cells import Cell
from researcher.ingest.readers.pdf.drawing import Drawing, Edges
from researcher.ingest.readers.pdf.layout import Line
from researcher.ingest.readers.pdf.rules import upright_boxes
from researcher.ingest.readers.pdf.text_layer import TextLayer
from researcher.ingest.readers.pdf.word_boxes import displayed, packed_spans, word_spans

Entry = tuple[str, Edges]

_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_SMALLEST, _LARGEST = 6, 20  # the side of a tick box, in points
_MOST = 500  # small shapes on a form


def fields(pdf: PdfDocument, page: PdfPage) -> Iterator[Entry]:
    for n in range(pdfium.FPDFPage_GetAnnotCount(page) if pdf.formenv else 0):
        field, box = pdfium.FPDFPage_GetAnnot(page, n), pdfium.FS_RECTF()
        value = _value(pdf, field) if pdfium.FPDFAnnot_GetSubtype(field) == pdfium.FPDF_ANNOT_WIDGET else ""
        pdfium.FPDFAnnot_GetRect(field, box)
        pdfium.FPDFPage_CloseAnnot(field)
        if value:
            (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            yield value, (left, bottom, right, top)


def drawn_ticks(drawing: Drawing, layer: TextLayer, lines: Sequence[Line]) -> list[Entry]:
    """Of a printed form. An icon is a shape in a frame too, so an empty frame must be in line with it."""
    marks = [edges for edges in drawing.shapes if _side(edges) < _LARGEST]
    if not 0 < len(marks) < _MOST:
        return []
    frames: dict[Edges, str] = {}
    for frame in filter(_is_box, [*drawing.frames[:_MOST], *sorted(marks, key=_side, reverse=True)]):
        if not any(_is_within(frame, other) for other in frames):
            largest = _side(frame) * (0.8 if frame in marks else 1.3)  # a ring may be drawn twice
            ticked = any(_is_within(mark, frame) and _side(mark) < largest for mark in marks)
            frames[frame] = TICKED if ticked else UNTICKED
    if len(set(frames.values())) < 2:
        return []
    icons = [edges for edges in (*drawing.shapes, *drawing.boxes) if _side(edges) < 2 * _LARGEST][:_MOST]
    placed = zip(frames.items(), upright_boxes(list(frames), layer.upright).tolist(), strict=True)
    labelled = [
        (tick, frame)
        for (frame, tick), box in placed
        if _has_label(box, lines) and not any(_is_part(frame, icon) for icon in icons)
    ]
    return [
        (tick, frame)
        for tick, frame in labelled
        if any(tick != other_tick and _are_in_line(frame, other) for other_tick, other in labelled)
    ]


def _has_label(box: list[float], lines: Sequence[Line]) -> bool:
    left, top, right, bottom = box
    level = (line for line in lines if line.top < (top + bottom) / 2 < line.bottom)
    return any(max(c.left - right, left - c.right) < 2 * (right - left) for line in level for c in line.cells)


def _is_part(frame: Edges, icon: Edges) -> bool:
    return _is_within(frame, icon) and min(icon[2] - icon[0], icon[3] - icon[1]) > 1.5 * _side(frame)


def _are_in_line(one: Edges, other: Edges) -> bool:
    return abs(_side(one) - _side(other)) < 1.5 and min(abs(one[0] - other[0]), abs(one[1] - other[1])) < 1.5


def entry_lines(entries: Iterable[Entry], page: PdfPage, layer: TextLayer) -> Iterator[Line]:
    for text, edges in entries:
        left, top, right, bottom = upright_boxes([edges], layer.upright)[0].tolist()
        # Where in its box a word stands is up to the viewer, so each has the whole box.
        spans = word_spans(text)
        whole = upright_boxes([edges] * len(spans), lambda boxes: displayed(boxes, page))
        yield Line([Cell(text, left, right, packed_spans(whole, spans))], top, min(bottom, top + 20))


def _side(edges: Edges) -> float:
    return max(edges[2] - edges[0], edges[3] - edges[1])


def _is_box(edges: Edges) -> bool:
    width, height = edges[2] - edges[0], edges[3] - edges[1]
    return _SMALLEST < width < _LARGEST and abs(width - height) < 0.12 * width


def _is_within(inner: Edges, outer: Edges) -> bool:
    x, y = (inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2
    return outer[0] < x < outer[2] and outer[1] < y < outer[3]


def _value(pdf: PdfDocument, field: object) -> str:
    if pdfium.FPDFAnnot_GetFormFieldType(pdf.formenv, field) in _TICKED:
        return TICKED if pdfium.FPDFAnnot_IsChecked(pdf.formenv, field) else UNTICKED
    length = pdfium.FPDFAnnot_GetFormFieldValue(pdf.formenv, field, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    pdfium.FPDFAnnot_GetFormFieldValue(pdf.formenv, field, buffer, length)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())
