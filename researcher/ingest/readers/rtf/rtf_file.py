"""Rich text. Its styles are not kept, so its structure is found as in plain text."""

from itertools import groupby

from researcher.core.document import Document
from researcher.ingest import limits
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.readers.rtf.reader import Reader
from researcher.ingest.readers.rtf.tokens import tokens
from researcher.ingest.readers.text import text_blocks
from researcher.ingest.structure.tree import Block, build_document


def read(data: bytes, name: str) -> Document:
    limits.check_bytes(len(data), limits.TEXT_BYTES, "text")
    if not (source := data.removeprefix(b"\xef\xbb\xbf").lstrip()).startswith(b"{\\rtf"):
        raise ValueError("no RTF signature")
    remarks = Remarks()
    blocks: list[Block] = []
    for are_lines, items in groupby(
        Reader(remarks).story(tokens(source[1:])), lambda item: isinstance(item, str)
    ):
        if are_lines:
            blocks += text_blocks("\n\n".join(map(str, items)))
        else:
            blocks += (item for item in items if not isinstance(item, str))
    return remarks.added_to(build_document(blocks, name))
