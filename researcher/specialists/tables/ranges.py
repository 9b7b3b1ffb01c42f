"""The conditions in a question that are a period or a bound: "in March 2026", "over €10,000"."""

import re
from dataclasses import dataclass
from datetime import date

from researcher.language.quantities import find_quantities
from researcher.tables.sql import Filter, Operator

_MONTHS = "january february march april may june july august september october november december"
_NUMBERS = {name: number for number, name in enumerate(_MONTHS.split(), 1)}
_PERIOD = re.compile(
    r"(?:\b(?P<side>before|after|since|until|up to|from|between|to|through)\s+)?(?<![\w.,/-])(?:"
    r"(?P<iso>\d{4}-\d\d(?:-\d\d)?)|(?P<relative>(?:this|last) (?:year|month))|(?P<alone>(?:19|20)\d\d)"
    rf"|(?:(?a:(?P<month>{'|'.join(_NUMBERS)}))|q(?P<quarter>[1-4]))(?:,? (?:of )?(?P<year>\d{{4}}))?"
    r")(?![\w/-]|[.,]\d)",
    re.IGNORECASE,
)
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


def without_ranges(question: str) -> str:
    return _PERIOD.sub(" ", cut_bounds(question)[0])


def cut_bounds(question: str) -> tuple[str, list[Bound]]:
    """The question without them, and the bounds."""
    bounds: list[Bound] = []
    rest, position, closes_range = "", 0, False
    for quantity in find_quantities(question):
        lead = question[position : quantity.start]
        for operator, cue in (_RANGE_END if closes_range and lead == " and " else _BOUNDS).items():
            match = re.search(rf"(?<!\w)(?:{cue})\s*$", lead, re.IGNORECASE)
            written = question[quantity.start : quantity.end]
            is_year = re.fullmatch(r"(?:19|20)\d\d", written) and re.search("between|up to|and", lead)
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
    matches = list(_PERIOD.finditer(question))
    year = next((match["year"] for match in reversed(matches) if match["year"]), "____")
    periods = [_prefixes(match, year, today) for match in matches]
    sides = [(match["side"] or "").lower() for match in matches]
    if len(sides) == 2 and (sides[0] == "between" or sides[1] in ("to", "through")):
        sides = ["since", "until"]
    filters, within, said = [], [], []
    for match, prefixes, side in zip(matches, periods, sides, strict=True):
        name = match[0].removeprefix(match["side"] or "").strip()
        if side not in _SIDES:
            within += prefixes
            said.append(prefixes[0] if match["relative"] else name)
        elif prefixes[0].startswith("_"):
            return None
        else:
            operator, end = _SIDES[side]
            filters.append(Filter(column, operator, (prefixes[-bool(end)] + end,), f"{side} {name}"))
    if within:
        filters.append(Filter(column, "in", tuple(within), f"in {' or '.join(said)}"))
    return _PERIOD.sub(" ", question), filters


def _prefixes(match: re.Match[str], year: str, today: date) -> list[str]:
    if relative := (match["relative"] or "").lower():
        back = relative.startswith("last")
        years, month = divmod(today.year * 12 + today.month - 1 - back, 12)
        return [str(today.year - back) if relative.endswith("year") else f"{years}-{month + 1:02}"]
    if not (match["month"] or match["quarter"]):
        return [match["iso"] or match["alone"]]
    last = _NUMBERS[match["month"].lower()] if match["month"] else 3 * int(match["quarter"])
    return [
        f"{match['year'] or year}-{month:02}" for month in range(last - 2 * bool(match["quarter"]), last + 1)
    ]
