"""The conditions in a question that are a period or a bound: "in March 2026", "over €10,000"."""

import re
from dataclasses import dataclass
from datetime import date

from researcher.language.dates import YEAR, Dated, find_dates, find_periods
from researcher.language.quantities import find_quantities
from researcher.tables.records.sql import Filter, Operator

_SIDE = re.compile(r"\b(before|after|since|until|up to|from|between|to|through)\s+$", re.IGNORECASE)
# An ISO prefix sorts before its own days, and the same prefix with "~" after them.
_SIDES: dict[str, tuple[Operator, str]] = {
    "before": ("<", ""),
    "after": (">", "~"),
    "since": (">=", ""),
    "until": ("<=", "~"),
    "up to": ("<=", "~"),
}
_BOUNDS: dict[Operator, str] = {
    ">=": r"at least|no less than|>=|between",
    "<=": r"at most|no more than|up to|<=",
    ">": r"over|above|exceed(?:s|ed|ing)?|(?:more|greater|higher|larger|bigger) than|>",
    "<": r"under|below|(?:less|fewer|lower|smaller) than|<",
}
_SAID = {">=": "at least", "<=": "at most", ">": "over", "<": "under"}
_RANGE_END: dict[Operator, str] = {"<=": "and"}


@dataclass(frozen=True, slots=True)
class Bound:
    operator: Operator
    value: float
    said: str
    before: str  # the text on each side, which may name the column
    after: str


@dataclass(frozen=True, slots=True)
class _Period:
    dated: Dated
    side: str  # the word before it, if that makes it one end of a range
    start: int  # of that word


def without_ranges(question: str) -> str:
    rest = cut_bounds(question)[0]
    return _without(rest, _periods(rest, date.today()))


def cut_bounds(question: str) -> tuple[str, list[Bound]]:
    """The question without them, and the bounds."""
    bounds: list[Bound] = []
    rest, position, closes_range = "", 0, False
    dates = [dated for dated in find_dates(question) if dated.precision != "year"]
    for quantity in find_quantities(question):
        if any(dated.start <= quantity.start < dated.end for dated in dates):
            continue
        lead = question[position : quantity.start]
        for operator, cue in (_RANGE_END if closes_range and lead == " and " else _BOUNDS).items():
            match = re.search(rf"(?<!\w)(?:{cue})\s*$", lead, re.IGNORECASE)
            written = question[quantity.start : quantity.end]
            is_year = YEAR.fullmatch(written) and re.search("between|up to|and", lead)
            if match and not is_year:
                rest += lead[: match.start()] + " " + (quantity.unit if quantity.kind == "duration" else "")
                closes_range = match[0].lower().startswith("between")
                said = f"{_SAID[operator]} {written}"
                bounds.append(Bound(operator, float(quantity.value), said, rest, question[quantity.end :]))
                position = quantity.end
                break
    return rest + question[position:], bounds


def cut_periods(question: str, column: str, today: date) -> tuple[str, list[Filter]] | None:
    """The question without them, and their filters. None where a range has no year to stand on."""
    periods = _periods(question, today)
    of_months = [each.dated for each in periods if each.dated.precision not in ("year", "yearless")]
    year = f"{of_months[-1].first.year:04}" if of_months else "____"
    sides = [each.side for each in periods]
    if len(sides) == 2 and (sides[0] == "between" or sides[1] in ("to", "through")):
        sides = ["since", "until"]
    filters, within, said = [], [], []
    for period, side in zip(periods, sides, strict=True):
        name, prefixes = question[period.dated.start : period.dated.end], _prefixes(period.dated, year)
        if side not in _SIDES:
            within += prefixes
            said.append(prefixes[0] if name.lower().startswith(("this", "last")) else name)
        elif prefixes[0].startswith("_"):
            return None
        else:
            operator, end = _SIDES[side]
            filters.append(Filter(column, operator, (prefixes[-bool(end)] + end,), f"{side} {name}"))
    if within:
        filters.append(Filter(column, "in", tuple(within), f"in {' or '.join(said)}"))
    return _without(question, periods), filters


def _periods(question: str, today: date) -> list[_Period]:
    found = []
    for dated in find_periods(question, today):
        written = question[dated.start : dated.end]
        # Neither 1500, nor a financial year, nor "2024-25" is a year of the calendar.
        is_other = dated.precision == "year" and written[-1].isdigit() and not YEAR.fullmatch(written)
        if not is_other and not question.startswith("-", dated.end):
            side = _SIDE.search(question, 0, dated.start)
            found.append(
                _Period(dated, side[1].lower(), side.start()) if side else _Period(dated, "", dated.start)
            )
    return found


def _without(question: str, periods: list[_Period]) -> str:
    for period in reversed(periods):
        question = f"{question[: period.start]} {question[period.dated.end :]}"
    return question


def _prefixes(dated: Dated, usual_year: str) -> list[str]:
    """How the ISO form of each of its days begins."""
    year = usual_year if dated.precision == "yearless" else f"{dated.first.year:04}"
    if dated.precision == "year":
        return [year]
    if dated.first == dated.last:
        return [f"{year}-{dated.first.month:02}-{dated.first.day:02}"]
    return [f"{year}-{month:02}" for month in range(dated.first.month, dated.last.month + 1)]
