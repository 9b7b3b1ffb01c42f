"""Numbers, amounts, percentages and durations, in digits or in words."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Kind = Literal["number", "amount", "percentage", "duration"]


@dataclass(frozen=True, slots=True)
class Quantity:
    """`unit` is a currency code, "%", a singular unit of time ("day", "business day"), or empty."""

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
_CODES = "USD EUR GBP CHF JPY CNY RMB CAD AUD NZD SEK NOK DKK PLN CZK HUF INR BRL MXN ZAR SGD HKD KRW AED"
_SIGNS = {"US$": "USD", "C$": "CAD", "A$": "AUD", "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
_CURRENCY_NAMES = {
    "dollar": "USD",
    "euro": "EUR",
    "pound": "GBP",
    "franc": "CHF",
    "yen": "JPY",
    "rupee": "INR",
}

# "(?a:" because "ı" would match "i" when case is ignored, and then be missing from the tables.
_SMALL = (
    rf"(?a:(?:{'|'.join(_TENS.split())})(?:[- ](?:{'|'.join(_UNITS.split()[1:10])}))?|{'|'.join(_WORDS)})\b"
)
_SCALE = rf"(?a:{'|'.join(_SCALES)})\b"
_IN_WORDS = rf"(?:{_SMALL}|a(?= {_SCALE}))(?:[- ]{_SCALE}(?:(?: and)?[- ]{_SMALL})?){{0,8}}"
_IN_DIGITS = (
    r"\d{1,3}(?:[\u00a0\u202f\u2009'’]\d{3}){1,6}(?:[.,]\d{1,6})?"
    r"|\d{1,3}(?: \d{3}){1,6}(?:[.,]\d{1,2})?(?= ?(?:€|EUR|CHF|euro|kr))"  # or it is two numbers
    r"|\d{1,24}(?:[.,]\d{1,12}){0,7}"
)
_CODE = rf"(?-i:{'|'.join(_CODES.split())})"
_SIGN = "|".join(map(re.escape, _SIGNS))
_NUMBER = re.compile(
    rf"(?P<minus>(?<![^\s(|])[-−])?(?:(?P<currency>{_SIGN}|\b{_CODE}|\beuros?)\s?|(?<!\w)(?<!\d[.,]))"
    rf"(?:(?P<digits>{_IN_DIGITS})(?![.,]?\d)|(?P<words>{_IN_WORDS}))",
    re.IGNORECASE,
)
_LONG_SCALE = re.compile(rf"[\s-]({_SCALE})", re.IGNORECASE)
_SHORT_SCALE = re.compile(rf"({'|'.join(_SHORT_SCALES)})\b", re.IGNORECASE)
# Contracts say a figure twice: "sixty (60) days", "five percent (5%)", "30 (thirty) days".
_ECHO = re.compile(rf"\s?\((?:(?:{_SIGN})?[\d.,]{{1,24}}\s?%?|{_IN_WORDS})\)", re.IGNORECASE)
_UNIT = re.compile(
    r"[\s-]?(?:(?P<percent>%|per\s?cent(?:age points?)?\b)"
    rf"|(?P<currency>(?:{_SIGN}|{_CODE}\b)(?!\s?\d)|(?:U\.?S\.? )?(?P<name>{'|'.join(_CURRENCY_NAMES)})s?\b)"
    r"|(?:(?:full|consecutive|further|additional|more|clear|calendar|(?P<business>business|working))[\s-]){0,3}"
    r"(?P<time>second|minute|hour|day|night|week|fortnight|month|quarter|year|decade)s?\b)",
    re.IGNORECASE,
)


def find_quantities(text: str) -> list[Quantity]:
    """In reading order, never overlapping. The parts of a date count as plain numbers."""
    found, position = [], 0
    while match := _NUMBER.search(text, position):
        quantity = _read(text, match)
        if quantity:
            found.append(quantity)
        position = quantity.end if quantity else match.end()
    return found


def _read(text: str, match: re.Match[str]) -> Quantity | None:
    currency = _currency(match["currency"]) if match["currency"] else ""
    scale, end = _scale(text, match.end(), bool(currency))
    end = _after_echo(text, end)
    unit = None if currency else _UNIT.match(text, end)
    if unit:
        end = _after_echo(text, unit.end())
        currency = _currency(unit["name"] or unit["currency"]) if unit["currency"] else ""
    elif text[end : end + 1].isalpha():  # "3rd", "5G"
        return None

    if match["words"]:
        value: Decimal | None = Decimal(_from_words(match["words"]))
    else:
        value = _from_digits(match["digits"], dot_groups=scale == 1 and currency in {"EUR", "DKK", "BRL"})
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
    if long := _LONG_SCALE.match(text, end):
        return _SCALES[long[1].casefold()], long.end()
    short = _SHORT_SCALE.match(text, end)
    # Without a currency, "5m" is as likely a length, and "4b" a clause.
    if short and (is_money or short[1].casefold() in {"k", "bn", "mln"} or _UNIT.match(text, short.end())):
        return _SHORT_SCALES[short[1].casefold()], short.end()
    return 1, end


def _after_echo(text: str, end: int) -> int:
    echo = _ECHO.match(text, end)
    before = text[max(end - 1, 0) : end]
    # Digits are echoed in words and words in digits. "4(2)" is a clause, and "$5 (3%)" two figures.
    if echo and before.isalpha() == any(character.isdigit() for character in echo[0]):
        return echo.end()
    return end


def _currency(written: str) -> str:
    name = written.casefold().removesuffix("s")
    return _SIGNS.get(written.upper()) or _CURRENCY_NAMES.get(name) or written.upper()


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


def _from_digits(digits: str, *, dot_groups: bool) -> Decimal | None:
    """None for what only looks like a number, such as "12.2.3". `dot_groups` reads "1.250" as 1250."""
    digits = re.sub(r"[^\d.,]", "", digits)
    separators, parts = re.findall("[.,]", digits), re.split("[.,]", digits)
    if not separators:
        return Decimal(digits)
    if len(separators) == 1:
        groups = len(parts[1]) == 3 and len(parts[0]) <= 3 and int(parts[0]) > 0
        has_fraction = not (groups and (separators == [","] or dot_groups))
    else:
        has_fraction = separators[-1] != separators[0]
    whole, fraction = (parts[:-1], "." + parts[-1]) if has_fraction else (parts, "")
    if len(whole) > 1 and (len(whole[-1]) != 3 or any(len(part) > 3 for part in whole)):
        return None
    return Decimal("".join(whole) + fraction)
