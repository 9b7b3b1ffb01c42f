import random

import pytest

from researcher.ingest.chunking import document_text
from researcher.ingest.reading import read_bytes
from tests.support.documents import outline, shown

BODY = "The tenant keeps the garden in good order and returns every key on leaving the house."


@pytest.fixture
def text(cli, tmp_path):
    return lambda *paragraphs: shown(cli, tmp_path, "file.txt", "\n\n".join(paragraphs))


def test_articles_clauses_and_schedules(text):
    document = text(
        *("GARDEN LEASE", "ARTICLE I", "RENT", f"1.1 Amount. {BODY}", f"1.2 {BODY}"),
        *("ARTICLE II - Repairs", f"Section 2.01 Roof. {BODY}", "Schedule A: Keys", f"1. Doors. {BODY}"),
    )
    assert document["title"] == "GARDEN LEASE"
    assert outline(document) == [
        ("I", "RENT", 1),
        ("1.1", "Amount", 2),
        ("1.2", "", 2),
        ("II", "Repairs", 1),
        ("2.01", "Roof", 2),
        ("A", "Keys", 1),
        ("1", "Doors", 2),
    ]
    assert document["text"].count("1.1 Amount") == 1


@pytest.mark.parametrize(
    ("number", "label"), [("§ 5", "5"), ("Section 4(b)", "4(b)"), ("Article Three", "Three")]
)
def test_other_ways_to_number(text, number, label):
    assert outline(text(BODY, f"{number} Deposit", BODY)) == [(label, "Deposit", 1)]


def test_headings_run_into_a_paragraph_but_references_are_not_headings(text):
    document = text(
        f"They agree as follows: 1. RENT 1.1 Amount: {BODY} It is subject to Section 2.1. The rate is 1.2 "
        f"per cent. 1.2 Late Payment: {BODY} 2. REPAIRS 2.1 Roof. {BODY} See clause 1.1 (Amount) above."
    )
    assert [label for label, _, _ in outline(document)] == ["1", "1.1", "1.2", "2", "2.1"]


@pytest.mark.parametrize("leader", ["", "   3", " ........ 3"])
def test_a_table_of_contents_is_not_the_sections(text, leader):
    headings = ["Article 1 Rent", "Article 2 Repairs", "Article 3 Notice", "Article 4 Keys"]
    document = text(
        *(line + leader for line in headings), BODY * 3, *(f"{line}\n{BODY}" for line in headings)
    )
    assert [label for label, _, _ in outline(document)] == ["1", "2", "3", "4"]


def test_a_list_inside_a_clause_stays_there(text):
    items = [f"{n}. {thing}" for n, thing in enumerate(["a spade", "A rake", "A hose", "A ladder"], 1)]
    document = text(f"1. Rent. {BODY}", f"2. Tools. {BODY}", *items, f"3. Notice. {BODY}")
    assert outline(document) == [("1", "Rent", 1), ("2", "Tools", 1), ("3", "Notice", 1)]


def test_a_files_own_label_is_neither_section_nor_title(text):
    document = text(
        "Exhibit 7.2", f"This Garden Lease (the “Lease”) is made today. {BODY * 2}", f"1. Rent. {BODY}"
    )
    assert (document["title"], outline(document)) == ("Garden Lease", [("1", "Rent", 1)])


def test_wrapped_lines_are_joined_across_page_numbers(text):
    first = "The tenant keeps the   garden in good order at all times of the year, and\n"
    first += "returns every key on leaving the"
    assert text(first, "- 2 -", "house.")["text"] == " ".join(first.split()) + " house."


def test_seeded_contracts_give_back_their_numbers():
    chance = random.Random(3)
    for _ in range(100):
        word, joint = chance.choice(["ARTICLE ", "Section ", ""]), chance.choice(["\n\n", "\n", " ", "    "])
        labels, parts = [], []
        for n in range(1, chance.randint(3, 9)):
            labels.append(str(n))
            parts.append(f"{word}{n}. GENERAL TERMS. {BODY}")
            for k in range(1, chance.randint(1, 5)):
                labels.append(f"{n}.{k}")
                parts.append(f"{n}.{k} {BODY} This is subject to Section {chance.randint(1, 9)}.{k}. {BODY}")
        document = read_bytes(joint.join(parts).encode(), "lease.txt")
        assert [section.label for section in document.sections] == labels


def test_seeded_noise_loses_no_word():
    chance = random.Random(4)
    parts = [
        "ARTICLE",
        "Section",
        "IV",
        "1.",
        "2.1",
        "Schedule",
        "A",
        "Rent",
        "RENT",
        "due",
        ".",
        "-",
        "\n",
        "\n\n",
    ]
    for _ in range(300):
        source = " ".join(chance.choices(parts, k=60))
        result = document_text(read_bytes(source.encode(), "noise.txt"))
        assert all(result.count(word) == source.count(word) for word in ("Rent", "RENT", "due", "2.1")), (
            source
        )


def test_a_long_run_of_capitals_does_not_hang(text):
    assert text("1.1 " + "NO WARRANTY IS GIVEN " * 2000)["text"].startswith("1.1 NO WARRANTY")
