"""Tables as they are drawn, in every format but PDF."""

import io

import openpyxl
import pytest
from pptx import Presentation

from researcher.core.document import Table
from researcher.ingest.readers.grids.number_formats import displayed
from researcher.ingest.reading import read_bytes, read_tables
from researcher.tables.records.column_types import typed
from tests.support import documents

# Region is merged down and Sales across. In the body, North and 30 are merged down.
GRID = [["Region", "Sales", ""], ["", "Q1", "Q2"], ["North", "10", "30"], ["", "20", ""]]
AREAS = [(0, 0, 1, 0), (0, 1, 0, 2), (2, 0, 3, 0), (2, 2, 3, 2)]
READ = ["Region|Sales Q1|Sales Q2", "North|10|30", "North|20|"]


def tables(name, content):
    document = read_bytes(content if isinstance(content, bytes) else content.encode(), name)
    return [block for section in document.sections for block in section.blocks if isinstance(block, Table)]


def lines(name, content):
    return ["|".join(row) for table in tables(name, content) for row in (table.header, *table.rows)]


def saved(file):
    file.save(data := io.BytesIO())
    return data.getvalue()


def html():
    return (
        "<table><tr><td rowspan=2>Region<td colspan=2>Sales<tr><td>Q1<td>Q2"
        "<tr><td rowspan=2>North<td>10<td rowspan=2>30<tr><td>20</table>"
    )


def docx():
    def cell(text, setting=""):
        return f"<w:tc><w:tcPr>{setting}</w:tcPr>{documents.paragraph(text)}</w:tc>"

    start, more = '<w:vMerge w:val="restart"/>', cell("", "<w:vMerge/>")
    rows = [
        cell("Region", start) + cell("Sales", '<w:gridSpan w:val="2"/>'),
        '<w:trPr><w:gridBefore w:val="1"/></w:trPr>' + cell("Q1") + cell("Q2"),
        cell("North", start) + cell("10") + cell("30", start),
        more + cell("20") + more,
    ]
    return documents.docx(f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>")


def xlsx():
    book = openpyxl.Workbook()
    for row in GRID:
        book.active.append(row)
    for top, left, bottom, right in AREAS:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return saved(book)


def pptx():
    deck = Presentation(io.BytesIO(documents.pptx(("Sales", "By region.", ""), rows=GRID)))
    [table] = [shape.table for shape in deck.slides[0].shapes if shape.has_table]
    for top, left, bottom, right in AREAS:
        table.cell(top, left).merge(table.cell(bottom, right))
    return saved(deck)


def odt():
    spans = {
        (top, left): f'table:number-rows-spanned="{bottom - top + 1}" '
        f'table:number-columns-spanned="{right - left + 1}"'
        for top, left, bottom, right in AREAS
    }
    body = '<table:table xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0">'
    for top, row in enumerate(GRID):
        body += "<table:table-row>"
        for left, text in enumerate(row):
            own = f"<table:table-cell {spans.get((top, left), '')}><text:p>{text}</text:p></table:table-cell>"
            body += own if text else "<table:covered-table-cell/>"
        body += "</table:table-row>"
    return documents.odt(f"{body}</table:table>", "")


def rtf():
    return (
        r"{\rtf1\trowd\clvmgf\cellx900\cellx2700 Region\cell Sales\cell\row"
        r"\trowd\trleft900\cellx1800\cellx2700 Q1\cell Q2\cell\row"
        r"\trowd\clvmgf\cellx900\cellx1800\clvmgf\cellx2700 North\cell 10\cell 30\cell\row"
        r"\trowd\clvmrg\cellx900\cellx1800\clvmrg\cellx2700\cell 20\cell\cell\row}"
    )


@pytest.mark.parametrize("make", [html, docx, xlsx, pptx, odt, rtf])
def test_merged_cells(make):
    assert lines(f"sales.{make.__name__}", make()) == READ


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Report\n\n,2024,,2025,\nShop,Q1,Q2,Q1,Q2\nMill,1,2,3,4\nQuay,5,6,7,8\n"),
        ("a.md", "||2024||2025||\n|-|-|-|-|-|\n|Shop|Q1|Q2|Q1|Q2|\n|Mill|1|2|3|4|\n|Quay|5|6|7|8|\n"),
    ],
)
def test_header_rows_that_nothing_marks(name, text):
    assert lines(name, text)[:2] == ["Shop|2024 Q1|2024 Q2|2025 Q1|2025 Q2", "Mill|1|2|3|4"]


