"""Whether a row's figures are the sum of a run of rows, and how unlikely that is to be chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

_MOST_PLACES = 6
_MOST_ROUNDING = 0.02  # of the total


class Measure:
    """A column of figures, as whole numbers of its smallest unit, so that sums are exact."""

    def __init__(self, column: int, values: Sequence[Decimal | None]) -> None:
        self.column = column
        distinct = {value for value in values if value is not None}
        places = max((-int(value.as_tuple().exponent) for value in distinct), default=0)
        self.scale: int = 10 ** min(max(places, 0), _MOST_PLACES)
        whole: dict[Decimal | None, int] = {value: round(value * self.scale) for value in distinct}
        self.values = [whole.get(value) for value in values]
        self.step = math.gcd(*whole.values()) or 1  # round figures add up by chance far more often

    def slack(self, total: int, terms: int) -> float:
        """How far rounding could have put a total from the sum of its rows."""
        own = next(unit for n in range(_MOST_PLACES + 1) if not total % (unit := self.scale // 10**n or 1))
        return min((own + min(terms, 4 * math.sqrt(terms))) / 2, _MOST_ROUNDING * abs(total))


@dataclass(frozen=True)
class Fit:
    start: int  # where the run begins
    terms: int  # its rows that are not nought
    agreeing: tuple[int, ...]  # columns
    differing: int
    odds: float  # against chance, as a power of ten
    is_exact: bool

    @cached_property
    def is_whole(self) -> bool:
        """Rates and prices don't add up, so some columns may differ."""
        return len(self.agreeing) >= self.differing or self.odds >= 2


class RunningSums:
    """Of the rows added so far. Any run that ends with the last of them is summed in one step."""

    def __init__(self, measures: Sequence[Measure], rows: Sequence[int] = ()) -> None:
        self._measures = measures
        self._sums = [[0, *accumulate(each.values[n] or 0 for n in rows)] for each in measures]
        self._terms = [[0, *accumulate(bool(each.values[n]) for n in rows)] for each in measures]
        self.size = len(rows)

    def add(self, row: int) -> None:
        for measure, sums, terms in zip(self._measures, self._sums, self._terms, strict=True):
            value = measure.values[row] or 0
            sums.append(sums[-1] + value)
            terms.append(terms[-1] + bool(value))
        self.size += 1

    def fit(self, row: int, start: int, end: int = -1) -> Fit | None:
        agreeing: list[int] = []
        differing, most, odds, is_exact = 0, 0, 0.0, True
        for measure, sums, counts in zip(self._measures, self._sums, self._terms, strict=True):
            total, terms = measure.values[row], counts[end] - counts[start]
            if total is None or not (total or terms):
                continue
            off = abs(sums[end] - sums[start] - total)
            if off and (terms < 2 or off > _MOST_ROUNDING * abs(total) or off > measure.slack(total, terms)):
                differing += 1
                continue
            agreeing.append(measure.column)
            width = max(measure.step, 2 * measure.slack(total, terms) if off else 0)
            odds += math.log10(max(1, abs(total) / width))
            most, is_exact = max(most, terms), is_exact and not off
        return Fit(start, most, tuple(agreeing), differing, odds, is_exact) if agreeing else None

    def nearness(self, row: int, start: int) -> tuple[float, int]:
        """The smaller of a row's figure and a run's sum as a share of the larger, and the run's rows.

        It is taken in the column where they are furthest apart.
        """
        shares = [
            (min(total / run, run / total), counts[-1] - counts[start])
            for measure, sums, counts in zip(self._measures, self._sums, self._terms, strict=True)
            if (total := measure.values[row]) and (run := sums[-1] - sums[start])
        ]
        return min(shares, default=(0.0, 0))
