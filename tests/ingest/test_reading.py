import datetime
import random
import subprocess
import sys

import pytest

from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.readers.html import article_blocks
from researcher.ingest.reading import read_bytes, read_tables
from tests.support import documents
from tests.support.documents import outline, shown

PROSE = "Le café coûte 3 € à la gare, et le señor Müller paie “à crédit” chaque été."


@pytest.fixture
def read(cli, tmp_path):
    return lambda name, content: shown(cli, tmp_path, name, content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["note é.TXT", "note.md", "note.html"])
def test_encodings(read, name, encoding):
    assert read(name, f"{PROSE}\r\n".encode(encoding))["text"] == PROSE


@pytest.mark.parametrize("word", ["café", "Müller", "£20", "più", "it’s", "señor", "größer"])
def test_one_accent_in_windows_text(read, word):
    line = f"The note says {word} and nothing more."
    assert read("note.txt", line.encode("cp1252"))["text"] == line


def test_symbols_in_short_utf8_text(read):
    assert "£5 ✅✅ →" in read("note.txt", "Fee £5 ✅✅ → ok".encode())["text"]


def test_markdown_loses_its_markup_and_code_has_no_headings(read):
    source = "---\ntitle: Hives\n---\n## 1. Feeding\nUse **thin** [syrup](x).\n"
    source += "```\n# 2. Not this\n```\n### Winter\nNone."
    document = read("bees.md", source)
    assert (document["title"], outline(document)) == ("Hives", [("1", "Feeding", 1), ("", "Winter", 2)])
    assert "Use thin syrup." in document["text"]


def test_a_declared_heading_is_the_title_though_it_is_a_sentence(read):
    document = read("0412.md", "# Bees fly less in the rain.\n\nWe counted them for a month.")
    assert document["title"] == "Bees fly less in the rain."


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
def test_a_table_under_a_title(tmp_path, delimiter):
    rows = ["Rents for 2025", "", "Flat~Rent", 'A~"900,50"', "~", 'B~"1\n000"']
    (tmp_path / "rents.csv").write_text("\r\n".join(rows).replace("~", delimiter))
    [(name, table)] = read_tables(tmp_path / "rents.csv")
    assert (name, table.header, table.rows) == ("rents", ("Flat", "Rent"), (("A", "900,50"), ("B", "1 000")))


def test_a_workbook(read, tmp_path):
    rows = [
        ["Rents"],
        [],
        [None, "Flat", "Due", "Rent"],
        [None, "A", datetime.datetime(2025, 3, 1), 0.1 + 0.2],
    ]
    document = read("rents.xlsx", documents.xlsx({"March": rows, "Empty": []}))
    assert document["text"] == "March\n\nRents\n\nFlat | Due | Rent\nA | 2025-03-01 | 0.3"
    assert [name for name, _ in read_tables(tmp_path / "rents.xlsx")] == ["March"]


def test_a_web_page_gives_its_article_and_a_document_everything(read):
    story = "".join(
        f"<p>On day {n} the bees left the hive at first light and worked the clover.</p>" for n in range(9)
    )
    page = f"<html><title>Bees</title><nav><a href='/'>Shop now</a></nav><article>{story}</article></html>"
    for text in (read("page.html", page)["text"], str(article_blocks(page.encode(), "no-such-charset"))):
        assert "On day 8" in text and "Shop now" not in text
    form = (
        "<h2>Rents</h2><script>x()</script><table><tr><th>Flat<th>Rent<tr><td>A<td>9<b>00</b></table>Signed"
    )
    assert read("form.htm", form)["text"] == "Rents\n\nFlat | Rent\nA | 900\n\nSigned"
    assert article_blocks(b"") == []


def test_tags_that_are_never_closed(read):
    assert read("old.htm", "<p><font size=2>Again" * 3000)["text"].count("Again") == 3000


def test_slides(read):
    document = read(
        "talk.pptx", documents.pptx(("Bees", "They work.", ""), ("Wasps", "They sting.", "Pause."))
    )
    assert [(section["title"], section["page"]) for section in document["sections"]] == [
        ("Bees", 1),
        ("Wasps", 2),
    ]
    assert document["text"].endswith("They sting.\n\nSpeaker's notes: Pause.")


