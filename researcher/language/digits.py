"""What a run of digits is worth: which of its marks groups the thousands, and which opens the fraction."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

DecimalMark = Literal[".", ","]

RAISED, LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"  # `str.isdigit` takes them for digits; `\d` does not
NOTE_MARK = rf"⁽?[{RAISED}]{{1,3}}⁾?(?:, ?⁽?[{RAISED}]{{1,3}}⁾?){{0,8}}"  # "²", "⁽¹⁾", "¹,²"
GROUPED = r"\d{1,3}(?:[,.]\d{3}){1,6}"
# All that could be one figure, though "12 400" may as well be two.
RUN = r"\d{1,15}(?:(?:[.,'’]|\s(?=\d{3}\b))\d{1,3}){0,6}"
_OTHER: dict[str, DecimalMark] = {".": ",", ",": "."}
_SPACING = re.compile(r"[^\d.,]")
_MARK = re.compile("[.,]")
_SHIFTED = re.compile(f"[{RAISED}]")


def unmarked(text: str) -> str:
    """Of the same length, for patterns to search. To them a raised digit is part of the word before it."""
    return text if text.isascii() else _SHIFTED.sub("~", text)


def read_digits(digits: str, mark: DecimalMark | None = None, *, dot_groups: bool = False) -> Decimal | None:
    """None for what only looks like a number, such as "12.2.3".

    Unless `mark` is known, it is the one that the digits show. "1,250" shows none and is 1250, as "1.250" is
    with `dot_groups`.
    """
    if digits.isdecimal():
        return Decimal(digits)
    digits = _SPACING.sub("", digits)
    mark = mark or _shown(digits) or ("," if dot_groups and "." in digits else ".")
    whole, marked, fraction = digits.partition(mark)
    groups = whole.split(_OTHER[mark])
    if not all(groups) or (marked and not fraction.isdecimal()):
        return None
    if len(groups) > 1 and (len(groups[-1]) != 3 or any(len(group) > 3 for group in groups)):
        return None
    return Decimal("".join(groups) + (f".{fraction}" if marked else ""))


def decimal_mark(figures: Iterable[str]) -> DecimalMark | None:
    """Of runs of digits that are all written one way, as a column's are. None if none of them shows it."""
    plain = (_SPACING.sub("", digits) for digits in figures if not digits.isdecimal())
    found: DecimalMark | None = None
    for digits in plain:
        if (mark := _shown(digits)) and mark != found and read_digits(digits, mark) is not None:
            if mark == ",":
                return mark
            found = mark
    return found


def read_as_grouped(run: str) -> Decimal:
    """Any `RUN`, well formed or not, with every mark that could group taken to: "1.250" is 1250."""
    *groups, last = re.split(r"\D", run)
    return Decimal("".join(groups) + ("." if groups and len(last) < 3 else "") + last)


def _shown(digits: str) -> DecimalMark | None:
    marks, parts = _MARK.findall(digits), _MARK.split(digits)
    if not marks:
        return None
    if len(marks) == 1 and len(parts[1]) == 3 and len(parts[0]) <= 3 and int(parts[0]) > 0:
        return None
    if len(marks) > 1 and marks[-1] == marks[0]:
        return _OTHER[marks[0]]
    return "," if marks[-1] == "," else "."
