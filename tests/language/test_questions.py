import pytest

from researcher.language.question_parts import names_in


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("What is the notice period: Harrowgill", ["Harrowgill"]),
        ("One more thing: Deliveries come on which day?", []),
        ("Deliveries from Harrowgill Mills come when?", ["Harrowgill Mills"]),
        ("Compare Orvax Ltd with Bolt", ["Orvax Ltd", "Bolt"]),
        ("Summary of Orvax, please", ["Orvax"]),
        ("Banca di Roma charges what?", ["Banca di Roma"]),
        ("Bank holidays are when?", []),
        ("IBM charges what?", ["IBM"]),
        ("Can I cite Schedule B if I'm paid EUR 900 in March?", []),
    ],
)
def test_a_capital_marks_a_name_unless_it_opens_a_sentence(question, names):
    assert [name.text for name in names_in(question)] == names
