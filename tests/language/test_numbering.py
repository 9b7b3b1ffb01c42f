import pytest

from researcher.language.numbering import canonical, roman


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("III", "3"),
        ("03", "3"),
        ("Three", "3"),
        ("8.03", "8.3"),
        ("8.30", "8.30"),
        ("4(b)", "4.b"),
        ("4(i)", "4.i"),
        ("IV.2", "4.2"),
        ("1A", "1.a"),
        ("12.2.", "12.2"),
        ("B", "b"),
        ("C", "c"),
        ("", ""),
    ],
)
def test_one_spelling_for_each_number(label, expected):
    assert canonical(label) == expected
    assert canonical(expected) == expected


def test_roman_numerals_read_back():
    assert [canonical(roman(n)) for n in range(1, 50)] == [str(n) for n in range(1, 50)]
