"""Dates in their usual spellings, in English and the larger European languages."""

import calendar
import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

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
_YEAR = r"(?:1[0-9]|20)\d\d(?![.,]?\d)"
_NTH = r"(?:st|nd|rd|th|er|[.°º])?"
_DATE = re.compile(
    rf"""(?<![\w/.,$€£-])(?:
      (?P<y1>{_YEAR})(?P<cut1>[-/])(?P<m1>\d\d)(?P=cut1)(?P<d1>\d\d)
    | (?P<d2>\d\d?)(?P<cut2>[-/.])(?P<m2>\d\d?)(?P=cut2)(?P<y2>{_YEAR})
    | (?P<d3>\d\d?){_NTH}[\s-](?:(?:day\s)?of\s|de\s)?(?P<m3>{_MONTH})(?:,?[\s-](?:de\s)?(?P<y3>{_YEAR}))?
    | (?P<m4>{_MONTH})\s(?:(?:de\s|of\s)?(?P<y4>{_YEAR})|(?P<d4>\d\d?){_NTH}(?!\d)(?:,?\s(?P<y5>{_YEAR}))?)
    | (?:FY\s?)?(?P<y6>{_YEAR})(?![/%]|-\d{{3}}\b)
    )(?:(?!\w)|(?=T\d\d:))""",
    re.VERBOSE | re.IGNORECASE,
)
_LEAP_YEAR = 4  # stands in where the text gives no year


@dataclass(frozen=True, slots=True)
class Dated:
    """A day, a month or a year, from its first day to its last. "yearless" is like "19 January"."""

    first: date
    last: date
    precision: Literal["day", "month", "year", "yearless"]
    start: int
    end: int


def find_dates(text: str) -> list[Dated]:
    """In reading order. 03/04/2026 is read day first, unless only the other way makes a date."""
    if not re.search(r"\d", text):
        return []
    return [dated for match in _DATE.finditer(text) if (dated := _read(match))]


def full_dates(text: str) -> list[Dated]:
    """Those that give at least a month and a year."""
    return [dated for dated in find_dates(text) if dated.precision in ("day", "month")]


def spoken(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day.day} {_LINES[day.month - 1][0].title()} {day.year}"


def _read(match: re.Match[str]) -> Dated | None:
    parts = {name[0]: value for name, value in match.groupdict().items() if value}
    year, day = int(parts.get("y", _LEAP_YEAR)), int(parts.get("d", 1))
    if "m" not in parts:
        return Dated(date(year, 1, 1), date(year, 12, 31), "year", *match.span())
    month = int(parts["m"]) if parts["m"].isdigit() else MONTHS.get(fold(parts["m"]).rstrip("."), 0)
    if month > 12 and match["m2"]:
        day, month = month, day
    try:
        first = date(year, month, day)
    except ValueError:
        return None
    if "d" not in parts:
        return Dated(first, first.replace(day=calendar.monthrange(year, month)[1]), "month", *match.span())
    return Dated(first, first, "day" if "y" in parts else "yearless", *match.span())
