"""Old formats, archives, and files whose suffix lies."""

import datetime
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from PIL import Image

from researcher.ingest import libreoffice, limits
from researcher.ingest.readers.formatting import STRUCK
from researcher.ingest.reading import circumstances, read_tables
from tests.support import documents
from tests.support.documents import archive, outline, shown

needs_libreoffice = pytest.mark.skipif(not libreoffice.program(), reason="LibreOffice is not installed")
WORD = documents.docx(documents.paragraph("Rent is 900."))
TABLE = "<html><table><tr><th>Flat<th>Rent<tr><td>A<td>900</table>"


def open_document(kind, body):
    spaces = {x: x for x in ("office", "table", "text")} | {"draw": "drawing", "svg": "svg-compatible"}
    names = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{y}:1.0"' for x, y in spaces.items())
    body = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    media = f"application/vnd.oasis.opendocument.{kind}"
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{of}"/>'
        for path, of in (("/", media), ("content.xml", "text/xml"))
    )
    space = 'xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"'
    return archive(
        {
            "mimetype": media,
            "content.xml": f"<office:document-content {names}>{body}</office:document-content>",
            "META-INF/manifest.xml": f"<manifest:manifest {space}>{entries}</manifest:manifest>",
        }
    )


@pytest.fixture
def read(cli, tmp_path):
    return lambda name, content: shown(cli, tmp_path, name, content)


@pytest.fixture
def refusal(cli, tmp_path):
    def refuse(name, content):
        (tmp_path / name).write_bytes(content)
        result = cli("show", tmp_path / name)
        assert result.code == 3, result
        return " ".join(result.err.split())

    return refuse


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rtf.doc", r"{\rtf1\ansi Rent is 900.}"),
        ("html.doc", "\ufeff<html><body><p>Rent is 900."),
        ("mhtml.doc", "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Rent is 900."),
        ("text.doc", "Rent is 900."),
        ("docx.doc", WORD),
        ("docx.zip", WORD),
        ("docx.pdf", WORD),
        ("odt.docx", open_document("text", "<text:p>Rent is 900.</text:p>")),
        ("pdf.docx", documents.pdf(documents.lines_at(72, 100, ["Rent is 900."]))),
        ("rtf.txt", r"{\rtf1\ansi Rent is 900.}"),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_content_outranks_the_suffix(read, name, content):
    assert read(name, content)["text"] == "Rent is 900."


@pytest.mark.parametrize(
    "content",
    [TABLE, "Flat\tRent\nA\t900\n".encode("utf-16"), documents.xlsx({"S": [["Flat", "Rent"], ["A", 900]]})],
    ids=["html", "tsv", "xlsx"],
)
def test_exports_named_xls(read, tmp_path, content):
    assert read("rents.xls", content)["text"].endswith("Flat | Rent\nA | 900")
    assert read_tables(tmp_path / "rents.xls")[0][1].rows == (("A", "900"),)


@pytest.fixture(scope="module")
def workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Rents"
    area = CellRichText("m", TextBlock(InlineFont(vertAlign="superscript"), "2"))
    for row in (
        ["Flat", "Due", "Rent", "Share", "Code", "Unit"],
        ["A", datetime.date(2025, 3, 1), 1200.456, 0.125, 42, area],
        [None, datetime.date(2025, 4, 1), 800, 0.5, 7, "old"],
    ):
        sheet.append(row)
    for column, code in zip("CDE", ['"£"#,##0.00', "0.0%", "0000"], strict=True):
        for cell in sheet[column][1:]:
            cell.number_format = code
    sheet.merge_cells("A2:A3")
    sheet["F3"].font = Font(strike=True)
    sheet["C2"].comment = Comment("Agreed by phone.", "Ines")
    hidden = book.create_sheet("Lists")
    hidden.append(["one two three four five six seven eight nine ten eleven"])
    hidden.sheet_state = "hidden"
    book.save(data := io.BytesIO())
    return data.getvalue()


@needs_libreoffice
@pytest.mark.parametrize("suffix", [".xls", ".ods"])
def test_other_spreadsheets(cli, read, indexed, tmp_path, workbook, suffix):
    data = libreoffice.converted(workbook, ".xlsx", suffix)
    document = read(f"rents{suffix}", data)
    assert document["text"].split("\n")[:5] == [
        "Rents",
        "",
        "Flat | Due | Rent | Share | Code | Unit",
        "A | 2025-03-01 | £1,200.46 | 12.5% | 0042 | m²",
        "A | 2025-04-01 | £800.00 | 50.0% | 0007 | ",
    ]
    assert document["text"].endswith("on Rents!C2: Agreed by phone.")
    [warning] = document["warnings"]
    assert document["notes"] == [STRUCK] and "hidden sheets are not read: Lists" in warning
    [(_, table)] = read_tables(tmp_path / f"rents{suffix}")
    assert table.rows[0][2:5] == ("1200.4560 £", "12.5 %", "0042")
    indexed({f"rents{suffix}": data})
    assert "2,000.46" in cli("What is the total rent?", "--json").json["answer"]


@needs_libreoffice
def test_a_text_box_on_a_sheet_is_read_or_warned_of(read):
    cell = "<table:table-cell><text:p>Rents</text:p></table:table-cell>"
    box = "<draw:text-box><text:p>Figures exclude heating, water and parking</text:p></draw:text-box>"
    shapes = f'<table:shapes><draw:frame svg:width="5cm" svg:height="2cm">{box}</draw:frame></table:shapes>'
    data = sheet_of(f"{shapes}<table:table-column/><table:table-row>{cell}</table:table-row>")
    assert read("a.ods", data)["text"].endswith("water and parking")
    assert "Figures, exclude" in read("a.xls", libreoffice.converted(data, ".ods", ".xls"))["warnings"][0]


