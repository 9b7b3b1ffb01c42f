"""What was typed or ticked in a PDF form, placed where it stands so that it follows its label."""

import ctypes
from collections.abc import Iterator

import numpy as np
import pypdfium2.raw as pdfium
from pypdfium2 import PdfDocument, PdfPage

from researcher.ingest.readers.pdf.cells import Cell
from researcher.ingest.readers.pdf.layout import Line
from researcher.ingest.readers.pdf.text_layer import TextLayer
from researcher.ingest.readers.pdf.word_boxes import displayed, packed_spans, word_spans

_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)


def field_lines(pdf: PdfDocument, page: PdfPage, layer: TextLayer) -> Iterator[Line]:
    for n in range(pdfium.FPDFPage_GetAnnotCount(page) if pdf.formenv else 0):
        field, box = pdfium.FPDFPage_GetAnnot(page, n), pdfium.FS_RECTF()
        value = _value(pdf, field) if pdfium.FPDFAnnot_GetSubtype(field) == pdfium.FPDF_ANNOT_WIDGET else ""
        pdfium.FPDFAnnot_GetRect(field, box)
        pdfium.FPDFPage_CloseAnnot(field)
        if value:
            edges = np.array([[box.left, box.top, box.right, box.bottom]], np.float32)
            left, top, right, bottom = layer.upright(edges)[0].tolist()
            # Where in the field a word stands is up to the viewer, so each has the whole field's box.
            spans = word_spans(value)
            (x0, x1), (y0, y1) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            whole = displayed(np.array([[x0, y1, x1, y0]] * len(spans), np.float32), page)
            yield Line([Cell(value, left, right, packed_spans(whole, spans))], top, min(bottom, top + 20))


def _value(pdf: PdfDocument, field: object) -> str:
    if pdfium.FPDFAnnot_GetFormFieldType(pdf.formenv, field) in _TICKED:
        return "☒" if pdfium.FPDFAnnot_IsChecked(pdf.formenv, field) else "☐"
    length = pdfium.FPDFAnnot_GetFormFieldValue(pdf.formenv, field, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    pdfium.FPDFAnnot_GetFormFieldValue(pdf.formenv, field, buffer, length)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())
