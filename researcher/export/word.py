"""A page as a Word file."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Emu, Pt, RGBColor

from researcher.core.plain_text import plain
from researcher.export.blocks import Block, Grid, Heading, Quotation, Text
from researcher.export.colours import HEADER, QUIET, UNSURE

_SHORT_SIDE, _LONG_SIDE, _MARGIN = Cm(21), Cm(29.7), Cm(2)


def word_file(blocks: Sequence[Block]) -> bytes:
    document = docx.Document()
    _set_up(document, is_wide=any(isinstance(block, Grid) for block in blocks))
    for block in blocks:
        match block:
            case Heading(text, level):
                document.add_heading(plain(text), level)
            case Text(text, is_strong, is_aside):
                run = document.add_paragraph(style="Caption" if is_aside else None).add_run(plain(text))
                run.bold = is_strong
            case Quotation(text, place):
                document.add_paragraph(plain(text), "Quote").paragraph_format.keep_with_next = bool(place)
                if place:
                    document.add_paragraph(plain(place), "Caption").paragraph_format.left_indent = Cm(0.8)
            case Grid():
                _add_grid(document, block)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _set_up(document: Document, *, is_wide: bool) -> None:
    page, about, styles = document.sections[0], document.core_properties, document.styles
    page.orientation = WD_ORIENT.LANDSCAPE if is_wide else WD_ORIENT.PORTRAIT
    page.page_width, page.page_height = (_LONG_SIDE, _SHORT_SIDE) if is_wide else (_SHORT_SIDE, _LONG_SIDE)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    about.author = about.comments = ""  # or they name the library
    about.created = about.modified = datetime.now(UTC)
    styles["Normal"].font.name, styles["Normal"].font.size = "Calibri", Pt(10.5)
    styles["Normal"].paragraph_format.space_after = Pt(5)
    styles["Title"].font.size = Pt(20)
    styles["Quote"].font.italic, styles["Quote"].paragraph_format.left_indent = False, Cm(0.8)
    styles["Quote"].paragraph_format.space_after = Pt(2)
    styles["Caption"].font.bold, styles["Caption"].font.color.rgb = False, RGBColor.from_string(QUIET)


def _add_grid(document: Document, grid: Grid) -> None:
    table = document.add_table(0, len(grid.header), "Table Grid")
    share = (_LONG_SIDE - 2 * _MARGIN) // (len(grid.header) + 1)
    for n, column in enumerate(table.columns):
        column.width = Emu(share * (1 + (not n)))  # a file's name is long
    for n, own in enumerate([[(name, False) for name in grid.header], *grid.rows]):
        row = table.add_row()
        for name in ("cantSplit", "tblHeader")[: 1 + (not n)]:  # the header comes again on each page
            row._tr.get_or_add_trPr().append(parse_xml(f"<w:{name} {nsdecls('w')}/>"))
        for cell, (text, is_unsure) in zip(row.cells, own, strict=True):
            run = cell.paragraphs[0].add_run(plain(text))
            run.font.size, run.bold = Pt(9), not n
            if fill := UNSURE if is_unsure else HEADER * (not n):
                shade = f'<w:shd {nsdecls("w")} w:val="clear" w:color="auto" w:fill="{fill}"/>'
                cell._tc.get_or_add_tcPr().append(parse_xml(shade))
    document.add_paragraph()
