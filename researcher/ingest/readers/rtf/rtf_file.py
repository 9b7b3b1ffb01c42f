"""Rich text. Its styles are not kept, so its structure is found as in plain text."""

import re
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from researcher.core.document import Document
from researcher.ingest import limits
from researcher.ingest.readers.rtf.tables import table_blocks, with_layout, without_layout
from researcher.ingest.readers.text import text_blocks
from researcher.ingest.structure.tree import Block, build_document

# striprtf skips these groups, but they hold footnotes and the printed numbers of clauses.
_FOOTNOTE = re.compile(r"\{(?:\\\*)?\\footnote(?![a-z])")
_LIST_NUMBER = re.compile(r"\{\\(?:listtext|pntext)(?![a-z]) ?")
_ROW_END, _CELL_END = re.compile(r"(?<=\\row)(?![a-z])"), re.compile(r"\\cell(?![a-z])")
_PARAGRAPH_WORD = re.compile(r"\\(?:(intbl|pard|par|line)(?![a-z]) ?|\\)")


def read(data: bytes, name: str) -> Document:
    limits.check_bytes(len(data), limits.TEXT_BYTES, "text")
    if not data.lstrip().startswith(b"{\\rtf"):
        raise ValueError("no RTF signature")
    source = _LIST_NUMBER.sub("{", _FOOTNOTE.sub("{ Footnote: ", data.decode("cp1252", "replace")))
    source = "".join(with_layout(_on_one_line(row)) for row in _ROW_END.split(source))
    text = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # it leaves pairs unjoined
    blocks: list[Block] = []
    for in_table, lines in groupby(text.splitlines(), lambda line: line.endswith("|")):
        if in_table:
            blocks += table_blocks(list(lines))
        else:
            blocks += text_blocks(without_layout("\n\n".join(lines)))
    return build_document(blocks, name)


def _on_one_line(source: str) -> str:
    """Without the breaks inside the cells of the row that it ends with. One cell is only a frame."""
    in_cell = False

    def replaced(word: re.Match[str]) -> str:
        nonlocal in_cell
        if word[1] in ("intbl", "pard"):
            in_cell = word[1] == "intbl"
        return "{ }" if in_cell and word[1] in ("par", "line") else word[0]

    return _PARAGRAPH_WORD.sub(replaced, source) if len(_CELL_END.findall(source)) > 1 else source
