import random
from decimal import Decimal

import pytest

from researcher.tables.amounts import amount_in
from researcher.tables.bands import holders
from researcher.tables.grid import Grid
from researcher.tables.prose import Prose
from researcher.tables.units import units_in


def cells(text, caption=""):
    header, *rows = (tuple(line.split("|")) for line in text.split(";"))
    grid = Grid(header, rows, caption)
    found = (grid.cell(n, k) for n, row in enumerate(grid.rows) for k in row.cells if k)
    return {cell.name: cell for cell in found}


def shown(text, caption=""):
    return {name: cell.shown for name, cell in cells(text, caption).items()}


def test_a_cell_knows_its_parents_its_headers_its_period_and_its_unit():
    table = "|Year to June||Change;|2024|2023|;Sales:|||;Looms|$40|$35|14%;Yarn|10|(5)|;|$50|$30|;Costs|9|8|"
    found = cells(table, "Results (in thousands):")
    yarn = found["Sales > Yarn, Year to June 2023"]
    assert (yarn.shown, yarn.years) == ("-$5 thousand", (2023,))
    assert found["Sales > Looms, Change"].shown == "14%"
    assert found["Sales > total, Year to June 2024"].shown == "$50 thousand"
    assert "Costs, Year to June 2024" in found  # the total ends its sub-heading


@pytest.mark.parametrize("top", ["|2024||2023|", "||2024||2023", "|2024|||2023"])
def test_a_merged_header_stands_over_its_own_columns_wherever_it_was_saved(top):
    assert shown(f"{top};|Units|Price|Units|Price;Looms|1|2|3|4") == {
        "Looms, 2024 Units": "1",
        "Looms, 2024 Price": "2",
        "Looms, 2023 Units": "3",
        "Looms, 2023 Price": "4",
    }


def test_a_second_header_half_way_down_has_its_own_years():
    found = cells("|2024|;|High|Low;Spring|9|7;|2023|;Spring|6|4")
    assert found["Spring, 2023 Low"].text == "4" and found["Spring, 2024 Low"].text == "7"


def test_figures_that_look_like_years_stay_figures():
    assert shown("Item|Q1|Q2;Bolts|1500|1700;Nuts|2010|1995;Pins|12|13")["Nuts, Q2"] == "1995"


@pytest.mark.parametrize(
    ("caption", "sales", "each", "shares"),
    [
        ("(in millions, except per share data)", "$900 million", "$1.20", "750 million"),
        ("(Dollars in millions, shares in thousands)", "$900 million", "$1.20", "750 thousand"),
        ("In thousands, except share and per share amounts", "$900 thousand", "$1.20", "750"),
        ("We serve millions of people, and sold $4 million more.", "$900", "$1.20", "750"),
    ],
)
def test_a_scale_goes_only_to_what_it_is_meant_for(caption, sales, each, shares):
    table = "|2024;Sales|$900;Earnings per share|$1.20;Average shares|750"
    assert list(shown(table, caption).values()) == [sales, each, shares]


@pytest.mark.parametrize(
    ("text", "scale", "currency"),
    [
        ("£m", 10**6, "£"),
        ("US$'000", 1000, "US$"),
        ("2024 €bn", 10**9, "€"),
        ("TEUR", 1000, "EUR"),
        ("Term", None, ""),
    ],
)
def test_the_short_ways_to_say_a_scale(text, scale, currency):
    assert (units_in(text).scale, units_in(text).currency) == (scale, currency)


def test_a_percent_sign_is_not_handed_down_to_other_kinds_of_row():
    assert list(shown("|2024;Margin|41%;Shops|120").values()) == ["41%", "120"]
    assert list(shown("|2024;Federal|21.0%;State|3.1;Rate|24.1%").values()) == ["21.0%", "3.1%", "24.1%"]


def test_any_amount_reads_back_as_it_was_written():
    chance = random.Random(0)
    for _ in range(500):
        size = Decimal(chance.randrange(1, 10**7)).scaleb(-chance.randrange(3))
        sign, (word, scale) = (
            chance.choice("$€£"),
            chance.choice([("", None), ("m", 10**6), (" billion", 10**9)]),
        )
        form, factor = chance.choice(
            [("{0}{1}{2}", 1), ("{0}({1}){2}", -1), ("({0}{1}{2})", -1), ("-{0}{1}{2}", -1)]
        )
        amount = amount_in(written := form.format(sign, f"{size:,}", word))
        assert (amount.value, amount.scale, amount.currency) == (factor * size, scale, sign), written


def test_a_figure_in_a_sentence_keeps_its_sign_and_its_scale():
    prose = Prose("It lost $(4.2) million in 2023. Sales were $4 to $5 million.")
    assert [prose.cell(n, 0).amount.shown() for n in range(3)] == [
        "-$4.2 million",
        "$4 million",
        "$5 million",
    ]


@pytest.mark.parametrize(
    ("labels", "question", "holding"),
    [
        ("Up to £500;£501 to £2,000;Over £2,000", "who signs for £750?", [1]),
        ("Up to £500;£501 to £2,000;Over £2,000", "who signs for £2,000?", [1]),
        ("Up to £500;£501 to £2,000;Over £2,000", "2 desks for £2.5k in 2024", [2]),
        ("Up to 500;Up to 2000;Up to 5000", "1500 units", [1]),
        ("Over 10;Over 100;Over 1,000", "for 150", [1]),
        ("Under 1 year;1-2 years;3+ years", "after 18 months", [1]),
        ("$1-5 million;$6-10 million", "a $500,000 deal", []),
        ("Up to 1 kg;1-5 kg;5-600 kg", "a 500g parcel", []),
        ("2021-2022;2023-2024", "in 2023", []),
        ("Room 1;Room 2", "for 2", []),
    ],
)
def test_an_amount_finds_its_band(labels, question, holding):
    assert list(holders(labels.split(";"), question)) == holding


def test_a_band_may_have_each_end_in_a_column():
    header, rows = ("From", "To", "Fee"), [("0", "25", "£6"), ("26", "80", "£18"), ("81", "", "£42")]
    grid = Grid(header, rows)
    assert [list(grid.holding(f"a trip of {n} km")) for n in (25, 40, 300)] == [[0], [1], [2]]
    assert grid.cell(1, 2).name == "26 to 80, Fee"
    unlinked = Grid(header, [("1", "25", "£6"), ("2", "80", "£18"), ("3", "90", "£42")])
    assert not unlinked.holding("a trip of 40 km")
