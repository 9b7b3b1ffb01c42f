"""Dates in their usual spellings, in English and the larger European languages."""

import calendar
import re
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Literal

from researcher.language.digits import unmarked
from researcher.language.words import fold

_MONTH_NAMES = """
    january jan gennaio januar janvier enero janeiro januari
    february feb febbraio februar février febrero fevereiro februari
    march mar marzo märz mars março maart
    april apr aprile avril abril
    may maggio mai mayo maio mei
    june jun giugno juni juin junio junho
    july jul luglio juli juillet julio julho
    august aug agosto août augustus
    september sept sep settembre septembre septiembre setembro
    october oct ottobre oktober octobre octubre outubro
    november nov novembre noviembre novembro
    december dec dicembre dezember décembre diciembre dezembro
"""
_LINES = [line.split() for line in _MONTH_NAMES.strip().splitlines()]
MONTHS = {fold(name): number for number, names in enumerate(_LINES, 1) for name in names}
_MONTH = rf"(?:{'|'.join(name for names in _LINES for name in names)})\b\.?"
YEAR = re.compile(r"(?:19|20)\d\d")  # a number that is likely one, with nothing else to say so
_YEAR_IN_PROSE = r"(?:1[0-9]|20)\d\d(?![.,]?\d)"
_GLUED_YEAR = re.compile(rf"(?:(?<!\d)|(?<=Q\d)){YEAR.pattern}(?!\d)|(?<=FY)\d\d(?!\d)")
_NTH = r"(?:st|nd|rd|th|er|[.°º])?"
# Only a cell is sure enough to be a date for a year of two digits, or for a month's name between marks.
_DAY_CELL = re.compile(
    rf"(?:(?P<one>\d\d?)(?P<cut>[-/.])(?P<other>\d\d?)(?P=cut)"
    rf"|(?P<day>\d\d?)[-/. ]?(?P<month>{_MONTH})[-/. ]?)"
    r"(?P<year>\d{4}|\d\d)(?!\d)",
    re.IGNORECASE,
)
_LAST_SHORT_YEAR = 68  # "69" is 1969, as for strptime
_TIME_AFTER = re.compile(r"(?:,?[ T][\d:.+Z-]+(?: ?[AaPp][Mm])?)?")
# In prose these are as often a code, a verb or a span of years.
_PERIOD = re.compile(
    r"(?<![\w.,/-])(?:(?P<year>[1-9]\d{3})-(?P<number>0[1-9]|1[0-2])"
    r"|(?P<which>this|last) (?P<unit>year|month)"
    rf"|(?:(?a:(?P<month>{'|'.join(names[0] for names in _LINES)}))|q(?P<quarter>[1-4]))"
    r"(?:,? (?:of )?(?P<of>[1-9]\d{3}))?)(?![\w/-]|[.,]\d)",
    re.IGNORECASE,
)
_LEAP_YEAR = 4  # stands in where the text gives no year

Order = Literal["day first", "month first", "month first, even with dots"]
Precision = Literal["day", "month", "quarter", "year", "yearless"]


@dataclass(frozen=True, slots=True)
class Dated:
    """A stretch of time, from its first day to its last. "yearless" is like "19 January"."""

    first: date
    last: date
    precision: Precision
    start: int
    end: int


def find_dates(text: str) -> list[Dated]:
    """In reading order. 03/04/2026 is read day first, unless only the other way makes a date."""
    if not re.search(r"\d", text):
        return []
    return [dated for match in _spellings(_YEAR_IN_PROSE).finditer(unmarked(text)) if (dated := _read(match))]


def read_day(cell: str, order: Order | None = None) -> date | None:
    """The day that is the whole of a cell, but for a time. `order` is its column's."""
    if (short := _DAY_CELL.match(cell)) and _TIME_AFTER.fullmatch(cell, short.end()):
        return _day_of_cell(short, order)
    match = _spellings(r"\d{4}").match(cell)  # 9999-12-31 is how a table says "never"
    if not match or not _TIME_AFTER.fullmatch(cell, match.end()):
        return None
    dated = _read(match)
    return dated.first if dated and dated.precision == "day" else None


