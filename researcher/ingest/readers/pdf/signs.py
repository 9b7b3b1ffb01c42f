"""What belongs with the next cell, or the last, however far from it: a bullet, a clause number, a unit."""

import re
from collections.abc import Iterator
from itertools import pairwise

from researcher.ingest.readers.formatting import TICKED, UNTICKED
from researcher.ingest.readers.pdf.cells import Cell, cut, joined, part, placed_words

_LEADS = re.compile(
    r"[^\w\s]|[(⁽]?\w{1,3}[)⁾]|\w{1,3}\.|\d{1,2}(?:\.\d{1,2})+\.?|[A-Za-z]+ \d{1,2}[A-Z]?[.:]"
)
_CURRENCIES, _TRAILS = ("$", "€", "£", "¥", "($"), ("%", ")", ")%", "%)")
# A column's sign is set at its left edge, and so may be nearer to the cell before than to its own figure.
_STRAY = re.compile(r"(?:(?<=[\d)%—–-]) ?| )(\(?[$€£¥])$")
_NEXT_FIGURE = re.compile(r"[\d)%] (?=[$€£¥] ?[\d(—–-])")
_INNER_SIGN = re.compile(r".[$€£¥]")
_NOTE_MARK = re.compile(r"[(⁽]\w[)⁾]")
_TICKS = (TICKED, UNTICKED)
_SIGNED = re.compile(r"[\d)] ?[$€£¥]$")


def with_signs_joined(drawn: list[Cell], bold: bool) -> list[Cell]:
    # Where a line ends in a figure and its sign, as in "1 200 €", every sign follows its figure.
    after = drawn[-1].text in _CURRENCIES[:-1] or bool(_SIGNED.search(drawn[-1].text[-3:]))
    apart = drawn
    if not after and _INNER_SIGN.search("\n".join([cell.text for cell in drawn])):
        apart = list(_with_strays_parted([piece for cell in drawn for piece in _figures(cell)]))
    cells = apart[:1]
    for cell in apart[1:]:
        ends_figure = after and cell.text in _CURRENCIES and cells[-1].text[-1].isdigit()
        marked = len(drawn) == 2 and _is_marker(cells[0].text, cell.text, bold)
        if cell.text in _TRAILS or (cells[-1].text in _CURRENCIES and cell.text not in _CURRENCIES):
            cell = joined(cells.pop(), cell, "")
        elif (
            ends_figure
            or marked
            or (cells[-1].text in _TICKS and _ticks_lead(drawn))
            or _is_note_mark(cells[-1], cell)
        ):
            cell = joined(cells.pop(), cell, " ")
        cells.append(cell)
    return cells


def _figures(cell: Cell) -> list[Cell]:
    """In a crowded table only its sign shows where the next figure starts."""
    if not _NEXT_FIGURE.search(cell.text) or any(map(str.isalpha, cell.text)):
        return [cell]
    starts, words = {found.end() for found in _NEXT_FIGURE.finditer(cell.text)}, placed_words(cell)
    return cut(cell, words, [n for n, word in enumerate(words) if word.start in starts])


def _with_strays_parted(cells: list[Cell]) -> Iterator[Cell]:
    for cell in cells[:-1]:
        if cell.text[-1] in "$€£¥" and (stray := _STRAY.search(cell.text)):
            words, start = placed_words(cell), stray.start(1)
            last = words[-1]
            edge = last.left + (last.right - last.left) * (start - last.start) / max(1, last.end - last.start)
            yield part(cell, 0, stray.start(), cell.left, words[-2].right if start == last.start else edge)
            yield part(cell, start, len(cell.text), edge, cell.right)
        else:
            yield cell
    yield cells[-1]


def _ticks_lead(cells: list[Cell]) -> bool:
    """Whether each tick has words close after it, as those in a table's column have not."""
    return cells[-1].text[-1] not in _TICKS and all(
        label.left - tick.right < 3 * (tick.right - tick.left)
        for tick, label in pairwise(cells)
        if tick.text in _TICKS
    )


def _is_note_mark(before: Cell, cell: Cell) -> bool:
    close = cell.left - before.right < cell.right - cell.left
    return close and bool(_NOTE_MARK.fullmatch(cell.text)) and any(map(str.isalpha, before.text))


def _is_marker(first: str, rest: str, bold: bool) -> bool:
    figure = rest.lstrip("$€£¥( ")[:1].isdigit() and not any(map(str.isalpha, rest))
    return bool(_LEADS.fullmatch(first) or (bold and first.isdecimal())) and not (rest[0].isdigit() or figure)
