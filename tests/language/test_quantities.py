import random
from decimal import Decimal

import pytest

from researcher.language.quantities import find_quantities


@pytest.mark.parametrize(
    ("written", "kind", "value", "unit"),
    [
        ("1,250", "number", "1250", ""),
        ("1.250", "number", "1.25", ""),
        ("3,5", "number", "3.5", ""),
        ("21.2k", "number", "21200", ""),
        ("two hundred and forty-five thousand", "number", "245000", ""),
        ("€1.250,50", "amount", "1250.50", "EUR"),
        ("EUR 4.000", "amount", "4000", "EUR"),
        ("EUR4,000.00", "amount", "4000", "EUR"),
        ("18 500 €", "amount", "18500", "EUR"),
        ("CHF 12'400", "amount", "12400", "CHF"),
        ("$1.5 million", "amount", "1500000", "USD"),
        ("£2m", "amount", "2000000", "GBP"),
        ("-$40", "amount", "-40", "USD"),
        ("a thousand pounds", "amount", "1000", "GBP"),
        ("Five Hundred Dollars ($500.00)", "amount", "500", "USD"),
        ("2.5%", "percentage", "2.5", "%"),
        ("five per cent (5%)", "percentage", "5", "%"),
        ("sixty (60) days", "duration", "60", "day"),
        ("30 (thirty) calendar days", "duration", "30", "day"),
        ("ten working days", "duration", "10", "business day"),
        ("24-month", "duration", "24", "month"),
        ("Twenty-four hours", "duration", "24", "hour"),
    ],
)
def test_reads_one_quantity(written, kind, value, unit):
    text = f"We agreed on {written}, as before."
    [found] = find_quantities(text)
    assert (found.kind, found.value, found.unit) == (kind, Decimal(value), unit)
    assert text[found.start : found.end] == written


@pytest.mark.parametrize("text", ["clause 12.2.3", "the 3rd floor", "A4 paper", "someone often", "v2.5", ""])
def test_what_only_looks_like_a_number(text):
    assert find_quantities(text) == []


def test_neighbours_stay_apart():
    found = find_quantities("rooms 12 400, 10-15 days, 7 EUR 80 and 9 days (3 of them paid)")
    assert [quantity.value for quantity in found] == [12, 400, 10, 15, 7, 80, 9, 3]


def test_any_amount_reads_back_in_both_conventions():
    rng = random.Random(1)
    for _ in range(300):
        value = Decimal(rng.randrange(10 ** rng.randint(1, 12))) / 100
        english = f"{value:,.2f}"
        for text in (f"${english}", english.translate(str.maketrans(",.", ".,")) + " €"):
            assert [quantity.value for quantity in find_quantities(text)] == [value], text


def test_spans_are_ordered_and_apart_in_any_text():
    rng = random.Random(2)
    pieces = [
        "1",
        "000",
        ".",
        ",",
        " ",
        "-",
        "(",
        ")",
        "€",
        "%",
        "k",
        "ſix",
        "one",
        " hundred",
        " days",
        "٣",
        "mıllıon",
    ]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=10))
        edges = [edge for quantity in find_quantities(text) for edge in (quantity.start, quantity.end)]
        assert edges == sorted(edges), text


@pytest.mark.parametrize("piece", ["9", "1,", "1.1", "$"])
def test_a_huge_run_is_no_number(piece):
    assert len(find_quantities(piece * 50_000)) <= 1
