"""A table while its cells still know where they are printed."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from researcher.core.document import Table
from researcher.ingest.readers.pdf.cells import Cell
from researcher.ingest.readers.pdf.tables.figures import is_figure
from researcher.ingest.readers.pdf.word_boxes import UNSPACED
from researcher.ingest.structure.tree import tidy

Span = tuple[float, float]
Row = list[list[Cell]]  # what is printed in each column, line by line
Mend = Callable[[str], str]  # joins the words that a line's end has broken

_LEADER = re.compile(r"(?:\s?\.){4,}")
_LOOSE_SIGN = re.compile(r"(?<=[$€£¥(]) (?=[\d(—–-])| (?=[)%])")


@dataclass(slots=True)
class Draft:
    columns: list[Span]
    header: Row
    rows: list[Row]
    header_page: int | None = None  # if it was printed on an earlier page

    def table(self, page: int, mend: Mend) -> Table:
        printed = [(cell.text, self.header_page or page, cell.words) for held in self.header for cell in held]
        printed += [(cell.text, page, cell.words) for row in self.rows for held in row for cell in held]
        rows = tuple(filter(None, [_texts(row, mend) for row in self.rows]))
        return Table(_texts(self.header, mend), rows, page, printed=tuple(printed))


def empty_row(width: int) -> Row:
    return [[] for _ in range(width)]


def _texts(row: Row, mend: Mend) -> tuple[str, ...]:
    texts = [_text(held, mend) if held else "" for held in row]
    while texts and not texts[-1]:
        texts.pop()
    return tuple(texts)


def _text(held: list[Cell], mend: Mend) -> str:
    text = held[0].text
    for cell in held[1:]:
        closed = UNSPACED.match(text[-1]) or (text[-1] == "-" and text[-2:-1].isalpha())
        text += cell.text if closed else f" {cell.text}"
    if ".." in text or ". ." in text:
        text = _LEADER.sub("", text)
    if " " in text and is_figure(text):
        text = _LOOSE_SIGN.sub("", text)
    return tidy(mend(text))
