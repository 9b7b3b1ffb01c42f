"""A raised digit is a power or a footnote's mark, and never the last digit of a figure."""

import random
from datetime import date
from decimal import Decimal

import pytest

from researcher.language.cell_kinds import kind_of
from researcher.language.dates import find_dates
from researcher.language.names import find_names
from researcher.language.quantities import every_reading, find_quantities, read_figure
from researcher.language.references import find_references
from researcher.language.sentences import split_sentences
from researcher.language.words import terms, words
from researcher.tables.amounts import amount_in

MARKS = ["²", "¹²", "⁽³⁾", "¹,²", "⁽¹⁾⁽²⁾"]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("a fee of $40² each", "40", "USD"),
        ("$10⁶", "10", "USD"),
        ("within 30 days³.", "30", "day"),
        ("$4 million¹", "4000000", "USD"),
        ("sixty² of them", "60", ""),
        ("10² of them", "10", ""),
        ("up to 10⁶ cycles", "1000000", ""),
        ("2.5 × 10⁻³", "0.0025", ""),
        ("110⁶", "110", ""),
    ],
)
def test_a_quantity_keeps_its_value(text, value, unit):
    assert [(each.value, each.unit) for each in find_quantities(text)] == [(Decimal(value), unit)]


def test_seeded_cells_are_worth_the_same_with_a_mark():
    chance = random.Random(5)
    for _ in range(300):
        figure = f"{chance.randint(11, 10 ** chance.randint(2, 7)):,}"
        cell = chance.choice(["{}", "${}", "({})", "{}%", "{}.50", "€{} million"]).format(figure)
        marked = cell + chance.choice(["", " "]) + chance.choice(MARKS)
        assert amount_in(marked) == amount_in(cell) is not None, marked
        assert read_figure(marked).value == read_figure(cell).value
        assert kind_of(marked) == "figure"


def test_a_cell_may_be_a_power_an_area_or_a_marked_label():
    assert amount_in("10⁶").value == 1_000_000
    assert (amount_in("40 m²").value, amount_in("40 m²").unit) == (40, "m²")
    assert kind_of("Revenue²") == "words"


def test_a_power_matches_no_other_number():
    assert "106" not in terms("10⁶ cycles") and "402" not in terms("$40²")
    assert Decimal(106) not in {value for value, _, _ in every_reading("10⁶")}


@pytest.mark.parametrize("mark", MARKS)
def test_words_dates_and_sentences_end_before_a_mark(mark):
    assert terms(f"deposits{mark} and the item{mark}")[0] == "deposit"
    assert [name.text for name in find_names(f"paid to Acme Ltd{mark} today")] == ["Acme Ltd"]
    assert [each.label for each in find_references(f"See clause 4.2{mark}.")] == ["4.2"]
    assert "item" in words(f"the item{mark}")
    assert [each.first for each in find_dates(f"on 3 March 2024{mark}.")] == [date(2024, 3, 3)]
    assert split_sentences(f"Rent is due.{mark} It is paid.") == [f"Rent is due.{mark}", "It is paid."]


def test_units_and_formulas_match_as_they_are_typed():
    assert words("40 m², 3km², CO₂ and H₂O") == words("40 m2, 3km2, CO2 and H2O")