def test_a_filing_sets_its_signs_apart():
    text = (
        "<table><tr><td><td><td colspan=6>Year ended"
        "<tr><td><td><td colspan=2>2025<td><td><td colspan=2>2024<td>"
        "<tr><td>Sales<td><td>$<td>1,200<td><td><td>$<td>(90<td>)"
        "<tr><td>Costs<td><td colspan=2>(300<td>)<td><td colspan=2>40<td>"
        "<tr><td>Margin<td><td><td>7.5<td>%<td><td><td>—<td></table>"
    )
    expected = ["|Year ended 2025|Year ended 2024", "Sales|$1,200|$(90)", "Costs|(300)|40", "Margin|7.5%|—"]
    assert lines("a.html", text) == expected


def test_a_column_of_units_stays_one():
    assert lines("a.md", "|Item|Rate|Unit|\n|-|-|-|\n|Tax|5|%|\n|Fee|9|$|")[1:] == ["Tax|5|%", "Fee|9|$"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Sales\nitem,sum\nA,1\nB,2\n\nCosts\nwho,fee\nC,3\n", [("Sales", 2), ("Costs", 1)]),
        ("Sales,,,Costs,\nitem,sum,,who,fee\nA,1,,C,3\nB,2,,,\n", [("Sales", 2), ("Costs", 1)]),
        ("item,sum\nA,1\nB,2\n\nitem,sum\nC,3\n", [("", 2), ("", 1)]),
        ("item,sum\nA,1\nB,2\nwho,sum\nC,3\n", [("", 2), ("", 1)]),
        ("name,town\nIlse,Oslo\n\nwhat,fee\nRent,3\n", [("", 1), ("", 1)]),
        ("item,sum\nA,1\n\nB,2\n\nSouth\nC,3\n", [("", 4)]),
        ("name,town\nIlse,Oslo\n\nMarek,Brno\n", [("", 2)]),
        ("item,2024,,2025\nA,1,,3\nB,2,,4\n", [("", 2)]),
        ("item,sum,,status,who\nA,1,,paid,Ilse\nB,2,,,\n", [("", 2)]),
    ],
)
def test_the_tables_of_a_sheet(text, found):
    assert [(table.caption, len(table.rows)) for table in tables("a.csv", text)] == found


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1234.5, "#,##0_);[Red](#,##0)", "(1,235)"),
        (-5, "0;[Red]0", "-5"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "$-"),
        (42, "00000", "00042"),
        (0.256, "0.0%", "25.6%"),
        (2_500_000, '0.0,,"m"', "2.5m"),
        (5551234, "000\\-0000", "555-1234"),
        (1.5, "# ?/?", "1.5"),
    ],
)
def test_a_figure_as_displayed(number, code, shown):
    assert displayed(number, code) == shown


def test_arithmetic_has_the_digits_that_the_display_rounds_away(tmp_path):
    book = openpyxl.Workbook()
    for row in [("item", "cost"), ("A", 1.375), ("B", 2.125)]:
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = '"€"0'
    (path := tmp_path / "a.xlsx").write_bytes(saved(book))
    assert lines("a.xlsx", path.read_bytes())[1:] == ["A|€1", "B|€2"]
    table = typed(read_tables(path)[0][1])
    assert (table.rows, table.units) == ([("A", 1.375), ("B", 2.125)], ["", "€"])
