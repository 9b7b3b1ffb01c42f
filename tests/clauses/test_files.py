"""`--out`: the table, the memo, and text that must stay text."""

import csv

import docx
import lxml.html
import openpyxl
import pytest
from markdown_it import MarkdownIt

from tests.clauses.conftest import table

HOSTILE = '=HYPERLINK("http://a.example") | <img src=x> ![i](http://b.example/p.png) **bold** \x1b[31m'
PLAYBOOK = "--playbook", "contracts"


def written(cli, file, *arguments):
    done = cli(*arguments, "--quotes", "--out", file)
    assert done.code == 0 and str(file) in done.err, done
    return file


def test_the_workbook(firm, tmp_path):
    book = openpyxl.load_workbook(written(firm, tmp_path / "review.xlsx", "each", *PLAYBOOK))
    sheet, quotations = book.worksheets[:2]
    header, *rows = sheet.iter_rows()
    assert sheet.freeze_panes == "B2" and all(14 <= x.width <= 85 for x in sheet.column_dimensions.values())
    cells = table(firm, *PLAYBOOK)
    for name, *own in rows:
        for head, cell in zip(header[1:], own, strict=True):
            answer = cells[name.value, head.value]
            [linked] = quotations[cell.hyperlink.location.partition("!")[2]]
            assert [each.value for each in linked[:3]] == [name.value, head.value, cell.value]
            assert linked[3].value == pytest.approx(answer["confidence"], abs=0.011)
            assert (
                linked[5].value == answer["claims"][0]["text"]
                if answer["claims"]
                else "whole" in linked[5].value
            )
            assert (
                (answer["confidence"] < 0.8) == ("unsure" in cell.value) == (cell.fill.fill_type == "solid")
            )
    assert {cell["confidence"] < 0.8 for cell in cells.values()} == {True, False}


def test_the_other_tables(firm, tmp_path):
    with written(firm, tmp_path / "review.csv", "each", *PLAYBOOK).open(
        encoding="utf-8-sig", newline=""
    ) as file:
        rows = list(csv.DictReader(file))
    assert [row["Governing law"] for row in rows] == ["Texas", "Oregon", "Scotland"]
    assert "£40,000" in rows[2]["Liability cap: clause"] and rows[2]["Liability cap: where"] == "3. Liability"
    word = docx.Document(written(firm, tmp_path / "review.DOCX", "each", *PLAYBOOK))
    assert "Oregon" in [cell.text for grid in word.tables for cell in grid.rows[2].cells]
    assert any("laws of Scotland" in paragraph.text for paragraph in word.paragraphs)
    assert "| Oregon |" in written(firm, tmp_path / "review.md", "each", *PLAYBOOK).read_text()


@pytest.mark.parametrize("suffix", ["docx", "md", "html"])
def test_a_memo_has_the_answer_its_quotation_and_its_source(firm, tmp_path, suffix):
    file = written(firm, tmp_path / f"memo.{suffix}", "Which law governs the Brill agreement?", "--offline")
    text = "\n".join(p.text for p in docx.Document(file).paragraphs) if suffix == "docx" else file.read_text()
    for said in (
        "Which law governs the Brill agreement?",
        "laws of the State of Oregon",
        "[1] brill.md",
        "% likely",
    ):
        assert said in text


def test_text_stays_text(cli, indexed, tmp_path):
    indexed({"=1+1.txt": f"The door code is 4471, says {HOSTILE} today."})
    question = "What is the door code? <b>=2+2"
    book = openpyxl.load_workbook(written(cli, tmp_path / "t.xlsx", "each", question))
    assert book.active["A2"].value == "=1+1.txt" and "HYPERLINK" in book.worksheets[1]["F2"].value
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert (
        written(cli, tmp_path / "t.csv", "each", question).read_text().split("\n")[1].startswith("'=1+1.txt")
    )
    assert "HYPERLINK" in str(
        [p.text for p in docx.Document(written(cli, tmp_path / "t.docx", "each", question)).paragraphs]
    )
    render = MarkdownIt("commonmark").enable("table").render
    pages = [
        render(written(cli, tmp_path / "t.md", "each", question).read_text()),
        render(written(cli, tmp_path / "m.md", question, "--route", "rag").read_text()),
        written(cli, tmp_path / "m.html", question, "--route", "rag").read_text(),
    ]
    for page in map(lxml.html.fromstring, pages):
        assert not page.xpath("//img | //a | //b") and HOSTILE[:-6] in page.text_content()


@pytest.mark.parametrize(
    ("name", "said"), [("t.pdf", ".xlsx"), ("none/t.csv", "missing"), ("docs/a.md", "indexed")]
)
def test_a_bad_target_is_refused_before_the_work(cli, indexed, tmp_path, name, said):
    docs = indexed({"a.md": "The rent is £5."})
    done = cli("each", "What is the rent?", "--json", "--out", tmp_path / name)
    assert done.code == 2 and said in done.err and not done.out
    assert (docs / "a.md").read_text() == "The rent is £5."
