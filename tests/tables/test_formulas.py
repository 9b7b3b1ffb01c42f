import random
from fractions import Fraction

import pytest

from researcher.core.errors import UsageError
from researcher.tables.arithmetic import NoValue
from researcher.tables.formulas.measures import measures_for
from researcher.tables.formulas.parsing import Formula, NoFormula, Within, from_text
from researcher.tables.formulas.solving import Solver
from researcher.tables.grid import Grid

ROWS = {
    "revenue": ("$1,000", "$800", "$640"),
    "cost of sales": ("(600)", "(500)", "(400)"),
    "inventory": ("150", "50", "40"),
    "result": ("100", "(50)", "(100)"),
    "rate": ("25%", "20%", "—"),
    "term": ("2 years", "6 months", ""),
    "rent": ("€5", "€4", "€3"),
}
GRID = Grid(("", "2024", "2023", "2022"), [(name, *cells) for name, cells in ROWS.items()], "In millions")


def look_up(wanted):
    known = wanted.name in ROWS and wanted.period in ("2024", "2023", "2022")
    return (0.99, GRID.cell(list(ROWS).index(wanted.name), 2025 - int(wanted.period))) if known else None


def solved(text, home=None):
    return Solver(Formula(Within(from_text(text), "2024"), {}), measures_for(home), look_up).solved()


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("gross margin", "40.0%"),
        ("inventory turnover", "6.00"),
        ("DIO", "60.83 days"),
        ("result margin", "10.0%"),
        ("growth(revenue)", "25.0%"),
        ("growth(result)", "300.0%"),
        ("change(rate)", "5.0 percentage points"),
        ("revenue * (1 - rate)", "$750 million"),
        ("revenue 2022 - 5,000,000", "$635,000,000"),
        ("sum(revenue)", "$1,000 million"),
    ],
)
def test_a_formula_is_worked_out_with_its_units(text, short):
    assert solved(text).shown() == short


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("current ratio", "no table gives current assets 2024"),
        ("revenue / rate 2022", "is zero"),
        ("revenue + rent", "different currencies"),
        ("term + term 2023", "different units"),
        ("revenue + rate", "different units"),
        ("revenue * revenue * revenue * revenue", "over twenty digits"),
    ],
)
def test_what_has_no_value_says_why(text, cause):
    with pytest.raises(NoValue, match=cause):
        solved(text)


def test_any_expression_has_the_value_of_its_algebra_and_of_its_working():
    chance, values = random.Random(0), {"inventory": 150, "result": 100}

    def made(depth):
        if not depth:
            return chance.choice([*values, "2", "7"])
        text = f"{made(depth - 1)} {chance.choice('+-')} {made(chance.randrange(depth))}"
        return chance.choice([text, f"({text})", f"({text}) * 3", f"{text} / 4"])

    for text in (made(3) for _ in range(200)):
        worked = solved(text)
        assert Fraction(worked.amount.value) == eval(text, dict(values)), text
        assert eval(worked.figures.replace("−", "-").replace("×", "*")) == worked.amount.value, text


@pytest.mark.parametrize("text", ["a) + (b", "(a + b", "a +", "a ^ 2", "a (b)", "+".join("a" * 200)])
def test_an_ill_formed_formula_is_refused(text):
    with pytest.raises(NoFormula):
        from_text(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('cover = { formula = "a / (b" }', '"cover".*brackets'),
        ('cover = { formla = "a" }', '"cover".*formla'),
        ("cover = [", "measures.toml"),
        ("version = 2", "newer format"),
    ],
)
def test_a_bad_file_of_measures_names_its_fault(tmp_path, text, cause):
    (tmp_path / "measures.toml").write_text(text)
    with pytest.raises(UsageError, match=cause):
        measures_for(tmp_path)


def test_a_measure_that_is_defined_by_itself_ends(tmp_path):
    (tmp_path / "measures.toml").write_text('hen = { formula = "egg + 1" }\negg = { formula = "hen + 1" }')
    with pytest.raises(NoValue):
        solved("hen", tmp_path)
