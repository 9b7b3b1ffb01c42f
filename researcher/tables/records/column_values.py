"""Read a column's figures or dates. The whole column decides its separators and its date order."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal

from researcher.language.currencies import currency_of, has_decimal_comma, is_currency
from researcher.language.dates import Order, read_day
from researcher.language.digits import DecimalMark, decimal_mark
from researcher.language.quantities import digits_of, read_figure, unit_as_written

_CODE = re.compile(r"0\d+|\d{16,}")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_ORDERS: tuple[Order, ...] = ("day first", "month first", "month first, even with dots")


@dataclass(frozen=True, slots=True)
class Figures:
    values: dict[str, Decimal]  # by the cell's text
    units: dict[str, str]  # likewise, for those that have one: "EUR", "%"
    doubt: str | None  # why the values are only the likeliest reading


@dataclass(frozen=True, slots=True)
class Clues:
    """What the rest of the file says of the decimal mark."""

    shown: DecimalMark | None = None  # by the other columns' figures
    usual: DecimalMark | None = None  # for a file with its delimiter


def mark_shown(cells: Iterable[str]) -> DecimalMark | None:
    return decimal_mark(filter(None, map(digits_of, cells)))


def figures_of(cells: Collection[str], name: str, clues: Clues) -> Figures:
    """None of them if they are codes, such as "007"."""
    digits = {cell: found for cell in cells if (found := cell if cell.isdecimal() else digits_of(cell))}
    if any(map(_CODE.fullmatch, digits.values())):
        return Figures({}, {}, None)
    mark, doubt = decimal_mark(digits.values()), None
    if not mark and (
        open_ones := {cell: m[1] for cell, run in digits.items() if (m := _TWO_WAYS.fullmatch(run))}
    ):
        mark, is_sure = _likeliest_mark(open_ones, digits, name, clues)
        if not is_sure:
            doubt = (
                f'"{next(iter(open_ones))}" in {name} could be in thousands or have three decimals. '
                "Write one figure with two decimals, or all with no thousands separator"
            )
    values, units = {}, {}
    for cell in digits:
        if cell.isdecimal():
            values[cell] = Decimal(cell)
        elif figure := read_figure(cell, mark):
            values[cell] = figure.value
            if figure.unit:
                units[cell] = figure.unit
    return Figures(values, units, doubt)


def _likeliest_mark(
    open_ones: dict[str, str], digits: dict[str, str], name: str, clues: Clues
) -> tuple[DecimalMark | None, bool]:
    """Where every mark has three digits after it, and whether that is sure. None leaves it to each cell."""
    if len(written := set(open_ones.values())) > 1:
        return None, False
    is_dot = written == {"."}
    as_groups: DecimalMark = "," if is_dot else "."
    if any(
        cell[-1].isalpha() and re.search(r"\d ?(?:[kmb]n?|mio|[mb]illion)\b", cell, re.I)
        for cell in open_ones
    ):
        return None, True  # "$1.250 million"
    # Whoever gave 1.250 its last nought as a decimal would have written 500.000, not 500.
    keeps_noughts = any(digits[cell].endswith("0") for cell in open_ones)
    if keeps_noughts and any(len(run) == 3 and run.isdecimal() for run in digits.values()):
        return as_groups, True
    if clues.shown:
        return clues.shown, True
    currency = next((unit for cell in open_ones if is_currency(unit := unit_as_written(cell))), "")
    if not is_dot:  # money has no third decimal
        return ".", clues.usual != "," or bool(currency or currency_in(name))
    if has_decimal_comma(currency_of(currency)):
        return ",", True
    if clues.usual == ",":  # but whoever groups 1.250 would also group 4000
        return ",", not any(len(run) > 3 and run.isdecimal() for run in digits.values())
    return ".", clues.usual == "." and not has_decimal_comma(currency_of(currency_in(name)))


def currency_in(name: str) -> str:
    """Of a column named like "Amount (€)" or "price_EUR"."""
    parts = re.split(r"[\s_,()\[\]]+", name)
    found = [part for part in parts if is_currency(part) and not part.islower()]
    return found[0] if len(found) == 1 else ""


def unit_of(cells: Iterable[str], figures: Figures, name: str) -> tuple[str, str | None]:
    """The column's unit as it is displayed, and why its figures can't be added, if they can't."""
    counts = Counter(cell for cell in cells if figures.values.get(cell))
    examples = {figures.units.get(cell, ""): cell for cell in reversed(counts)}
    if "%" not in examples:
        examples.pop("", None)  # a currency sign is often on the first row alone
    if len(examples) > 1:
        what = "currencies" if all(is_currency(unit_as_written(x)) for x in examples.values()) else "units"
        listed = " and ".join(f'"{cell}"' for cell in list(examples.values())[:3])
        return "", f"{name} mixes {what}, as in {listed}. Give each a column of its own, or convert them"
    unit = unit_as_written(next(iter(examples.values()), ""))
    return unit if unit == "%" or is_currency(unit) else currency_in(name), None


def dates_of(cells: Collection[str], name: str) -> tuple[dict[str, str], str | None]:
    """In ISO form; or none, and why, where 03/04/2026 could be either way round."""
    # Only a date that opens with a short number depends on the order.
    loose = [cell for cell in cells if not cell[:3].isdecimal()]
    fixed = {cell: str(day) for cell in cells if cell[:3].isdecimal() and (day := read_day(cell))}
    one, other, dotted = ({c: str(day) for c in loose if (day := read_day(c, order))} for order in _ORDERS)
    other = dotted if dotted.keys() - other.keys() else other
    if one == other or one.keys() > other.keys():
        return fixed | one, None
    if other.keys() > one.keys():
        return fixed | other, None
    if one.keys() == other.keys():
        cause = f'"{next(c for c in one if one[c] != other[c])}" in {name} could be day first or month first'
    else:
        days, months = (next(c for c in a if c not in b) for a, b in ((one, other), (other, one)))
        cause = f'{name} has both "{days}", day first, and "{months}", month first'
    return {}, f"{cause}. Write the dates as 2026-04-25"
