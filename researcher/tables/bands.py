"""Bands such as "£501 to £2,000" and "over 5 years", and which of them holds an amount."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from researcher.language.dates import YEAR, full_dates
from researcher.language.quantities import Quantity, find_quantities
from researcher.tables.amounts import amount_in, amount_of

_ENDLESS = Decimal("Infinity")
_OVER = re.compile(r"(?:over|above|exceeding|after|(?:more|greater|longer) than|>)\s*$", re.IGNORECASE)
_UNDER = re.compile(r"(?:under|below|(?:less|fewer|shorter) than|<)\s*$", re.IGNORECASE)
_UP_TO = re.compile(
    r"(?:up to|including|at most|within|(?:no|not) (?:more than|exceeding|over)|≤|<=)\s*$", re.I
)
_FROM = re.compile(r"(?:at least|no (?:less|fewer) than|from|≥|>=)\s*$", re.IGNORECASE)
_OR_MORE = re.compile(r"\s*\+|.*\b(?:or|and) (?:more|over|above|up|longer|older|greater)\b", re.IGNORECASE)
_OR_LESS = re.compile(r".*\b(?:or|and) (?:less|fewer|under|below|younger)\b", re.IGNORECASE)
_RANGE = re.compile(r"[-–—]|\b(?:to|and|but|through)\b", re.IGNORECASE)
_HOURS = {"hour": 1, "day": 24, "night": 24, "week": 168, "fortnight": 336, "month": 730, "year": 8760}
_GLUED_UNIT = re.compile(r"(?<=\d)(?!bn|mn|st|nd|rd|th)[a-z]{2,}\b")  # "12kg"
_DATED = re.compile(rf"(?:\b(?:in|fiscal|year|the) |(?=\d{{4}}(?! (?!and|to|vs)[a-z])))({YEAR.pattern})\b")
_MEASURED = re.compile(r" ?([kmc]?[gml]|lbs?|oz|[kmg][bw]h?)\b", re.IGNORECASE)
_FEWEST_STEPS = 3
_LONGEST = 80  # characters of a band's label


@dataclass(frozen=True, slots=True)
class _Band:
    low: Decimal
    high: Decimal
    like: Quantity  # which gives its kind and its unit
    without_low: bool = False
    without_high: bool = False

    def holds(self, amount: Quantity) -> bool:
        value = _in_unit(amount, self.like)
        if value is None or (self.without_low and value == self.low):
            return False
        return self.low <= value < self.high or (value == self.high and not self.without_high)


@lru_cache(256)
def amounts_in(question: str) -> tuple[Quantity, ...]:
    spaced = find_quantities(question) + find_quantities(
        _GLUED_UNIT.sub(lambda unit: " " * len(unit[0]), question)
    )
    found = {each.start: _measured(each, question) for each in reversed(spaced)}.values()
    # "2000 units" is an amount, and "in 2000" a year.
    dated = {each.start(1) for each in _DATED.finditer(question)}
    return tuple(each for each in found if each.start not in dated or each.unit)


def holders(labels: Sequence[str], question: str) -> dict[int, str]:
    """Of labels that are bands, the positions of those that hold an amount of the question, as it has it."""
    amounts = amounts_in(question)
    bands = {n: band for n, label in enumerate(labels) if amounts and (band := _band(label))}
    if sum(band.low != band.high for band in bands.values()) < 2:
        return {}
    kinds = {band.like.kind for band in bands.values()}
    found: dict[int, str] = {}
    for amount in [each for each in amounts if each.kind in kinds] or amounts:
        holding = {n: band for n, band in bands.items() if band.holds(amount)}
        # "Up to 500" is meant before "up to 2,000", and "over 2,000" before "over 500".
        edges = {n: (_edge(band.high, band), -_edge(band.low, band)) for n, band in holding.items()}
        found |= {n: question[amount.start : amount.end] for n in edges if edges[n] == min(edges.values())}
    return found


def ranges_of(ends: Sequence[tuple[str, str]]) -> list[str]:
    """Labels for bands that have each end in a column. They are so if each begins where the last ended."""
    if len(ends) < _FEWEST_STEPS:
        return []
    for (low, high), (following, _) in pairwise(ends):
        first, last, then = map(amount_in, (low, high, following))
        if not (first and last and then and first.value < last.value <= then.value <= last.value + 1):
            return []
    *closed, (low, high) = ends
    is_closed = (end := amount_in(high)) and end.value
    return [*(f"{x} to {y}" for x, y in closed), f"{low} to {high}" if is_closed else f"{low} or more"]


def _measured(figure: Quantity, text: str) -> Quantity:
    """So that grams are not taken for kilograms."""
    unit = None if figure.unit else _MEASURED.match(text, figure.end)
    return replace(figure, unit=unit[1].lower().rstrip("s")) if unit else figure


def _edge(value: Decimal, band: _Band) -> Decimal:
    return value * _HOURS.get(band.like.unit, 1)


@lru_cache(20_000)
def _band(label: str) -> _Band | None:
    text = re.sub(r"(?<=[\w%])\s?[-–—]\s?(?=\W?\d)", " – ", label)
    text = _GLUED_UNIT.sub(r" \g<0>", text)
    found = [_measured(each, text) for each in find_quantities(text)] if len(text) < _LONGEST else []
    if not found or (_is_a_period(text, found) and not _UP_TO.search(text[: found[-1].start])):
        return None
    last, before = found[-1], text[: found[-1].start]
    is_under = bool(_UNDER.search(before)) and not _FROM.search(before)
    if len(found) > 1 and (_RANGE.search(text, found[-2].end, last.start) or _UP_TO.search(before)):
        low = _in_unit(found[-2], last)
        high = amount_of(last, text[last.start : last.end])
        if low is not None and high.scale and low < high.value:  # "$1-5 million"
            low *= high.scale
        if low is not None and low < last.value:
            like = last if last.unit else replace(last, kind=found[-2].kind, unit=found[-2].unit)
            return _Band(low, last.value, like, bool(_OVER.search(text[: found[-2].start])), is_under)
    if _UP_TO.search(before) or is_under or _OR_LESS.match(text, last.end):
        return _Band(-_ENDLESS, last.value, last, without_high=is_under)
    if _OVER.search(before) or _FROM.search(before) or _OR_MORE.match(text, last.end):
        return _Band(last.value, _ENDLESS, last, without_low=bool(_OVER.search(before)))
    return None if before.strip() else _Band(last.value, last.value, last)


def _is_a_period(text: str, found: Sequence[Quantity]) -> bool:
    years = [each for each in found if YEAR.fullmatch(text[each.start : each.end])]
    return bool(years) and (len(years) == len(found) or bool(full_dates(text)))


def _in_unit(amount: Quantity, like: Quantity) -> Decimal | None:
    """A bare number is in any unit, and so is anything against bare numbers."""
    if not amount.unit or not like.unit or amount.unit == like.unit:
        return amount.value
    own, other = (_HOURS.get(each.unit.removeprefix("business ")) for each in (amount, like))
    return amount.value * own / other if own and other else None
