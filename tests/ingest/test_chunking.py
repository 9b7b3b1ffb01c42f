import random

from researcher.core.document import Document, Paragraph, Section, Table
from researcher.ingest.chunking import cut_passages, document_text
from researcher.ingest.readers.markdown import parse_markdown


def passages(markdown, size=300, overlap=60):
    return cut_passages(parse_markdown(markdown, "file"), size, overlap)


def test_short_clauses_share_a_passage_but_articles_do_not():
    found = passages(
        "## 3 Notice\n\n3.1 Give it in writing.\n\n3.2 Give it early.\n\n## 4 Keys\n\nReturn them."
    )
    assert [(passage.text, passage.headings) for passage in found] == [
        ("3 Notice\n3.1 Give it in writing.\n3.2 Give it early.", ("3 Notice",)),
        ("4 Keys\nReturn them.", ("4 Keys",)),
    ]


def test_a_heading_with_no_text_goes_with_what_follows():
    found = passages("# House\n\n## Roof\n\nIt leaks.\n\n# Garden\n\nIt grows.")
    assert (found[0].text, found[0].headings) == ("House\nRoof\nIt leaks.", ("House", "Roof"))


def test_a_long_paragraph_is_cut_between_sentences_with_overlap():
    found = passages(" ".join(f"Rule number {n} holds for every tenant." for n in range(30)))
    assert all(passage.text.startswith("Rule") and passage.text.endswith(".") for passage in found)
    assert found[1].text.partition(". ")[0] in found[0].text


def test_a_long_table_repeats_its_header_and_keeps_its_caption():
    rows = [f"Flat {n} | {n * 100}" for n in range(60)]
    found = passages("Rents Received\n\nFlat | Rent\n--|--\n" + "\n".join(rows))
    tables = [passage for passage in found if passage.kind == "table"]
    assert len(tables) > 2
    assert all(t.text.startswith("Flat | Rent\n") and t.headings == ("Rents Received",) for t in tables)
    assert [row for table in tables for row in table.text.split("\n")[1:]] == rows


def test_passages_end_with_the_page_and_know_a_scan():
    blocks = [Paragraph("The roof is sound. " * 15 + "So ends the page.", page) for page in (1, 2)]
    found = cut_passages(Document("", [Section(blocks=blocks)], ocr_pages={2}), 1000, 200)
    assert [(passage.page, passage.ocr) for passage in found] == [(1, False), (2, True)]


def test_seeded_documents_lose_nothing_and_keep_to_the_size():
    chance = random.Random(2)
    counter = iter(range(10**9))

    def words(most):
        ends = chance.choices([" ", " ", " ", ". ", "; "], k=chance.randint(1, most))
        return "".join(f"W{next(counter)}{end}" for end in ends).strip()

    def block():
        if chance.random() < 0.2:
            return Table(
                (words(2), words(2)), tuple((words(3), words(3)) for _ in range(chance.randint(0, 20)))
            )
        return Paragraph(words(chance.choice([5, 40, 300])))

    for _ in range(100):
        size = chance.choice([200, 400, 1000])
        sections = [
            Section(chance.choice(["", f"1.{n}"]), "", words(3), chance.randint(1, 3), None, blocks)
            for n in range(chance.randint(1, 6))
            for blocks in [[block() for _ in range(chance.randint(0, 3))]]
        ]
        document = Document("", sections)
        found = cut_passages(document, size, chance.choice([0, 50, 5000]))
        assert all(0 < len(passage.text) <= size for passage in found)
        kept = {
            word for passage in found for line in (passage.text, *passage.headings) for word in line.split()
        }
        assert kept >= set(document_text(document).split())


def test_text_with_no_spaces_is_still_cut():
    assert "".join(passage.text for passage in passages("字" * 2000, overlap=0)) == "字" * 2000
