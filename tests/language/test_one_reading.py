"""A name, a figure or a date is the same thing in a question, in a document and in a cell."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from researcher.core.document import Document, Passage, Table
from researcher.knowledge.mentions.extraction import extract
from researcher.knowledge.mentions.lookup_keys import keys_of, number_keys
from researcher.language.dates import find_dates, find_periods, read_day, years_in
from researcher.language.names import find_names
from researcher.language.quantities import find_quantities, read_figure
from researcher.language.question_parts import names_in
from researcher.tables.records.column_types import typed
from researcher.tables.records.ranges import cut_bounds, cut_periods

TODAY = date(2026, 1, 20)


def mentions(text):
    return extract(Document("", []), [Passage(text, 0)], "a.md")


def column(*cells):
    return [row[0] for row in typed(Table(("x",), tuple((cell,) for cell in cells))).rows]


def check_figure(written, value):
    [bound] = cut_bounds(f"Which orders are over {written} in all?")[1]
    [stated] = find_quantities(sentence := f"The order came to {written} in all.")
    assert (bound.value, stated.value, column(written)) == (float(value), value, [float(value)]), written
    if stated.kind == "amount":
        [mention] = mentions(sentence)
        assert mention.text == written
        assert f"#{value.normalize():f}" in keys_of(mention.text, mention.kind), written


def check_day(written, day):
    _, [asked] = cut_periods(f"How many orders on {written}?", "x", TODAY)
    [stated] = find_dates(f"It was ordered on {written}, in town.")
    assert (asked.values, stated.first, column(written)) == ((str(day),), day, [str(day)]), written


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Banca di Roma", "organisation"),
        ("Orla & Finch GmbH", "organisation"),
        ("Ilse van Dorn", "name"),
        ("Harris W. Quill", "name"),
        ("Theresa May", "name"),
        ("Łukasz O'Dell", "name"),
        ("Project Heron", "project"),
        ("M&A", "name"),
        ("INV-2031-07", "identifier"),
    ],
)
def test_a_name(name, kind):
    for question in (f"What do we owe {name}?", f"Does {name} pay?", f"How much is it? ({name})"):
        [found] = names_in(question)
        assert (found.text, question[found.start : found.end], found.kind) == (name, name, kind), question
    for text in (f"We wrote to {name} today.", f"12 | paid to {name} | 3"):
        assert [(mention.text, mention.kind) for mention in mentions(text)] == [(name, kind)], text


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1,250", "1250"),
        ("1.250", "1.25"),
        ("0,125", "0.125"),
        ("12,50,000", "1250000"),
        ("€1.250", "1250"),
        ("€1,250", "1250"),
        ("1.250,50 €", "1250.5"),
        ("EUR 18 500", "18500"),
        ("18 500 zł", "18500"),
        ("CHF 12'400", "12400"),
        ("HK$40", "40"),
        ("$1.5 million", "1500000"),
        ("£2m", "2000000"),
        ("2,5 Mio. EUR", "2500000"),
        ("Rs 5 lakh", "500000"),
        ("3.75%", "3.75"),
    ],
)
def test_a_figure(written, value):
    check_figure(written, Decimal(value))


def test_any_amount():
    rng = random.Random(1)
    for _ in range(200):
        value = Decimal(rng.randrange(1, 10 ** rng.randint(1, 11))) / 100
        english = f"{value:,.2f}"
        digits = english.translate(str.maketrans(",.", rng.choice([",.", ".,", "'.", "\u00a0,"])))
        check_figure(
            rng.choice(["${}", "€ {}", "{} €", "GBP {}", "{} SEK", "{} euros"]).format(digits), value
        )


def test_any_day():
    rng = random.Random(2)
    for _ in range(100):
        day = date(1950, 1, 1) + timedelta(rng.randrange(40_000))
        forms = ["%d %B %Y", "%b %d, %Y", "%d-%b-%Y", "%Y-%m-%d", "%Y.%m.%d", "%d.%m.%Y"]
        for form in forms + ["%d/%m/%Y", "%m/%d/%Y"] * (day.day > 12):
            check_day(day.strftime(form), day)


def test_a_column_settles_what_one_cell_leaves_open():
    assert column("1.250", "3,5") == [1250, 3.5]
    assert column("€1.250", "€0.95") == [1.25, 0.95]
    assert column("03/04/2026", "04/25/2026 09:30") == ["2026-03-04", "2026-04-25"]
    assert column("13/04/2026", "04/25/2026") == ["13/04/2026", "04/25/2026"]
    assert column("2026-01-05T09:30Z", "9999-12-31") == ["2026-01-05", "9999-12-31"]
    assert column("$ (1,200)", "USD 5") == [-1200, 5]
    assert column("4K", "8K") == ["4K", "8K"]


@pytest.mark.parametrize(
    ("period", "prefixes"),
    [
        ("marzo 2025", ("2025-03",)),
        ("March, 2025", ("2025-03",)),
        ("2025-03", ("2025-03",)),
        ("March", ("____-03",)),
        ("Q4 of 2025", ("2025-10", "2025-11", "2025-12")),
        ("last month", ("2025-12",)),
        ("last year", ("2025",)),
    ],
)
def test_a_period(period, prefixes):
    rest, [found] = cut_periods(f"orders in {period}", "x", TODAY)
    assert (rest.split(), found.values) == (["orders", "in"], prefixes)


def test_the_day_of_a_month_is_no_bound():
    rest, bounds = cut_bounds("orders between 1 March and 5 March 2026")
    _, filters = cut_periods(rest, "x", TODAY)
    assert (bounds, [each.values for each in filters]) == ([], [("2026-03-01",), ("2026-03-05~",)])


@pytest.mark.parametrize("text", ["orders of 1500", "orders in FY2026", "orders in 2024-25"])
def test_what_is_no_period_of_the_calendar(text):
    assert cut_periods(text, "x", TODAY) == (text, [])


def test_years_within_labels():
    assert years_in("FY24, Q32023, report_2021 and 120225") == [2024, 2023, 2021]


@pytest.mark.parametrize(
    ("written", "key"),
    [
        ("Rs 5 lakh", "#5"),
        ("€5 k", "#5"),
        ("€18 500 million", "#18500"),
        ("2,5 Mio. EUR", "#2.5"),
        ("£1.250 bn", "#1.25"),
        ("$18 500", "#18500"),
    ],
)
def test_an_amount_is_still_found_under_its_key_of_format_1(written, key):
    assert key in {each for each, _, _ in number_keys(f"Is {written} too much?")}


def test_any_text_is_read_in_order_without_an_error():
    rng = random.Random(3)
    pieces = "1|0|000|2024|0000|.|,|-|/|(|)| | |€|EUR|kr|K|ſ|İ|٣|²"
    pieces += "| Mio|May|q1|last year|laſt month|Banca| di |Ltd|?"
    for _ in range(3000):
        text = "".join(rng.choices(pieces.split("|"), k=rng.randint(1, 8)))
        read_figure(text, rng.choice([None, ".", ","])), read_day(text), number_keys(text), column(text)
        for found in (find_names(text), names_in(text), find_periods(text, TODAY)):
            edges = [edge for each in found for edge in (each.start, each.end)]
            assert edges == sorted(edges), text
