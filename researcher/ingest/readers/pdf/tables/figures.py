"""What a cell's shape says about it: a figure belongs to a table's body, a year mostly to its header."""

import re
from functools import lru_cache

from researcher.ingest.readers.pdf.cells import Cell
from researcher.ingest.readers.pdf.layout import Line

YEAR = re.compile(r"(?<![\d,.$])(?:19|20)\d\d(?![,.]?\d)")
_FIGURE = re.compile(
    r"(?!\(?(?:19|20)\d\d(?!\d|[.,]\d))[-−–+($€£¥ ]*\.?\d[\d.,' ]*[)%$€£¥x ]*"
    r"(?:[*†⁰¹²³⁴-⁹⁽⁾ ]|,(?=[¹²³⁴-⁹⁽])|\(\w\))*"
    r"|[$€£¥ ]*[—–-]+[ %]*"
)


@lru_cache(maxsize=4096)  # each step asks again about the cells of the page
def is_figure(text: str) -> bool:
    return len(text) < 40 and bool(_FIGURE.fullmatch(text))


def figures(line: Line) -> list[Cell]:
    """Apart from the first cell, which may be a row's number."""
    return [cell for cell in line.cells[1:] if is_figure(cell.text)]


def is_note(text: str) -> bool:
    """Such as "(in millions)"."""
    return text[0] == "(" and text[-1] == ")" and not is_figure(text)


def shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)
