"""From the lines of each page to a document, with a warning for whatever could not be read."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from typing import TYPE_CHECKING

from researcher.core.document import Document, Paragraph, Section, Table
from researcher.ingest.readers.formatting import STRUCK
from researcher.ingest.readers.pdf.blocks import Outline, Typesetting, mend_page_breaks, printed_lines
from researcher.ingest.readers.pdf.layout import Line, Sheet, drop_running_lines
from researcher.ingest.readers.pdf.pictures import Picture, pictured
from researcher.ingest.structure.marks import find_marks
from researcher.ingest.structure.tree import Block, Heading, Verbatim, build_document, tidy

if TYPE_CHECKING:
    from PIL.Image import Image

RENDERED = 1200  # pixels along the longer side of a page that a model is to look at
NO_OCR = "there is no text layer on {}. To read scans, run `pip install 'researcher[ocr]'`."
UNSURE = (
    "OCR was unsure of the text on {}, or could not read all of it. Check it against the original. "
    "For a script such as Cyrillic, install Tesseract with that language, or set `vision_model`."
)
GARBLED = (
    "the text layer of {} doesn't say which letters it draws. "
    "To read it as a scan, run `pip install 'researcher[ocr]'`."
)
PARTLY_GARBLED = (
    "some letters on {} are in a font that doesn't say what they are. Check against the original."
)
DAMAGED = "{} can't be read. Save or download the file again."
LOST_NOTES = "a note or typed text on {} can't be read. Save the file again."
_DROPPED = "much of the text on {} was not kept. Check it against the original."
_ALL_STRUCK = "all of its text is struck out."
_KEPT = 0.8  # of a page's text
_FEWEST_LOST = 5  # words
_WORD = re.compile(r"[^\W\d]{3,}")


@dataclass(slots=True)
class Page:
    sheet: Sheet
    lines: list[Line]
    sideways: Sequence[Line] = ()
    held: Sequence[Line] = ()  # as they were before they were put in order
    recognised: bool = False  # by OCR
    is_picture: bool = False  # the whole of it, and OCR added nothing
    struck: bool = False
    comments: Sequence[str] = ()
    faults: list[str] = field(default_factory=list)  # warnings, each with a place for the pages that have it
    pictures: set[Picture] = field(default_factory=set)

    @property
    def number(self) -> int:
        return self.sheet.number


def document_of(pages: Sequence[Page], outlines: Mapping[int, Outline], name: str) -> Document:
    running = drop_running_lines([page.lines for page in pages])
    typesetting = Typesetting([page.lines for page in pages])
    blocks: list[Block] = []
    for page, margins in zip(pages, running, strict=True):
        own = list(typesetting.blocks(page.lines, page.sheet, outlines.get(page.number, {})))
        page.faults += [_DROPPED] * _has_lost_much(page.held, own, margins)
        blocks += own
        if page.sideways:
            printed = printed_lines(page.sideways, page.number)
            blocks.append(Verbatim(" ".join(line.text for line in page.sideways), page.number, printed))
    mend_page_breaks(blocks)
    _mark_title(blocks)
    document = build_document(blocks, name)
    if any(page.struck for page in pages):
        document.notes.append(STRUCK)
        document.warnings += [_ALL_STRUCK] * (not document.sections)
    if comments := [Paragraph(tidy(text), page.number) for page in pages for text in page.comments]:
        document.sections.append(Section("", "Comments", "Comments", 1, comments[0].page, [*comments]))
    document.ocr_pages.update(page.number for page in pages if page.recognised)
    document.pictured_pages.update(pictured([page.pictures for page in pages]))
    document.pictured_pages.update(
        page.number for page in pages if page.is_picture or set(page.faults) - {DAMAGED, LOST_NOTES}
    )
    for fault in dict.fromkeys(fault for page in pages for fault in page.faults):
        document.warnings.append(
            fault.format(_named([page.number for page in pages if fault in page.faults]))
        )
    return document


def _has_lost_much(held: Sequence[Line], blocks: Sequence[Block], running: Sequence[Line]) -> bool:
    """By its length first, which is quick. But text that was drawn twice is no loss."""
    kept = [line.text for line in running]
    for block in blocks:
        kept += (
            chain([block.caption], block.header, *block.rows) if isinstance(block, Table) else [block.text]
        )
    texts = [cell.text for line in held for cell in line.cells]
    if sum(map(len, kept)) >= _KEPT * sum(map(len, texts)):
        return False
    words = set(_WORD.findall(" ".join(texts)))
    lost = words - set(_WORD.findall(" ".join(kept)))
    return len(lost) > max(_FEWEST_LOST, (1 - _KEPT) * len(words))


def png(picture: "Image") -> bytes:
    data = io.BytesIO()
    picture.save(data, "PNG")
    return data.getvalue()


def jpeg(picture: "Image") -> bytes:
    """For a screen. A PNG of a scan takes a second to make."""
    data = io.BytesIO()
    picture.convert("RGB").save(data, "JPEG", quality=88, subsampling=0)
    return data.getvalue()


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