def test_opendocument(read):
    styles = '<text:outline-style><text:outline-level-style text:level="1" style:num-format="1"/>'
    styles += "</text:outline-style>"
    body = (
        "<text:tracked-changes><text:changed-region><text:p>Gone</text:p></text:changed-region>"
        "</text:tracked-changes>"
        '<text:h text:outline-level="1">Rent</text:h><text:p>Pay<text:s/><text:span>weekly</text:span>.'
        "<text:note><text:note-body><text:p>In euros.</text:p></text:note-body></text:note></text:p>"
    )
    document = read("lease.odt", documents.odt(body, styles))
    assert document["text"] == "1 Rent\n\nPay weekly.\n\nFootnote: In euros."
    assert document["notes"] == ["has pending tracked changes"]


def test_rich_text(read):
    source = r"{\rtf1\ansi {\listtext 1.\tab}Rent\par Pay at the caf\'e9.\par "
    source += r"Flat\cell Rent\cell\row A\cell 9\cell\row}"
    document = read("lease.rtf", source)
    assert document["text"] == "1. Rent\n\nPay at the café.\n\nFlat | Rent\nA | 9"


def test_a_book(read):
    document = read(
        "book.epub", documents.epub("Hives", "<h1>Spring</h1><p>Feed.</p>", "<h1>Winter</h1><p>Wait.</p>")
    )
    assert (document["title"], document["text"]) == ("Hives", "Spring\n\nFeed.\n\nWinter\n\nWait.")


def test_mail_with_attachments(read):
    files = {
        "lease.docx": documents.docx(documents.paragraph("Rent is 900.")),
        "bad.pdf": b"x",
    }
    document = read("mail.eml", documents.eml("Your lease", PROSE, files))
    assert document["title"] == "Your lease"
    assert document["text"].endswith(f"{PROSE}\n\nAttachment: lease.docx\n\nRent is 900.")
    assert len(document["warnings"]) == 1 and "bad.pdf" in document["warnings"][0]


def test_mail_inside_mail_ends_somewhere(read):
    data = documents.eml("Deepest", "Hello.")
    for _ in range(limits.ATTACHMENT_DEPTH + 1):
        data = documents.eml("Forwarded", "See below.", {"inner.eml": data})
    assert "levels of attachments" in read("mail.eml", data)["warnings"][0]


def test_an_outlook_message(read):
    document = read("mail.msg", documents.msg("Your lease", PROSE, "rent.txt", b"Rent is 900."))
    assert document["text"] == f"Subject: Your lease\n\n{PROSE}\n\nAttachment: rent.txt\n\nRent is 900."


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("old.XLS", bytes(600), "damaged"),
        ("plan.dwg", b"x", ".pdf"),
        ("empty.txt", b"", "empty"),
        ("blank.md", b" \n", "no text"),
        ("noise.txt", random.Random(0).randbytes(4001), "UTF-8"),
        ("locked.docx", documents.compound_file({"EncryptedPackage": b"x"}), "password"),
        *(
            (f"bad.{kind}", b"not one", "damaged")
            for kind in ("pdf", "docx", "xlsx", "odt", "rtf", "eml", "msg")
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_fix(cli, tmp_path, name, content, advice):
    (tmp_path / name).write_bytes(content)
    result = cli("show", tmp_path / name)
    assert (result.code, result.out) == (3, "")
    assert name in result.err and advice in result.err


def test_a_missing_file_is_wrong_usage(cli, tmp_path):
    assert cli("show", tmp_path / "none.txt").code == 2


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("FILE_BYTES", "a.txt", b"Text."),
        ("TEXT_BYTES", "a.txt", b"Text."),
        ("UNPACKED_BYTES", "a.docx", documents.docx()),
        ("PAGES", "a.pdf", documents.pdf([])),
        ("CELLS", "a.csv", b"a,b"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(cli, tmp_path, monkeypatch, limit, name, content):
    monkeypatch.setattr(limits, limit, 0)
    (tmp_path / name).write_bytes(content)
    assert "Split it" in cli("show", tmp_path / name).err


def test_seeded_damage_gives_text_or_a_refusal():
    chance = random.Random(5)
    samples = {
        "a.pdf": documents.pdf(documents.lines_at(72, 100, ["1. Rent", "Pay weekly."])),
        "a.docx": documents.docx(documents.paragraph(PROSE)),
        "a.eml": documents.eml("Rent", PROSE, {"a.csv": b"a,b\n1,2"}),
    }
    for name, sample in samples.items():
        for _ in range(60):
            at = chance.randrange(len(sample))
            try:
                assert read_bytes(sample[:at] + chance.randbytes(3) + sample[at + 3 :], name).title
            except UnreadableFile as error:
                assert str(error).endswith(".")


def test_importing_the_readers_table_loads_no_parser():
    code = "import sys, researcher.ingest.reading; print({'lxml', 'numpy', 'pypdfium2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
