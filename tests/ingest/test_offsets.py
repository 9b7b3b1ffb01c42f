"""Passages and tables know where they stand in the document's text."""

import random
from itertools import pairwise

import pytest

from researcher.core.document import Document, Paragraph, Section, Table
from researcher.ingest.chunking import cut_passages, document_text, placed_tables
from researcher.ingest.reading import read_bytes
from tests.support import documents

PROSE = " ".join(f"Rule number {n} holds for every tenant." for n in range(12))
HEADER, *ROWS = GRID = [("Flat", "Rent", "Due"), *((f"Flat {n}", f"{900 + n}", "May") for n in range(25))]


def marked(row, cell, rows=GRID):
    return "".join(row.format("".join(cell.format(text) for text in cells)) for cells in rows)


HTML = (
    f"<p>{PROSE}</p><table><caption>Rents, as billed.</caption>{marked('<tr>{}</tr>', '<td>{}</td>')}</table>"
)
ODT_ROWS = marked(
    "<table:table-row>{}</table:table-row>", "<table:table-cell><text:p>{}</text:p></table:table-cell>"
)
RTF_ROWS = marked(r"\trowd\pard\intbl {}\row ", r"{}\cell ")
PDF_ROWS = [
    documents.text_at(72 + 150 * column, 200 + 14 * row, text, bold=not row)
    for row, cells in enumerate(GRID)
    for column, text in enumerate(cells)
]
SAMPLES = {
    "a.pdf": lambda: documents.pdf([documents.text_at(72, 100, PROSE[:75]), *PDF_ROWS]),
    "a.docx": lambda: documents.docx(documents.paragraph(PROSE), documents.table(GRID)),
    "a.odt": lambda: documents.odt(f"<text:p>{PROSE}</text:p><table:table>{ODT_ROWS}</table:table>"),
    "a.rtf": lambda: rf"{{\rtf1 {PROSE}\par {RTF_ROWS}\pard The end.\par}}",
    "a.html": lambda: HTML,
    "a.epub": lambda: documents.epub("Rents", HTML),
    "both-forms.eml": lambda: documents.eml("Rents", marked("{}\n", "{} "), html=HTML),
    "attached.msg": lambda: documents.msg("Rents", PROSE, "a.html", HTML.encode()),
    "a.md": lambda: f"# Lease\n\n{PROSE}\n\nFlat|Rent|Due\n-|-|-\n" + marked("{}\n", "|{}", ROWS),
    "a.pptx": lambda: documents.pptx(("Rents", PROSE, "Be brief."), rows=GRID),
    "a.xlsx": lambda: documents.xlsx({"Rents": [["(in euros)"], *GRID]}),
    "a.csv": lambda: marked("{}\n", "{},"),
}


def read(name, content):
    return read_bytes(content if isinstance(content, bytes) else content.encode(), name)


def check_offsets(document, size, overlap):
    text, tables = document_text(document), placed_tables(document)
    for table in tables:
        lines = [" | ".join(row) for row in (table.header, *table.rows) if row]
        assert text[table.start : table.end] == "\n".join(lines)
    passages = cut_passages(document, size, overlap)
    for passage in passages:
        assert all(passage.text[a : a + n] == text[b : b + n] for a, b, n in passage.runs)
        assert "\n".join(text[b : b + n] for _, b, n in passage.runs) == passage.text
        for (_, before, n), (_, after, _) in pairwise(passage.runs):
            assert before + n <= after and text[before + n : after] != "\n"
        assert (passage.kind == "table") == (passage.table is not None)
        if passage.table is not None:
            table = tables[passage.table]
            assert table.section == passage.section
            assert all(table.start <= b and b + n <= table.end for _, b, n in passage.runs)
    return passages


def test_seeded_documents():
    chance = random.Random(5)

    def words(most):  # so few that searching for a passage would find it in the wrong place
        return " ".join(chance.choices(["Rent", "is", "due.", "now;", "字" * 30], k=chance.randint(1, most)))

    def row():
        return tuple(chance.choice(["", words(3), words(3), words(150)]) for _ in range(chance.randint(0, 3)))

    def section():
        heading = chance.choice(["", words(3), words(60)])
        blocks = [
            Table(row(), tuple(row() for _ in range(chance.randint(0, 6))))
            if chance.random() < 0.3
            else Paragraph(
                chance.choice(["", heading]) + words(chance.choice([5, 150])), chance.randint(1, 2)
            )
            for _ in range(chance.randint(0, 3))
        ]
        return Section(chance.choice(["", "1.1"]), "", heading, chance.randint(1, 3), None, blocks)

    for _ in range(150):
        document = Document("", [section() for _ in range(chance.randint(1, 5))])
        passages = check_offsets(document, chance.choice([120, 400, 1000]), chance.choice([0, 60, 5000]))
        text = document_text(document)
        covered = {at for passage in passages for _, b, n in passage.runs for at in range(b, b + n)}
        filled = [table for table in placed_tables(document) if any(map(any, table.rows))]
        in_tables = (at for table in filled for at in range(table.start, table.end))
        assert all(at in covered or text[at].isspace() for at in in_tables)


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gives_its_table_as_cells(name):
    document = read(name, SAMPLES[name]())
    [table] = placed_tables(document)
    assert (table.header, table.rows) == (HEADER, tuple(ROWS))
    parts = [passage for passage in check_offsets(document, 200, 60) if passage.table == 0]
    assert len(parts[0].runs) == 1 and len(parts[-1].runs) == 2  # the header, then rows from further down
    assert all(bool(part.layout) == name.endswith(".pdf") for part in parts)


def test_plain_text():
    passages = check_offsets(read("a.txt", f"1. Rent\n\n{PROSE}\n\n2. Keys. Return them all."), 200, 60)
    assert len(passages) > 3


@pytest.mark.parametrize(
    ("name", "content", "caption"),
    [
        ("a.html", f"<h2>Money</h2>{HTML}", "Rents, as billed."),
        ("page.html", f"<nav>Shop</nav><article>{HTML}<p>{PROSE}</p></article>", "Rents, as billed."),
        ("a.xlsx", documents.xlsx({"Rents": [["(in euros)"], *GRID]}), "Rents\n(in euros)"),
        ("a.xlsx", documents.xlsx({"Rents": [["All sums are in euros."], *GRID]}), "Rents"),
        ("a.md", "These were paid.\n\nRents paid\n\nFlat|Rent\n-|-\nA|9", "Rents paid"),
    ],
    ids=["html", "article", "sheet", "sheet with a note", "line above"],
)
def test_captions(name, content, caption):
    assert [table.caption for table in placed_tables(read(name, content))] == [caption]


def test_an_rtf_cell_of_several_paragraphs_stays_in_its_row():
    rows = marked(r"\trowd\pard\intbl {}\row ", r"{}\cell ", [HEADER, ("A", r"950\par a\line month", "May")])
    frame = r"\trowd\pard\intbl Take note.\par Pay early.\cell\row "
    document = read("a.rtf", rf"{{\rtf1 One.\par Two.\par {rows}\pard Three.\par {frame}}}")
    table = "Flat | Rent | Due\nA | 950 a month | May"
    assert document_text(document).split("\n\n") == [
        "One.",
        "Two.",
        table,
        "Three.",
        "Take note.",
        "Pay early.",
    ]


def test_mail_with_no_table_is_read_in_its_plain_form():
    message = documents.eml("Rents", "In plain words.", html="<table><tr><td>In a frame.</table>")
    assert document_text(read("a.eml", message)).endswith("In plain words.")
