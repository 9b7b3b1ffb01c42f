"""PDF: read each page's lines, put them in order, and find the paragraphs, headings and tables."""

import threading
from collections import defaultdict
from contextlib import closing

import pypdfium2.raw as pdfium
from pypdfium2 import PdfDocument, PdfiumError, PdfPage

from researcher.core.document import Document
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.locked import LOCKED
from researcher.ingest.readers.formatting import TICKED, UNTICKED
from researcher.ingest.readers.pdf import ocr
from researcher.ingest.readers.pdf.annotations import Added, Annotations
from researcher.ingest.readers.pdf.blocks import outline_key
from researcher.ingest.readers.pdf.drawing import read_drawing
from researcher.ingest.readers.pdf.form_fields import drawn_ticks, entry_lines, fields
from researcher.ingest.readers.pdf.layout import Sheet, reading_order, with_entries
from researcher.ingest.readers.pdf.pages import (
    DAMAGED,
    GARBLED,
    LOST_NOTES,
    NO_OCR,
    PARTLY_GARBLED,
    RENDERED,
    UNSURE,
    Page,
    document_of,
    jpeg,
    png,
)
from researcher.ingest.readers.pdf.pictures import pictures_in
from researcher.ingest.readers.pdf.rules import rules_of
from researcher.ingest.readers.pdf.scans import garbled_share, is_scan, length
from researcher.ingest.readers.pdf.tables.grids import with_grids
from researcher.ingest.readers.pdf.text_layer import TextLayer

_PDFIUM = threading.Lock()  # it is not thread-safe
_PARTLY_GARBLED, _GARBLED = 0.03, 0.2  # shares of a page's characters
_NEEDS_A_PASSWORD = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)


def read(data: bytes, name: str) -> Document:
    with _PDFIUM, closing(_open(data)) as pdf:
        limits.check(len(pdf), limits.PAGES, "pages")
        pdf.init_forms()
        annotations = Annotations(pdf)
        pages = [_read_page(pdf, n, annotations) for n in range(len(pdf))]
        outlines = _outlines(pdf)
    return document_of(pages, outlines, name)


def render(data: bytes, page: int, pixels: int | None = None) -> bytes:
    """See `reading.render_page`."""
    with _PDFIUM, closing(_open(data)) as pdf:
        pdf.init_forms()
        with (
            closing(pdf[page - 1]) as sheet,
            closing(sheet.render((pixels or RENDERED) / max(sheet.get_size()))) as shown,
        ):
            return (jpeg if pixels else png)(shown.to_pil())


def _open(data: bytes) -> PdfDocument:
    try:
        return PdfDocument(data)
    except PdfiumError as error:
        if error.err_code in _NEEDS_A_PASSWORD:
            raise UnreadableFile(LOCKED) from error
        raise


def _read_page(pdf: PdfDocument, index: int, annotations: Annotations) -> Page:
    try:
        with closing(pdf[index]) as page:
            return _read_open_page(pdf, page, index + 1, annotations.on(page, index))
    except PdfiumError:
        return Page(Sheet(index + 1), [], faults=[DAMAGED])


def _read_open_page(pdf: PdfDocument, page: PdfPage, number: int, added: Added) -> Page:
    layer, drawing = TextLayer(page), read_drawing(page)
    (top, bottom), page_area = layer.extent(), page.get_width() * page.get_height()
    result = Page(Sheet(number, top, bottom), *layer.lines(drawing.strokes, added.struck))
    result.struck, result.comments = layer.has_struck_text, added.comments
    result.faults += [LOST_NOTES] * (not added.is_whole)
    garbled = garbled_share(layer, result.lines)
    if garbled > _GARBLED:
        result.lines, result.sideways = [], []
    if garbled > _GARBLED or (not result.struck and is_scan(result.lines, drawing, page_area, top, bottom)):
        _recognise(page, result, GARBLED if garbled > _GARBLED else NO_OCR)
    else:
        result.faults += [PARTLY_GARBLED] * (garbled > _PARTLY_GARBLED)
        result.pictures = pictures_in(drawing, page_area)
    entries = [*fields(pdf, page), *added.typed]
    if result.recognised:  # its lines are measured in other units
        result.sideways = [*result.sideways, *entry_lines(entries, page, layer)]
    else:
        if not any(text in (TICKED, UNTICKED) for text, _ in entries):
            entries += drawn_ticks(drawing, layer, result.lines)
        result.lines = with_entries(result.lines, list(entry_lines(entries, page, layer)))
    lines, result.held = result.lines, [*result.lines]
    ordered = reading_order(lines)
    if not result.recognised and (result.struck or sum(len(line.cells) - 1 for line in ordered) > 2):
        result.sheet = Sheet(number, top, bottom, rules_of(drawing.strokes, layer.upright))
    result.lines = with_grids(lines, result.sheet.rules) or ordered
    return result


def _recognise(page: PdfPage, result: Page, without_ocr: str) -> None:
    """The text layer stays if OCR finds little more, as on a photograph with a caption."""
    if not ocr.is_installed():
        result.faults.append(without_ocr)
        return
    lines, sure = ocr.recognise(ocr.photograph(page))
    if not result.lines or length(lines) > 1.2 * length([*result.lines, *result.sideways]):
        result.lines, result.sideways, result.recognised = lines, [], True
    result.faults += [UNSURE] * (not sure)
    result.is_picture = not (result.recognised and lines)


def _outlines(pdf: PdfDocument) -> dict[int, dict[str, int]]:
    outlines: dict[int, dict[str, int]] = defaultdict(dict)
    for bookmark in pdf.get_toc():
        target = bookmark.get_dest()
        index = target.get_index() if target else None
        if index is not None and (key := outline_key(bookmark.get_title())):
            outlines[index + 1].setdefault(key, bookmark.level + 1)
    return outlines
