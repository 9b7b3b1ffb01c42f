import random
from datetime import date, timedelta

import pytest

from researcher.clauses.periods import DAY, Period


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("one (1) year", date(2023, 3, 1), date(2024, 2, 29)),
        ("1.5 years", date(2024, 1, 15), date(2025, 7, 14)),
        ("a 30-day period", date(2024, 1, 1), date(2024, 1, 30)),
        ("two weeks", date(2024, 12, 25), date(2025, 1, 7)),
        ("one month", date(2025, 1, 31), date(2025, 2, 28)),
        ("one year", date(2024, 2, 29), date(2025, 2, 28)),
    ],
)
def test_the_last_day(text, first, last):
    assert Period.in_text(text).last_day(first) == last


@pytest.mark.parametrize(
    ("text", "end", "last"),
    [
        ("three months", date(2026, 6, 30), date(2026, 3, 31)),
        ("one month", date(2026, 3, 30), date(2026, 2, 27)),
        ("30 days", date(2026, 12, 31), date(2026, 12, 1)),
        ("five business days", date(2026, 12, 14), date(2026, 12, 7)),
    ],
)
def test_the_last_day_for_notice(text, end, last):
    assert Period.in_text(text).last_notice(end) == last


@pytest.mark.parametrize("text", ["", "0 days", "48 hours", "1.3 months", "99999 years", "[***] days"])
def test_what_is_no_period(text):
    assert Period.in_text(text) is None


def test_renewals_reach_the_day_and_one_fewer_does_not():
    chance = random.Random(15)
    for _ in range(500):
        period = chance.choice([Period(months=chance.randint(1, 60)), Period(days=chance.randint(1, 400))])
        end = date(1995, 1, 1) + timedelta(chance.randrange(9000))
        day = end + timedelta(chance.randint(1, 9000))
        times = period.renewals_until(end, day)
        assert period.last_day(end + DAY, times - 1) < day <= period.last_day(end + DAY, times)
