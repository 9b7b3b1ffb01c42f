import random
from datetime import date, timedelta

import pytest

from researcher.language.dates import find_dates
from researcher.language.values import find_values


@pytest.mark.parametrize(
    "written",
    [
        "3 March 2024",
        "March 3rd, 2024",
        "3rd day of March, 2024",
        "2024-03-03",
        "03.03.2024",
        "3 marzo 2024",
        "3. März 2024",
        "3 de marzo de 2024",
    ],
)
def test_the_usual_spellings(written):
    [found] = find_dates(f"It was signed on {written}, in town.")
    assert (found.first, found.precision) == (date(2024, 3, 3), "day")


def test_a_month_runs_to_its_last_day_and_the_month_may_come_first():
    assert [d.last for d in find_dates("February 2024 and 12/25/2023")] == [
        date(2024, 2, 29),
        date(2023, 12, 25),
    ]


@pytest.mark.parametrize(
    "text", ["31 February 2024", "INV-2024-0017", "£2024", "clause 2.2024", "you may go"]
)
def test_what_only_looks_like_a_date(text):
    assert find_dates(text) == []


def test_any_day_reads_back():
    rng = random.Random(1)
    for _ in range(500):
        day = date(1950, 1, 1) + timedelta(rng.randrange(40_000))
        for form in ("%d %B %Y", "%b %d, %Y", "%Y-%m-%d", "%d/%m/%Y"):
            assert [d.first for d in find_dates(day.strftime(form))] == [day]


def test_values_never_overlap_in_any_text():
    rng = random.Random(2)
    pieces = [
        "1",
        "20",
        "2024",
        " ",
        "May ",
        "-",
        "/",
        ".",
        ":30",
        "€",
        " days",
        "Article ",
        "ſept ",
        "İ",
        "st",
    ]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=9))
        edges = [edge for value in find_values(text) for edge in (value.start, value.end)]
        assert edges == sorted(edges), text
