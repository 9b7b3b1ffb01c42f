import random

from researcher.answer.citation_marks import cited, defused, marks, without_marks


def test_marks_in_the_spellings_that_models_use():
    assert marks("One [2]. Two [2, 5][^1]. Three [7-9] [Source 4]. Not [x] or (6).") == [2, 5, 1, 7, 8, 9, 4]


def test_without_marks_closes_the_gap():
    assert without_marks("Sixty days [1][2]. Then more [3], too.") == "Sixty days. Then more, too."


def test_marks_go_before_the_full_stop():
    assert cited("Sixty days.", [1, 2]) == "Sixty days [1][2]."


def test_no_text_keeps_a_mark_that_is_not_ours():
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(rng.choices(["[", "]", "1", "9", ", ", "-", " ", "[2]", "[8]"], k=8))
        assert marks(defused(text)) == marks(without_marks(text)) == [], text


def test_huge_text():
    assert marks("[1, " * 100_000 + " " * 100_000) == []
    assert without_marks(" " * 100_000 + "[" * 100_000) == "[" * 100_000