def sheet_of(rows):
    return open_document("spreadsheet", f'<table:table table:name="S">{rows}</table:table>')


def test_repeated_cells_in_an_opendocument_sheet(read, refusal):
    def row(down, across, text=""):
        cell = f'<table:table-cell table:number-columns-repeated="{across}">{text}</table:table-cell>'
        return f'<table:table-row table:number-rows-repeated="{down}">{cell}</table:table-row>'

    word = "<text:p>x</text:p>"
    assert read("a.ods", sheet_of(row(2, 2, word) + row(10**6, 16384)))["text"] == "S\n\nx | x\nx | x"
    assert "cells" in refusal("a.ods", sheet_of(row(10**6, 16384, word)))


@needs_libreoffice
def test_old_word_and_slides(read):
    word = libreoffice.converted(rb"{\rtf1 Rent is {\strike 500}900 a m{\super 2}.}", ".rtf", ".doc")
    assert read("a.doc", word)["text"] == "Rent is 900 a m²."
    slides = libreoffice.converted(documents.pptx(("Bees", "They work.", "")), ".pptx", ".ppt")
    assert read("a.ppt", slides)["text"] == "Bees\n\nThey work."


@needs_libreoffice
def test_libreoffice_fetches_no_linked_picture(read):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        link = f'xmlns:x="http://www.w3.org/1999/xlink" x:href="http://127.0.0.1:{server.server_port}/a.png"'
        insides = f"<draw:image {link}/>", "<draw:text-box><text:p>Rent is 900.</text:p></draw:text-box>"
        frames = "".join(f'<draw:frame svg:width="5cm" svg:height="2cm">{x}</draw:frame>' for x in insides)
        text = read("a.odp", open_document("presentation", f"<draw:page>{frames}</draw:page>"))["text"]
        server.shutdown()
    assert text.endswith("Rent is 900.") and not asked


@needs_libreoffice
def test_a_conversion_has_a_deadline(refusal, monkeypatch):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0)
    assert "LibreOffice took over" in refusal("a.doc", documents.compound_file({"WordDocument": bytes(64)}))


def test_without_libreoffice_the_fix_is_named(refusal, monkeypatch, tmp_path):
    monkeypatch.setattr(libreoffice, "_USUAL_PLACES", {})
    monkeypatch.setenv("PATH", str(tmp_path))
    message = refusal("a.doc", documents.compound_file({"WordDocument": bytes(64)}))
    assert "takes LibreOffice" in message and ".docx" in message
    assert "password" in refusal("a.doc", documents.compound_file({"WordDocument": bytes(11) + b"\1"}))
    without = circumstances(".doc", None)
    (tmp_path / "soffice").touch(0o755)
    assert circumstances(".doc", None) != without  # so the next `index` tries it again


def test_an_archive(read):
    files = {
        "a/lease.docx": WORD,
        "in.zip": archive({"b.md": "# Keys\nTwo."}),
        "__MACOSX/a/._lease.docx": "x",
    }
    document = read("all.zip", archive(files | {"bad.pdf": "x", "a.dwg": "x", "b.exe": "x"}))
    titles = [("File: a/lease.docx", 1), ("File: in.zip", 1), ("File: b.md", 2), ("Keys", 3)]
    assert [entry[1:] for entry in outline(document)] == titles
    assert [warning.partition(":")[0] for warning in document["warnings"]] == [
        "the file bad.pdf was skipped",
        "the files a.dwg, b.exe were skipped",
    ]


@pytest.mark.parametrize(
    ("name", "codec"), [("Договор аренды", "cp866"), ("賃貸契約書", "cp932"), ("Café", "utf-8")]
)
def test_names_in_an_undeclared_encoding(read, name, codec):
    stand_in = "x" * len(name.encode(codec))
    data = archive({f"{stand_in}.txt": "Rent."}).replace(stand_in.encode(), name.encode(codec))
    assert read("a.zip", data)["text"] == f"File: {name}.txt\n\nRent."


def test_locked_and_damaged_members_cost_only_themselves(read):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as packed:
        for name in ("locked", "damaged", "good"):
            packed.writestr(f"{name}.txt", f"This is {name}.")
        packed.getinfo("locked.txt").flag_bits |= 1
    document = read("a.zip", data.getvalue().replace(b"is damaged", b"is changed"))
    assert document["text"] == "File: good.txt\n\nThis is good."
    assert "password" in document["warnings"][0] and "damaged" in document["warnings"][1]


def test_nesting_does_not_multiply_the_limits(read, refusal, monkeypatch):
    def packed(files):
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
            for name, content in files.items():
                file.writestr(name, content)
        return data.getvalue()

    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    inner = packed({"a.txt": "Rent." + " " * 400_000})
    document = read("a.zip", packed({f"{n}.zip": inner for n in range(50)}))
    assert document["text"].count("Rent.") == 2 and "more in all" in document["warnings"][0]
    assert "unpacked" in refusal("a.zip", packed({"a.txt": " " * 2 * limits.MEGABYTE}))
    for _ in range(limits.ATTACHMENT_DEPTH):
        inner = packed({"a.zip": inner})
    assert "levels" in refusal("a.zip", inner)


def test_a_photograph_in_a_message_makes_no_noise(read):
    pytest.importorskip("rapidocr", reason="the OCR extra is not installed")
    Image.linear_gradient("L").save(photo := io.BytesIO(), "JPEG")
    document = read("a.eml", documents.eml("Garden", "See this.", {"garden.jpg": photo.getvalue()}))
    assert document["text"].endswith("See this.") and not document["warnings"]
