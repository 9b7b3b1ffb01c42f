"""Calendar arithmetic for a contract's term, its renewals and its notice."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from dateutil.relativedelta import relativedelta

from researcher.language.dates import find_dates, read_day
from researcher.language.quantities import find_quantities

DAY = timedelta(1)
_MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120}
_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_WEEKDAYS = {"business day": 1}
_MEAN_MONTH = 365.25 / 12
_LONGEST_DAYS = 1000 * 366


@dataclass(frozen=True, slots=True)
class Period:
    months: int = 0
    days: int = 0
    weekdays: int = 0  # business days; public holidays are not known

    @classmethod
    def in_text(cls, text: str) -> Self | None:
        """The lengths of time in it together, if they are whole months or days."""
        lengths = [each for each in find_quantities(text) if each.kind == "duration"]
        months, days, weekdays = (
            sum(each.value * table.get(each.unit, 0) for each in lengths)
            for table in (_MONTHS, _DAYS, _WEEKDAYS)
        )
        period = cls(int(months), int(days), int(weekdays))
        is_whole = not any(each % 1 or each < 0 for each in (months, days, weekdays))
        return period if is_whole and 0 < period.about <= _LONGEST_DAYS else None

    @property
    def about(self) -> float:
        """In days, for comparing two."""
        return self.months * _MEAN_MONTH + self.days + self.weekdays * 7 / 5

    def after(self, day: date, times: int = 1) -> date:
        day += relativedelta(months=self.months * times, days=self.days * times)
        step, left = DAY if times > 0 else -DAY, abs(self.weekdays * times)
        while left:
            day += step
            left -= day.weekday() < 5
        return day

    def last_day(self, first: date, times: int = 1) -> date:
        """The first day counts, so a year from 1 March ends on the last day of February."""
        following = self.after(first, times)
        is_cut_short = self.months and following.day < first.day  # that month has no such day
        return following if is_cut_short else following - DAY

    def last_notice(self, end: date) -> date:
        """The last day that leaves all of this period before the term is over."""
        return self.after(end + DAY, -1) - DAY if self.months else self.after(end, -1)

    def renewals_until(self, end: date, day: date) -> int:
        """How many it takes for a term that ends on `end` to reach the day."""
        times = max(0, int((day - end).days / self.about) - 2)
        while self.last_day(end + DAY, times) < day:
            times += 1
        return times


def day_in(text: str) -> date | None:
    return next((each.first for each in find_dates(text) if each.precision == "day"), None)


def reads_two_ways(text: str) -> bool:
    """As 03/04/2026 does."""
    return read_day(text, "month first") not in (None, day_in(text))
