import pytest

from researcher.language.questions import names_in


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("What is the notice period: Harrowgill", ["Harrowgill"]),
        ("One more thing: Deliveries come on which day?", []),
        ("Deliveries from Harrowgill Mills come when?", ["Harrowgill Mills"]),
    ],
)
def test_a_capital_marks_a_name_unless_it_opens_a_sentence(question, names):
    assert [name[0] for name in names_in(question)] == names
