"""Numbers, amounts, percentages and durations, in digits or in words."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from researcher.language import currencies
from researcher.language.currencies import BEFORE_FIGURE, CODE, SIGN, currency_of, has_decimal_comma
from researcher.language.digits import (
    NOTE_MARK,
    RAISED,
    RUN,
    DecimalMark,
    read_as_grouped,
    read_digits,
    unmarked,
)

Kind = Literal["number", "amount", "percentage", "duration"]


@dataclass(frozen=True, slots=True)
class Quantity:
    """`unit` is a currency code, "%", a singular unit of time ("day", "business day"), or empty.

    A cell's number keeps whatever mark stands beside it, such as "°".
    """

    kind: Kind
    value: Decimal
    unit: str
    start: int
    end: int


_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_UNITS.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "mm": 10**6, "mln": 10**6, "b": 10**9, "bn": 10**9}
# These follow the digits with or without a space, as the short ones may in an amount.
_OTHER_SCALES = {"mio": 10**6, "millione": 10**6, "millioni": 10**6, "lakh": 10**5, "crore": 10**7}
_ALL_SCALES = _SCALES | _SHORT_SCALES | _OTHER_SCALES

# "(?a:" because "ı" would match "i" when case is ignored, and then be missing from the tables.
_SMALL = (
    rf"(?a:(?:{'|'.join(_TENS.split())})(?:[- ](?:{'|'.join(_UNITS.split()[1:10])}))?|{'|'.join(_WORDS)})\b"
)
_SCALE = rf"(?a:{'|'.join(_SCALES)})\b"
_IN_WORDS = rf"(?:{_SMALL}|a(?= {_SCALE}))(?:[- ]{_SCALE}(?:(?: and)?[- ]{_SMALL})?){{0,8}}"
_IN_DIGITS = (
    r"\d{1,3}(?:[\u00a0\u202f\u2009'’]\d{3}){1,6}(?:[.,]\d{1,6})?"
    r"|\d{1,3}(?: \d{3}){1,6}(?:[.,]\d{1,2})?(?= ?(?:€|EUR|CHF|euro|kr|zł))"  # or it is two numbers
    r"|(?:(?<=€)|(?<=€ )|(?<=EUR |CHF ))\d{1,3}(?: \d{3}){1,6}(?:[.,]\d{1,2})?"
    r"|\d{1,24}(?:[.,]\d{1,12}){0,7}"
)
_NUMBER = re.compile(
    rf"(?P<minus>(?<![^\s(|])[-−])?(?:(?P<currency>{BEFORE_FIGURE})\s?|(?<!\w)(?<!\d[.,]))"
    rf"(?:(?P<digits>{_IN_DIGITS})(?![.,]?\d)|(?P<words>{_IN_WORDS}))",
    re.IGNORECASE,
)
SCALE = rf"(?ai:{'|'.join(_ALL_SCALES)})\b(?:(?<=[Mm]io)\.(?= ))?"
_SCALE_AFTER = re.compile(rf"(?P<gap>[\s-]?)(?P<word>{SCALE})")
# Contracts say a figure twice: "sixty (60) days", "five percent (5%)", "30 (thirty) days".
_ECHO = re.compile(rf"\s?\((?:(?:{SIGN})?[\d.,]{{1,24}}\s?%?|{_IN_WORDS})\)", re.IGNORECASE)
_UNIT = re.compile(
    r"[\s-]?(?:(?P<percent>%|per\s?cent(?:age points?)?\b)"
    rf"|(?P<currency>(?:{SIGN}|{CODE}\b)(?!\s?\d)|(?:U\.?S\.? )?(?P<name>{currencies.NAME}))"
    r"|(?:(?:full|consecutive|further|additional|more|clear|calendar|(?P<business>business|working))[\s-]){0,3}"
    r"(?P<time>second|minute|hour|day|night|week|fortnight|month|quarter|year|decade)s?\b)",
    re.IGNORECASE,
)
# A cell holds one figure, so its spaces group, its brackets mean minus, and any mark is its unit.
_MARK = r"[^\w\s.,()+−–—‒-]"
_CELL = re.compile(
    rf"(?P<sign>[-−–—‒(]\s?)?(?P<before>{BEFORE_FIGURE}|{_MARK}|[A-Z]{{3}}(?= ))?\s?(?P<inner>[-−–—‒+(])?"
    rf"(?P<digits>\d(?:[\d.,'’\s]{{0,24}}\d)?|\.\d{{1,15}})(?:[.,][-–—]{{1,2}})?"  # "12,–" has no cents
    rf"(?:\s?(?P<scale>{SCALE}))?\)?(?P<behind>[-−–])?"
    rf"\s?(?P<after>{_MARK}|[A-Z]{{3}}|{currencies.NAME})?\)?(?P<last>[-−–])?"
)
_EXPONENT = re.compile(r"[-+]?\d(?:[.,]\d{1,20})?[Ee][-+]\d\d?")  # "1E5" is as likely a code
# Nobody writes 100 as "10²", so that is 10 with a footnote's mark.
_POWER = re.compile(
    r"(?:(?P<factor>\d{1,6}(?:[.,]\d{1,12})?) ?[×x·] ?|(?!10[¹²](?!\w)))"
    rf"10(?P<exponent>⁻?[{RAISED}]{{1,2}})"
)
_NOTE_MARKS = re.compile(rf"(?: ?{NOTE_MARK}){{1,4}}$")
_AREA = re.compile(r"[\d.,\s]{1,24}(?:[kcmd]?m|ft)[²³]")
_RUN = re.compile(RUN)
_PLAINLY_SCALED = re.compile(rf"[\s-]{_SCALE}|(?:{'|'.join(_SHORT_SCALES)})\b", re.IGNORECASE)


def find_quantities(text: str) -> list[Quantity]:
    """In reading order, never overlapping. The parts of a date count as plain numbers."""
    found, position = [], 0
    written, text = text, unmarked(text)
    while match := _NUMBER.search(text, position):
        power = _POWER.match(written, match.start("digits")) if match["digits"] else None
        quantity = _power(match, power) if power else _read(text, match)
        if quantity:
            found.append(quantity)
        position = quantity.end if quantity else match.end()
    return found


def _power(match: re.Match[str], power: re.Match[str]) -> Quantity | None:
    if match["currency"] and not power["factor"]:  # "$10²" has a footnote
        return _read(match.string, match)
    factor = read_digits(power["factor"] or "1")
    if factor is None:
        return None
    exponent = int(unicodedata.normalize("NFKC", power["exponent"]).replace("−", "-"))
    value = Decimal(f"{factor.scaleb(exponent):f}") * (-1 if match["minus"] else 1)
    currency = currency_of(match["currency"]) if match["currency"] else ""
    return Quantity("amount" if currency else "number", value, currency, match.start(), power.end())


def read_figure(cell: str, mark: DecimalMark | None = None) -> Quantity | None:
    """The figure in digits that is the whole of a cell. `mark` is its column's decimal mark."""
    if not (match := _as_figure(cell)):
        plain = _without_exponent(cell)
        return None if plain is None else Quantity("number", plain, "", 0, len(cell))
    beside = [each for each in (match["before"], match["after"]) if each]
    units = {currency_of(each) for each in beside}
    is_money = any(map(currencies.is_currency, beside))
    if len(units) > 1 or (match["scale"] and not is_money):  # "4K" is as likely a label
        return None
    unit, scale = "".join(units), _worth(match["scale"]) if match["scale"] else 1
    if (value := _from_digits(_digits(match), unit, scale, mark)) is None:
        return None
    is_negative = match["sign"] or match["behind"] or match["last"] or match["inner"] not in (None, "+")
    value *= -scale if is_negative else scale
    kind: Kind = "amount" if is_money else "percentage" if unit == "%" else "number"
    return Quantity(kind, value, unit, 0, len(cell))


