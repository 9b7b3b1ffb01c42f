"""`show`'s text at a source's `spans` is what was quoted from it, and so are a PDF's words in its `boxes`."""

import re
from contextlib import closing
from dataclasses import replace

import pytest

from researcher.core.positions import Box
from researcher.core.workspace import load_settings
from researcher.resources import Resources
from researcher.retrieval.locating import located
from tests.ingest.test_boxes import words_in
from tests.ingest.test_offsets import marked
from tests.support import documents
from tests.support.command_line import CommandLine, write_files

FACT = "The deposit is 450 euros."
PROSE = f"Tenants keep the stairs clear. {FACT} Bins go out on Monday."
HEADER, *ROWS = GRID = [
    ("Flat", "Rent", "Due"),
    *((f"Flat {n}", str(900 + n), "monthly") for n in range(10, 40)),
    ("Penthouse", "2750", "weekly"),
]
HTML = f"<p>{PROSE}</p><table>{marked('<tr>{}</tr>', '<td>{}</td>', GRID)}</table>"
ODT_CELL = "<table:table-cell><text:p>{}</text:p></table:table-cell>"
ODT_ROWS = marked("<table:table-row>{}</table:table-row>", ODT_CELL, GRID)
RTF_ROWS = marked(r"\trowd\pard\intbl {}\row ", r"{}\cell ", GRID)
PDF_PAGE = [
    *documents.lines_at(72, 100, ["Tenants keep the stairs clear. The deposit", PROSE[43:]]),
    *(
        documents.text_at(72 + 150 * column, 200 + 14 * row, text, bold=not row)
        for row, cells in enumerate(GRID)
        for column, text in enumerate(cells)
    ),
]
SAMPLES = {
    "a.pdf": lambda: documents.pdf(PDF_PAGE),
    "turned.pdf": lambda: documents.pdf(PDF_PAGE, rotate=90, crop=(40, 100, 560, 800)),
    "a.docx": lambda: documents.docx(documents.paragraph(PROSE), documents.table(GRID)),
    "a.odt": lambda: documents.odt(f"<text:p>{PROSE}</text:p><table:table>{ODT_ROWS}</table:table>"),
    "a.rtf": lambda: rf"{{\rtf1 {PROSE}\par {RTF_ROWS}\pard The end.\par}}",
    "a.html": lambda: HTML,
    "a.epub": lambda: documents.epub("Rents", HTML),
    "a.eml": lambda: documents.eml("Rents", PROSE, html=HTML),
    "a.msg": lambda: documents.msg("Rents", "See the attachment.", "a.html", HTML.encode()),
    "a.md": lambda: f"# Lease 🏠\n\n{PROSE}\n\nFlat|Rent|Due\n-|-|-\n" + marked("{}\n", "|{}", ROWS),
    "a.pptx": lambda: documents.pptx(("Rents", PROSE, "Be brief."), rows=GRID),
    "a.xlsx": lambda: documents.xlsx({"Rents": [[PROSE], *GRID]}),
    "a.csv": lambda: f"{PROSE},,,\n" + marked("{}\n", "{},", GRID),
    "a.txt": lambda: f"{PROSE}\r\n",
}
WITH_TABLES = [name for name in SAMPLES if name != "a.txt"]
DUTIES = [f"The keeper shall sweep pontoon {n} and rinse it with fresh water after a gale." for n in range(8)]
OTHERS = {
    "terms.md": f"# Terms\n\n## 1. Fees\n\nFees are paid yearly.\n\n## 2. Duties\n\n{' '.join(DUTIES)}\n\n"
    "Day|Task\n-|-\nMonday|Bins\nFriday|Ropes\n\nThe keeper may rest.\n\n## 3. End\n\nThat is all.",
    "mooring.md": "# Mooring rules\n\nEffective from 1 May 2020.\n\n## 1. Fees\n\nDogs stay on a lead. "
    "A berth costs £12 a night.",
    "amendment.md": "# Amendment to the Mooring rules\n\nFrom 1 May 2022 a berth costs £15 a night.",
    "alike.md": "Size|Fee\n-|-\n11|5\n1|5\n\nOars are lent. Ask first.\n\nBikes are lent. Ask first.",
}


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    """Passages are short, so that a table or a section takes several."""
    folder = tmp_path_factory.mktemp("located")
    write_files(folder / "docs", {name: make() for name, make in SAMPLES.items()} | OTHERS)
    cli = CommandLine(folder / "home", {"RAG_CHUNK_SIZE": "300", "RAG_CHUNK_OVERLAP": "100"})
    assert cli("index", folder / "docs", "--strict").code == 0
    return cli