def find_periods(text: str, today: date) -> list[Dated]:
    """Its dates, and what else names a period where one is expected: "March", "Q2 2026", "last year"."""
    periods = [_period(match, today) for match in _PERIOD.finditer(text)]
    found: list[Dated] = []
    for dated in sorted(find_dates(text) + periods, key=lambda each: (each.start, -each.end)):
        if not found or found[-1].end <= dated.start:
            found.append(dated)
    return found


def years_in(text: str) -> list[int]:
    """Those too that are part of a label, as in a file's name: "FY24", "Q32024", "report_2024"."""
    return [int(year) + 2000 * (len(year) == 2) for year in _GLUED_YEAR.findall(text)]


def full_dates(text: str) -> list[Dated]:
    """Those that give at least a month and a year."""
    return [dated for dated in find_dates(text) if dated.precision in ("day", "month")]


def spoken(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day.day} {_LINES[day.month - 1][0].title()} {day.year}"


@cache
def _spellings(year: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?<![\w/.,$€£-])(?:
          (?P<y1>{YEAR.pattern}(?=\.)|{year})(?P<cut1>[-/.])(?P<m1>\d\d?)(?P=cut1)(?P<d1>\d\d?)
        | (?P<d2>\d\d?)(?P<cut2>[-/.])(?P<m2>\d\d?)(?P=cut2)(?P<y2>{year})
        | (?P<d3>\d\d?){_NTH}[\s-](?:(?:day\s)?of\s|de\s)?(?P<m3>{_MONTH})(?:,?[\s-](?:de\s)?(?P<y3>{year}))?
        | (?P<m4>{_MONTH})\s(?:(?:de\s|of\s)?(?P<y4>{year})|(?P<d4>\d\d?){_NTH}(?!\d)(?:,?\s(?P<y5>{year}))?)
        | (?:FY\s?)?(?P<y6>{year})(?![/%]|-\d{{3}}\b)
        )(?:(?!\w)|(?=T\d\d:))""",
        re.VERBOSE | re.IGNORECASE,
    )


def _day_of_cell(match: re.Match[str], order: Order | None) -> date | None:
    year = int(match["year"])
    if len(match["year"]) == 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    if match["month"]:
        day, month = int(match["day"]), MONTHS.get(fold(match["month"]).rstrip("."), 0)
    elif match["cut"] == "." and len(match["year"]) == 2 and len(match["one"] + match["other"]) < 4:
        return None  # "1.2.10" is a clause or a version
    else:
        day, month = int(match["one"]), int(match["other"])
        # Those who put the month first seldom write dots, so it takes a whole column to show that they did.
        is_month_first = order == "month first, even with dots" or (
            order == "month first" and match["cut"] != "."
        )
        if is_month_first if order else month > 12:
            day, month = month, day
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _read(match: re.Match[str]) -> Dated | None:
    parts = {name[0]: value for name, value in match.groupdict().items() if value}
    year, day = int(parts.get("y", _LEAP_YEAR)), int(parts.get("d", 1))
    written = parts.get("m", "1")
    month = int(written) if written.isdecimal() else MONTHS.get(fold(written).rstrip("."), 0)
    if match["m2"] and month > 12:
        day, month = month, day
    try:
        first = date(year, month, day)
    except ValueError:
        return None
    if "m" not in parts:
        return _months(year, 1, 12, "year", match)
    if "d" not in parts:
        return _months(year, month, month, "month", match)
    return Dated(first, first, "day" if "y" in parts else "yearless", *match.span())


def _period(match: re.Match[str], today: date) -> Dated:
    if match["unit"]:
        back = match["which"].casefold() == "last"
        if match["unit"].lower() == "year":
            return _months(today.year - back, 1, 12, "year", match)
        year, before = divmod(today.year * 12 + today.month - 1 - back, 12)
        return _months(year, before + 1, before + 1, "month", match)
    given = match["year"] or match["of"]
    precision: Precision = "yearless" if not given else "quarter" if match["quarter"] else "month"
    if match["quarter"]:
        last = 3 * int(match["quarter"])
        return _months(int(given or _LEAP_YEAR), last - 2, last, precision, match)
    month = MONTHS[match["month"].lower()] if match["month"] else int(match["number"])
    return _months(int(given or _LEAP_YEAR), month, month, precision, match)


def _months(year: int, first: int, last: int, precision: Precision, match: re.Match[str]) -> Dated:
    end = date(year, last, calendar.monthrange(year, last)[1])
    return Dated(date(year, first, 1), end, precision, *match.span())
