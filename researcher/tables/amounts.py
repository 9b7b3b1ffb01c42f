"""A figure with its scale and unit: read from a cell, and written for an answer."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from researcher.language.currencies import SIGN, currency_of
from researcher.language.dates import YEAR, find_dates
from researcher.language.digits import DecimalMark
from researcher.language.quantities import SCALE, Quantity, find_quantities, read_figure, without_note_marks
from researcher.tables.units import scale_name, units_in

PERCENT, POINTS = "%", "percentage points"
_NIL = re.compile(rf"(?:{SIGN})? ?[-–—−]+ ?%?|nil", re.IGNORECASE)
_NOTE_MARK = re.compile(r"(?<=[\d)%])(?:\s*(?:\(\w\)|[*†‡]))+$")
_DIGITS = re.compile(r"\d[\d,.]*\d|\d")
_SIGN = re.compile(SIGN)
_OWN_SCALE = re.compile(rf"\d\)?[\s-]?({SCALE})")
_OUTSIDE = re.compile(rf"\)( ?{SCALE})$")  # "(1.2) million"
_LONGEST = 60  # characters
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}


@dataclass(frozen=True, slots=True)
class Amount:
    value: Decimal  # as it is displayed, so before the scale
    scale: int | None = None  # None where nothing states one
    currency: str = ""
    unit: str = ""  # any other: "%", "days"

    def shown(self, places: int | None = None) -> str:
        """One figure, first, with its sign, scale and unit."""
        value = abs(self.value)
        if places is not None:
            value = value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
        sign = "-" if self.value < 0 and value else ""
        currency = self.currency if _SIGN.fullmatch(self.currency) else ""
        code = currency_of(self.currency) if self.currency and not currency else ""
        before, code = (_SIGNS[code], "") if code in _SIGNS else (currency, code)
        after = " ".join(filter(None, (scale_name(self.scale or 1), code, self.unit)))
        return f"{sign}{before}{value:,f}{after if after == PERCENT else f' {after}'}".strip()


@lru_cache(20_000)
def amount_in(cell: str, mark: DecimalMark | None = None) -> Amount | None:
    """The one figure that a cell holds, with what the cell itself says of its unit. A dash is zero."""
    if len(cell) > _LONGEST:
        return None
    cell = without_note_marks(cell)
    if _NIL.fullmatch(cell):
        return Amount(Decimal(0), unit=PERCENT * cell.endswith(PERCENT))
    text = (
        without_note_marks(_NOTE_MARK.sub("", cell)).replace("–", "-").replace("(−", "(").replace("(-", "(")
    )
    text = _OUTSIDE.sub(r"\1)", text)
    if figure := read_figure(re.sub(r"(?<=[()$€£¥-])\s+|\s+(?=[)%])", "", text), mark):
        return None if figure.unit and figure.unit in "<>≤≥~#" else amount_of(figure, text)
    text = re.sub(r"(?<=\.\d)(?=[a-z]\b)|(?<=\.\d\d)(?=[a-z]\b)", " ", text)  # "2.5x"
    is_bracketed = text.startswith("(") and text.endswith(")")
    text = f"-{text[1:-1]}" if is_bracketed else text
    found = find_quantities(text)
    if len(found) != 1 or found[0].start or not _DIGITS.search(text) or find_dates(text):
        return None
    amount = amount_of(found[0], text[: found[0].end])
    rest = text[found[0].end :].strip()
    return Amount(amount.value, amount.scale, amount.currency, f"{amount.unit} {rest}".strip())


def amount_of(figure: Quantity, written: str) -> Amount:
    """The value of "$4.2 million" is 4.2."""
    word = _OWN_SCALE.search(written) if figure.kind != "duration" else None
    scale = units_in(f"${word[1]}").scale if word else None
    sign = _SIGN.search(written)
    currency = (sign[0] if sign else figure.unit) if figure.kind == "amount" else ""
    unit = "" if currency else figure.unit + "s" * (figure.kind == "duration")
    return Amount(
        Decimal(f"{(figure.value / scale).normalize():f}") if scale else figure.value, scale, currency, unit
    )


@lru_cache(20_000)
def is_figure(cell: str) -> bool:
    """Whether it is a value, and not a period or a unit such as a header has."""
    amount = amount_in(cell)
    is_period = bool(YEAR.match(cell) and not re.search("[,.]", cell))
    return amount is not None and not is_period and not re.search(r"(?<![\d,.])000", cell)