@pytest.fixture
def docs(cli):
    with closing(Resources(load_settings(cli.home))) as resources:
        yield resources.library().open("docs")


def document(docs, name):
    return next(each for each in docs.documents.values() if each.file == name)


def words(*texts):
    return re.findall(r"[^\s|]+", " ".join(texts))


def marked_in(cli, source):
    """The text at each span. In a PDF, the boxes have to hold the same words."""
    text = cli("show", source["path"], "--json").json["text"]
    quotations = [text[span["start"] : span["end"]] for span in source["spans"]]
    if source["file"].endswith(".pdf"):
        data = (cli.home.with_name("docs") / source["file"]).read_bytes()
        assert words(*(words_in(data, Box(**box)) for box in source["boxes"])) == words(*quotations)
    else:
        assert source["boxes"] == []
    return quotations


def sources(cli, question, *names):
    answer = cli(question, "--route", "rag", "--json", *(f"--in={name}" for name in names)).json
    assert answer["sources"], answer
    return answer["sources"]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sentence(cli, name):
    source = sources(cli, "How much is the deposit?", name)[0]
    assert marked_in(cli, source) == [FACT] and PROSE in source["text"]


@pytest.mark.parametrize("name", WITH_TABLES)
def test_a_row_in_a_later_part_of_a_long_table(cli, name):
    source = sources(cli, "What is the rent of the penthouse?", name)[0]
    assert "Penthouse | 2750 | weekly" in marked_in(cli, source)
    assert source["text"].startswith("Flat | Rent | Due") and "Flat 10" not in source["text"]


@pytest.mark.parametrize("name", [*SAMPLES, "terms.md"])
def test_a_search_marks_each_whole_passage(cli, name):
    results = cli("search", "penthouse rent deposit keeper", "--in", name, "--json").json["results"]
    assert results
    for result in results:
        assert words(*marked_in(cli, result)) == words(result["text"])
        assert len(result["spans"]) == 1 + ("Due" in result["text"] and "Flat 10" not in result["text"])


def test_a_section_joined_from_several_passages(cli):
    quoted = [
        text for each in sources(cli, "What does section 2 say?", "terms.md") for text in marked_in(cli, each)
    ]
    whole = " ".join(words(*quoted))
    assert whole.endswith(" ".join([*DUTIES, "Day Task Monday Bins Friday Ropes The keeper may rest."]))
    assert "yearly" not in whole


def test_an_amended_sentence_and_its_amendment(cli):
    found = sources(cli, "How much does a berth cost?", "mooring.md", "amendment.md")
    assert {source["file"]: marked_in(cli, source) for source in found} == {
        "amendment.md": ["From 1 May 2022 a berth costs £15 a night."],
        "mooring.md": ["A berth costs £12 a night."],
    }


def test_words_that_stand_twice_are_marked_where_they_were_quoted(cli, docs):
    alike = document(docs, "alike.md")
    text, (table, prose) = cli("show", alike.path, "--json").json["text"], docs.evidence(alike.passage_ids)
    assert [span.start for span in located([docs], table, ["1 | 5"]).spans] == [text.rindex("1 | 5")]
    clause = replace(prose, text="Bikes are lent. Ask first.")
    assert [span.start for span in located([docs], clause, ["Ask first."]).spans] == [text.rindex("Ask")]
    assert located([docs], clause, ["Not its words."]).spans == ()


@pytest.mark.parametrize("name", WITH_TABLES)
def test_a_table_is_stored_as_cells(cli, docs, name):
    stored = document(docs, name)
    [table] = docs.store.tables([stored.id])[stored.id]
    assert (table.header, table.rows) == (HEADER, tuple(ROWS))
    assert table.page == (1 if name.endswith((".pdf", ".pptx")) else None)
    shown = cli("show", stored.path, "--json").json["text"][table.start : table.end]
    assert shown == "\n".join(map(" | ".join, GRID))
    assert len([each for each in docs.passages_of(stored.id) if each.passage.table == 0]) > 1
