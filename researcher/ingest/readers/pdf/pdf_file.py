"""PDF: read each page's lines, put them in order, and find the paragraphs, headings and tables."""

import threading
from collections import defaultdict
from contextlib import closing

import pypdfium2.raw as pdfium
from pypdfium2 import PdfDocument, PdfiumError

from researcher.core.document import Document
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.readers.pdf import ocr
from researcher.ingest.readers.pdf.blocks import outline_key
from researcher.ingest.readers.pdf.drawing import read_drawing
from researcher.ingest.readers.pdf.form_fields import field_lines
from researcher.ingest.readers.pdf.layout import Sheet, reading_order
from researcher.ingest.readers.pdf.pages import DAMAGED, NO_OCR, RENDERED, UNSURE, Page, document_of, png
from researcher.ingest.readers.pdf.pictures import pictures_in
from researcher.ingest.readers.pdf.rules import Rules, rules_of
from researcher.ingest.readers.pdf.tables.grids import with_grids
from researcher.ingest.readers.pdf.text_layer import TextLayer

_PDFIUM = threading.Lock()  # it is not thread-safe
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)


def read(data: bytes, name: str) -> Document:
    with _PDFIUM, closing(_open(data)) as pdf:
        limits.check(len(pdf), limits.PAGES, "pages")
        pdf.init_forms()
        pages = [_read_page(pdf, n) for n in range(len(pdf))]
        outlines = _outlines(pdf)
    return document_of(pages, outlines, name)


def render(data: bytes, page: int) -> bytes:
    """A PNG. Pages count from 1."""
    with _PDFIUM, closing(_open(data)) as pdf:
        pdf.init_forms()
        with (
            closing(pdf[page - 1]) as sheet,
            closing(sheet.render(RENDERED / max(sheet.get_size()))) as shown,
        ):
            return png(shown.to_pil())


def _open(data: bytes) -> PdfDocument:
    try:
        return PdfDocument(data)
    except PdfiumError as error:
        if error.err_code in _LOCKED:
            raise UnreadableFile("it is locked with a password. Save a copy with no password.") from error
        raise


def _read_page(pdf: PdfDocument, index: int) -> Page:
    try:
        with closing(pdf[index]) as page:
            layer, drawing = TextLayer(page), read_drawing(page)
            lines, sideways = layer.lines()
            scanned = ocr.is_scan(page, lines)
            fault = NO_OCR if scanned else ""
            if recognised := scanned and ocr.is_installed():
                found, sure = ocr.recognise(ocr.photograph(page))
                lines, fault = found or lines, "" if sure else UNSURE
            lines += field_lines(pdf, page, layer)
            ordered = reading_order(lines)
            tabular = not scanned and sum(len(line.cells) - 1 for line in ordered) > 2
            rules = rules_of(drawing.strokes, layer.upright) if tabular else Rules()
            sheet = Sheet(index + 1, *layer.extent(), rules)
            pictures = set() if scanned else pictures_in(drawing, page.get_width() * page.get_height())
    except PdfiumError:
        return Page(Sheet(index + 1), [], fault=DAMAGED)
    return Page(sheet, with_grids(lines, rules) or ordered, sideways, recognised, fault, pictures)


def _outlines(pdf: PdfDocument) -> dict[int, dict[str, int]]:
    outlines: dict[int, dict[str, int]] = defaultdict(dict)
    for bookmark in pdf.get_toc():
        target = bookmark.get_dest()
        index = target.get_index() if target else None
        if index is not None and (key := outline_key(bookmark.get_title())):
            outlines[index + 1].setdefault(key, bookmark.level + 1)
    return outlines
