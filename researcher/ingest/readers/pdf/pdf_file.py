"""PDF: read each page's lines, put them in order, and find the paragraphs, headings and tables."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby

import pypdfium2.raw as pdfium
from pypdfium2 import PdfDocument, PdfiumError

from researcher.core.document import Document, Table
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.readers.pdf import ocr
from researcher.ingest.readers.pdf.blocks import Typesetting, mend_page_breaks, outline_key, printed_lines
from researcher.ingest.readers.pdf.form_fields import field_lines
from researcher.ingest.readers.pdf.layout import Line, Sheet, drop_running_lines, reading_order
from researcher.ingest.readers.pdf.rules import Rules, read_rules
from researcher.ingest.readers.pdf.tables.grids import with_grids
from researcher.ingest.readers.pdf.text_layer import TextLayer
from researcher.ingest.structure.marks import find_marks
from researcher.ingest.structure.tree import Block, Heading, Verbatim, build_document

_PDFIUM = threading.Lock()  # it is not thread-safe
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)


@dataclass(slots=True)
class _Page:
    sheet: Sheet
    lines: list[Line]
    sideways: Sequence[Line] = ()
    scanned: bool = False
    damaged: bool = False

    @property
    def number(self) -> int:
        return self.sheet.number


def read(data: bytes, name: str) -> Document:
    with _PDFIUM, closing(_open(data)) as pdf:
        limits.check(len(pdf), limits.PAGES, "pages")
        pdf.init_forms()
        pages = [_read_page(pdf, n) for n in range(len(pdf))]
        outlines = _outlines(pdf)
    drop_running_lines([page.lines for page in pages])
    typesetting = Typesetting([page.lines for page in pages])
    blocks: list[Block] = []
    for page in pages:
        blocks += typesetting.blocks(page.lines, page.sheet, outlines[page.number])
        if page.sideways:
            printed = printed_lines(page.sideways, page.number)
            blocks.append(Verbatim(" ".join(line.text for line in page.sideways), page.number, printed))
    mend_page_breaks(blocks)
    _mark_title(blocks)
    document = build_document(blocks, name)
    scans = [page.number for page in pages if page.scanned]
    if ocr.is_installed():
        document.ocr_pages.update(scans)
    elif scans:
        document.warnings.append(
            f"there is no text layer on {_named(scans)}. To read scans, run `pip install 'researcher[ocr]'`."
        )
    if damaged := [page.number for page in pages if page.damaged]:
        document.warnings.append(f"{_named(damaged)} can't be read. Save or download the file again.")
    return document


def _open(data: bytes) -> PdfDocument:
    try:
        return PdfDocument(data)
    except PdfiumError as error:
        if error.err_code in _LOCKED:
            raise UnreadableFile("it is locked with a password. Save a copy with no password.") from error
        raise


def _read_page(pdf: PdfDocument, index: int) -> _Page:
    try:
        with closing(pdf[index]) as page:
            layer = TextLayer(page)
            lines, sideways = layer.lines()
            scanned = ocr.is_scan(page, lines)
            if scanned and ocr.is_installed():
                lines = ocr.recognise(page) or lines
            lines += field_lines(pdf, page, layer)
            ordered = reading_order(lines)
            # Looking through a page's objects is slow, so it is done only where there may be a table.
            tabular = not scanned and sum(len(line.cells) - 1 for line in ordered) > 2
            rules = read_rules(page, layer.upright) if tabular else Rules()
            sheet = Sheet(index + 1, *layer.extent(), rules)
    except PdfiumError:
        return _Page(Sheet(index + 1), [], damaged=True)
    return _Page(sheet, with_grids(lines, rules) or ordered, sideways, scanned)


def _outlines(pdf: PdfDocument) -> dict[int, dict[str, int]]:
    outlines: dict[int, dict[str, int]] = defaultdict(dict)
    for bookmark in pdf.get_toc():
        target = bookmark.get_dest()
        index = target.get_index() if target else None
        if index is not None and (key := outline_key(bookmark.get_title())):
            outlines[index + 1].setdefault(key, bookmark.level + 1)
    return outlines


def _mark_title(blocks: list[Block]) -> None:
    """The first page's most prominent line. Metadata is too often a template's name, or a file's."""
    opening = [(n, block) for n, block in enumerate(blocks[:15]) if not isinstance(block, Table)]
    headings = [(n, block) for n, block in opening if isinstance(block, Heading) and block.page == 1]
    if not headings:
        return
    n, title = min(headings, key=lambda found: (not found[1].guessed, found[1].rank))
    peers = sum(isinstance(block, Heading) and block.rank == title.rank for block in blocks)
    if peers == 1 and (title.guessed or n == 0) and not any(find_marks(title.text, n, inline=False)):
        blocks[n] = replace(title, rank=0, guessed=True)


def _named(pages: Sequence[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {listed}"
