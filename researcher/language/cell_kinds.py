"""What a table's cell looks like, before anything is known of its column."""

from functools import lru_cache
from typing import Literal

from researcher.language.dates import read_day
from researcher.language.quantities import digits_of

# A code is any other text with a digit in it, such as "INV-7" or "Q1".
CellKind = Literal["blank", "figure", "date", "code", "words"]
VALUES: tuple[CellKind, ...] = ("figure", "date")
_BLANKS = {"", "-", "–", "—", "n/a", "na", "null"}


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> CellKind:
    if not any(map(str.isdecimal, cell)):
        return "blank" if cell.lower().strip("$€£ ") in _BLANKS else "words"
    if cell.isdecimal():
        return "figure"
    return "date" if len(cell) > 5 and read_day(cell) else "figure" if digits_of(cell) else "code"
