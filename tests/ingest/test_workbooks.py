"""Formulas with no stored value, and what a sheet's looks and controls say."""

import datetime
import io
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font

from researcher.ingest.reading import read_bytes, read_tables
from researcher.tables.records.column_types import typed
from tests.support.documents import archive, shown, xlsx
from tests.support.office import lines, lines_of, workbook

ORDERS = [["Item", "Count", "Price", "Amount"], ["Desk", 2, 300, "=B2*C2"], ["Lamp", 3, 40, "=B3*C3"]]


def edited(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as members:
        contents = {name: members.read(name) for name in members.namelist()}
    assert any(old in content for content in contents.values())
    return archive({name: content.replace(old, new) for name, content in contents.items()})


@pytest.mark.parametrize("stored", [b"", b"<v/>", b"<v>0</v>"])
def test_formulas_are_worked_out(cli, tmp_path, stored):
    data = edited(xlsx({"Orders": [*ORDERS, ["Total", None, None, "=SUM(D2:D3)"]]}), b"<v></v>", stored)
    document = shown(cli, tmp_path, "orders.xlsx", data)
    assert document["text"].endswith("Desk | 2 | 300 | 600\nLamp | 3 | 40 | 120\nTotal |  |  | 720")
    assert "worked out" in document["notes"][0] and not document["warnings"]
    assert [row[3] for row in typed(read_tables(tmp_path / "orders.xlsx")[0][1]).rows] == [600, 120]


def test_a_stored_value_stands():
    data = edited(xlsx({"Orders": ORDERS}), b"C2</f><v></v>", b"C2</f><v>550</v>")
    assert lines("a.xlsx", data)[-2:] == ["Desk | 2 | 300 | 550", "Lamp | 3 | 40 | 120"]


@pytest.mark.parametrize("formula", ["=RATEOF(B4)", "=IFERROR(RATEOF(B4),0)", "=D4+1", "=[1]Rates!A1"])
def test_one_that_fails_is_shown_and_stops_a_sum(cli, tmp_path, formula):
    rows = [ORDERS[0], ["Desk", 2, 300, 600], ["Lamp", 3, 40, 120], ["Rug", 1, 75, formula]]
    document = shown(cli, tmp_path, "orders.xlsx", xlsx({"Orders": rows}))
    assert document["text"].endswith(f"Rug | 1 | 75 | {formula}") and "D4" in document["warnings"][0]
    assert formula in typed(read_tables(tmp_path / "orders.xlsx")[0][1]).doubts["Amount"].cause


def test_the_look_of_whole_cells():
    book = openpyxl.Workbook()
    sheet, day = book.active, datetime.date(2025, 3, 1)
    for row in (["Flat", "Due", "Paid"], ["A", day, "ü"], ["B", day, "ü"], ["C", "=B2+31", "û"]):
        sheet.append(row)
    sheet["C2"].font = sheet["C4"].font = Font(name="Wingdings")
    sheet["B4"].number_format, sheet.row_dimensions[4].hidden = "d mmm yy", True
    for cell in sheet[3]:
        cell.font = Font(strike=True)
    book.save(data := io.BytesIO())
    document = read_bytes(data.getvalue(), "a.xlsx")
    assert lines_of(document)[1:] == ["Flat | Due | Paid", "A | 2025-03-01 | ✓", "C | 2025-04-01 | ✗"]
    assert [note.split(",")[0] for note in document.notes[:2]] == [
        "has struck-out text",
        "has hidden rows or columns",
    ]


def test_controls_stand_in_their_cells():
    def control(kind, row, settings, label=""):
        anchor = f"<Anchor>1, 0, {row - 1}, 18, 2, 0, {row + 1}, 2</Anchor>"
        data = f'<ClientData ObjectType="{kind}">{anchor}{settings}</ClientData>'
        return f"<shape><textbox><div>{label}</div></textbox>{data}</shape>"

    shapes = control("Checkbox", 1, "<Checked>1</Checked>", "Yes") + control("Radio", 2, "", "Yes")
    shapes += control("Drop", 3, "<Sel>2</Sel><FmlaRange>$A$2:$A$3</FmlaRange>")
    texts = (["Term", "Answer"], ["Pets"], ["Smoking"], ["Worst"])
    rows = "".join("<row>" + "".join(f'<c t="str"><v>{t}</v></c>' for t in row) + "</row>" for row in texts)
    assert lines("a.xlsx", workbook(rows, ("vmlDrawing", "vml", f"<xml>{shapes}</xml>", ())))[2:] == [
        *("Pets | ☒ Yes", "Smoking | ☐ Yes", "Worst | Smoking"),
    ]
