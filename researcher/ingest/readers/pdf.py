"""PDF."""

import pypdfium2

from researcher.core.document import Document, Paragraph
from researcher.ingest.readers.text import text_blocks
from researcher.ingest.structure import build_document


def read(data: bytes, name: str) -> Document:
    blocks = []
    for n, page in enumerate(pypdfium2.PdfDocument(data), 1):
        blocks += [Paragraph(b.text, n) for b in text_blocks(page.get_textpage().get_text_range())]
    return build_document(blocks, name)
