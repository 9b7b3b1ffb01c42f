"""From the lines of each page to a document, with a warning for whatever could not be read."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TYPE_CHECKING

from researcher.core.document import Document, Table
from researcher.ingest.readers.pdf.blocks import Outline, Typesetting, mend_page_breaks, printed_lines
from researcher.ingest.readers.pdf.layout import Line, Sheet, drop_running_lines
from researcher.ingest.readers.pdf.pictures import Picture, pictured
from researcher.ingest.structure.marks import find_marks
from researcher.ingest.structure.tree import Block, Heading, Verbatim, build_document

if TYPE_CHECKING:
    from PIL.Image import Image

RENDERED = 1200  # pixels along the longer side of a page that a model is to look at
NO_OCR = "there is no text layer on {}. To read scans, run `pip install 'researcher[ocr]'`."
UNSURE = (
    "OCR was unsure of the text on {}, or could not read all of it. Check it against the original, "
    "or set `vision_model` to have a model read it."
)
DAMAGED = "{} can't be read. Save or download the file again."


@dataclass(slots=True)
class Page:
    sheet: Sheet
    lines: list[Line]
    sideways: Sequence[Line] = ()
    recognised: bool = False  # by OCR
    fault: str = ""  # a warning, with a place for the pages that it is about
    pictures: set[Picture] = field(default_factory=set)

    @property
    def number(self) -> int:
        return self.sheet.number


def document_of(pages: Sequence[Page], outlines: Mapping[int, Outline], name: str) -> Document:
    drop_running_lines([page.lines for page in pages])
    typesetting = Typesetting([page.lines for page in pages])
    blocks: list[Block] = []
    for page in pages:
        blocks += typesetting.blocks(page.lines, page.sheet, outlines.get(page.number, {}))
        if page.sideways:
            printed = printed_lines(page.sideways, page.number)
            blocks.append(Verbatim(" ".join(line.text for line in page.sideways), page.number, printed))
    mend_page_breaks(blocks)
    _mark_title(blocks)
    document = build_document(blocks, name)
    document.ocr_pages.update(page.number for page in pages if page.recognised)
    document.pictured_pages.update(pictured([page.pictures for page in pages]))
    document.pictured_pages.update(
        page.number
        for page in pages
        if page.fault not in ("", DAMAGED) or (page.recognised and not page.lines)
    )
    for fault in dict.fromkeys(page.fault for page in pages if page.fault):
        document.warnings.append(fault.format(_named([page.number for page in pages if page.fault == fault])))
    return document


def png(picture: "Image") -> bytes:
    data = io.BytesIO()
    picture.save(data, "PNG")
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