def digits_of(cell: str) -> str | None:
    """As they are written, if the whole cell has the shape of a figure."""
    if match := _as_figure(cell):
        return _digits(match)
    return None if (plain := _without_exponent(cell)) is None else str(abs(int(plain)))


def unit_as_written(cell: str) -> str:
    """The currency or other mark beside a cell's figure."""
    return (match["before"] or match["after"] or "") if (match := _as_figure(cell)) else ""


def without_note_marks(cell: str) -> str:
    """But "10⁶" is a power, and "40 m²" has a unit."""
    return (
        cell
        if cell.isascii() or _POWER.fullmatch(cell.lstrip("-−")) or _AREA.fullmatch(cell)
        else _NOTE_MARKS.sub("", cell)
    )


def _as_figure(cell: str) -> re.Match[str] | None:
    return _CELL.fullmatch(without_note_marks(cell))


def _without_exponent(cell: str) -> Decimal | None:
    if not cell.isascii() and _POWER.fullmatch(cell.lstrip("-−")):
        return next((each.value for each in find_quantities(cell)), None)
    return Decimal(cell.replace(",", ".")) if _EXPONENT.fullmatch(cell) else None


def _digits(cell: re.Match[str]) -> str:
    return "0" * cell["digits"].startswith(".") + cell["digits"]


