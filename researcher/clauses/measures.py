"""A cell's value as something that can be compared and sorted."""

from datetime import date
from typing import NamedTuple

from researcher.clauses.periods import Period
from researcher.language.dates import find_periods
from researcher.language.quantities import find_quantities


class Measure(NamedTuple):
    """A date, a length of time or an amount. Only two with the same unit compare."""

    unit: str
    low: float
    high: float


def measure_of(text: str, today: date) -> Measure | None:
    if period := Period.in_text(text):
        return Measure("length", period.about, period.about)
    if amounts := [each for each in find_quantities(text) if each.kind in ("amount", "percentage")]:
        return Measure(amounts[0].unit, float(amounts[0].value), float(amounts[0].value))
    if dated := [each for each in find_periods(text, today) if each.precision != "yearless"]:
        return Measure("day", dated[0].first.toordinal(), dated[0].last.toordinal())
    return next((Measure("", float(x.value), float(x.value)) for x in find_quantities(text)), None)
