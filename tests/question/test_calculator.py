import random
from fractions import Fraction

import pytest

from researcher.tables.calculator import calculated


@pytest.mark.parametrize(
    ("question", "short"),
    [
        ("What is 31 times 12?", "372"),
        ("15% of £2,400", "360 GBP"),
        ("what's (1,200 + 300) / 4", "375"),
        ("80 plus 20%", "96"),
        ("0.1 + 0.2", "0.3"),
        ("$0.002 * 2", "0.004 USD"),
        ("100 / £4", "25"),
        ("2 GB in MB", "2,000 MB"),
        ("Convert 5 miles to km", "8.04672 km"),
        ("How many feet are in 3 metres?", "9.84252 feet"),
        ("100 F in C", "37.7778 C"),
    ],
)
def test_a_sum_or_a_conversion_is_computed_with_no_search(hotel, fake_web, question, short):
    answer = hotel(question, "--json", "--quotes", env=fake_web.env).json
    assert (answer["route"], answer["short"], answer["sources"]) == ("NONE", short, [])
    assert answer["working"] and not fake_web.requests


@pytest.mark.parametrize("question", ["1 / 0", "9 ^ 9 ^ 9 ^ 9", "0 W in dBm"])
def test_a_sum_with_no_value_says_so(cli, question):
    assert "no value" in cli(question, "--quotes").out


@pytest.mark.parametrize(
    "question",
    [
        "100 dollars in euros",
        "What is clause 4.2?",
        "5 kg in miles",
        "£5 + $5",
        "page 3 of 12",
        "rent in 2024",
    ],
)
def test_what_needs_a_source_is_not_computed(question):
    assert calculated(question) is None


def expression(chance, depth):
    if not depth:
        return f"{(n := chance.randrange(1, 5000)):,}", Fraction(n)
    (left, a), (right, b) = (expression(chance, chance.randrange(depth)) for _ in range(2))
    options = {"+": a + b, "plus": a + b, "-": a - b, "minus": a - b, "*": a * b, "times": a * b, "x": a * b}
    sign, value = chance.choice(list((options | ({"/": a / b, "divided by": a / b} if b else {})).items()))
    return f"({left} {sign} {right})", value


def test_any_sum_agrees_with_exact_fractions():
    chance = random.Random(0)
    for _ in range(300):
        text, value = expression(chance, 3)
        result = calculated(f"What is {text}?").result
        assert float(result.replace(",", "")) == pytest.approx(float(value), rel=1e-5), text


def test_any_text_is_computed_or_declined():
    chance, pieces = random.Random(0), [*"0179.,%()+-*/^x√£ ", " of ", " in ", "km", "root", "_0", " squared"]
    results = [calculated("".join(chance.choices(pieces, k=chance.randint(0, 9)))) for _ in range(3000)]
    assert any(results) and not all(results)