def every_reading(text: str) -> set[tuple[Decimal, int, int]]:
    """Each number with its span, in every way that it could be meant: "1.250" is both 1250 and 1.25."""
    quantities = find_quantities(text)
    found = {(each.value, each.start, each.end) for each in quantities}
    for run in _RUN.finditer(text):
        value, (start, end) = read_as_grouped(run[0]), run.span()
        if text[end : end + 2].rstrip(" ,.?!)") in ("m", "M"):  # metres, or millions
            found.add((value * 10**6, start, end + 1))
        around = [each.value for each in quantities if each.start <= start < each.end]
        if not around and (scale := _SCALE_AFTER.match(text, end)):  # ill formed, or in no known unit
            found.add((value * _worth(scale["word"]), start, scale.end()))
        # "2 million" is not 2. But "2 lakh" and "2 500 million" may be: indexes of format 1 hold them so.
        plainly = " " not in run[0] and _PLAINLY_SCALED.match(text, end)
        if not (plainly and any(each >= 1000 * value for each in around)):
            found.add((value, start, end))
        if not plainly and _SCALE_AFTER.match(text, end):
            found.add((read_digits(run[0]) or value, start, end))
    return found


def _read(text: str, match: re.Match[str]) -> Quantity | None:
    currency = currency_of(match["currency"]) if match["currency"] else ""
    scale, end = _scale(text, match.end(), bool(currency))
    end = _after_echo(text, end)
    unit = None if currency else _UNIT.match(text, end)
    if unit:
        end = _after_echo(text, unit.end())
        currency = currency_of(unit["name"] or unit["currency"]) if unit["currency"] else ""
    elif text[end : end + 1].isalpha() and not currency:  # "3rd" and "5G", unlike "£900pa"
        return None

    if match["words"]:
        value: Decimal | None = Decimal(_from_words(match["words"]))
    else:
        value = _from_digits(match["digits"], currency, scale)
    if value is None:
        return None
    value *= -scale if match["minus"] else scale

    if currency:
        return Quantity("amount", value, currency, match.start(), end)
    if unit and unit["time"]:
        name = ("business " if unit["business"] else "") + unit["time"].lower()
        return Quantity("duration", value, name, match.start(), end)
    if unit or text[match.start() : end].endswith("%)"):
        return Quantity("percentage", value, "%", match.start(), end)
    return Quantity("number", value, "", match.start(), end)


def _scale(text: str, end: int, is_money: bool) -> tuple[int, int]:
    if not (scale := _SCALE_AFTER.match(text, end)):
        return 1, end
    word = scale["word"].lower()
    if word in _SHORT_SCALES:
        # Without a currency, "5m" is as likely a length, and "4b" a clause.
        unit = _UNIT.match(text, scale.end())
        if scale["gap"]:
            is_scale = scale["gap"] != "-" and word != "b" and bool(is_money or (unit and unit["currency"]))
        else:
            is_scale = is_money or word in {"k", "mn", "bn", "mln"} or bool(unit)
        if not is_scale:
            return 1, end
    return _worth(word), scale.end()


def _worth(scale: str) -> int:
    return _ALL_SCALES[scale.lower().rstrip(".")]


def _after_echo(text: str, end: int) -> int:
    echo = _ECHO.match(text, end)
    before = text[max(end - 1, 0) : end]
    # Digits are echoed in words and words in digits. "4(2)" is a clause, and "$5 (3%)" two figures.
    if echo and before.isalpha() == any(character.isdecimal() for character in echo[0]):
        return echo.end()
    return end


def _from_words(words: str) -> int:
    total = group = 0
    for word in re.split("[- ]", words.casefold()):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += 1 if word == "a" else _WORDS.get(word, 0)
    return total + group


def _from_digits(digits: str, currency: str, scale: int, mark: DecimalMark | None = None) -> Decimal | None:
    return read_digits(digits, mark, dot_groups=scale == 1 and has_decimal_comma(currency))
