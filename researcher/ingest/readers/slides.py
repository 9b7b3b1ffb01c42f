"""PowerPoint: each slide is a section and a page, with its speaker's notes."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from researcher.core.document import Document
from researcher.ingest import limits
from researcher.ingest.readers.grids.merges import merge
from researcher.ingest.readers.grids.tables import make_table
from researcher.ingest.structure.tree import Block, Heading, Verbatim, build_document


def read(data: bytes, name: str) -> Document:
    limits.open_archive(data)
    blocks: list[Block] = []
    for page, slide in enumerate(Presentation(io.BytesIO(data)).slides, 1):
        title = slide.shapes.title
        heading = title.text_frame.text.strip() if title is not None else ""
        contents = list(_shapes((shape for shape in slide.shapes if shape != title), page))
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes is not None and notes.text.strip():
            contents.append(Verbatim(f"Speaker's notes: {notes.text}", page))
        if heading or contents:
            blocks += [Heading(heading or f"Slide {page}", 1, page), *contents]
    document = build_document(blocks, name)
    if document.title.startswith("Slide "):
        document.title = name
    return document


def _shapes(shapes: Iterable[Any], page: int) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes, page)
        elif shape.has_text_frame:
            yield from (Verbatim(paragraph.text, page) for paragraph in shape.text_frame.paragraphs)
        elif getattr(shape, "has_table", False):
            yield from make_table(_grid(shape.table), page)


def _grid(table: Any) -> list[list[str]]:
    rows = [list(row.cells) for row in table.rows]
    grid = [[cell.text for cell in row] for row in rows]
    places = ((top, left, cell) for top, row in enumerate(rows) for left, cell in enumerate(row))
    merge(grid, ((top, left, c.span_height, c.span_width) for top, left, c in places if c.is_merge_origin))
    return grid
