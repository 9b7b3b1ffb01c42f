"""The guard that compares what was read with what the file holds."""

import io
import zipfile

import pytest

from tests.support import documents
from tests.support.documents import archive, shown

LOST = "Either party may cancel within fourteen days after written notice"
KEPT = "Rent is due weekly."
WORD = documents.docx(documents.paragraph(KEPT))


def with_part(package, name, content):
    with zipfile.ZipFile(io.BytesIO(package)) as old:
        return archive({each: old.read(each) for each in old.namelist()} | {name: content})


FILES = {
    "a.docx": with_part(WORD, "word/novel.xml", f"<part><t>{LOST}</t></part>"),
    "a.xlsx": with_part(documents.xlsx({"S": [[KEPT]]}), "xl/novel.xml", f"<part><t>{LOST}</t></part>"),
    "a.pptx": with_part(documents.pptx(("Rent", KEPT, "")), "ppt/novel.xml", f"<part><t>{LOST}</t></part>"),
    "a.odt": with_part(
        documents.odt(f"<text:p>{KEPT}</text:p>"), "Novel/content.xml", f"<a><p>{LOST}</p></a>"
    ),
    "a.html": f"<p>{KEPT}<table><tr><td>a<td>b</tr><div>{LOST}</div></table>",
    "a.epub": documents.epub("Book", f"<p>{KEPT}<table><tr><td>a<td>b</tr><div>{LOST}</div></table>"),
    "a.rtf": rf"{{\rtf1 {KEPT}{{\txe {LOST}}}}}",
}


@pytest.mark.parametrize("name", FILES)
def test_text_that_a_reader_passes_over_is_warned_of(cli, tmp_path, name):
    [warning] = shown(cli, tmp_path, name, FILES[name])["warnings"]
    assert "about 10 of its" in warning and "Either, party, may" in warning


def test_the_warning_reaches_the_file_that_holds_it(cli, tmp_path):
    [warning] = shown(cli, tmp_path, "a.zip", archive({"a.docx": FILES["a.docx"]}))["warnings"]
    assert warning.startswith("in the file a.docx, some of its text was not read")


PIECES = "".join(documents.run(LOST[n : n + 4]) for n in range(0, len(LOST), 4))
STORY = "".join(f"<p>On day {n} the bees left the hive and worked the clover.</p>" for n in range(9))
QUIET = {
    "deleted.docx": documents.docx(f"<w:p>{documents.run(KEPT)}<w:del>{documents.run(LOST)}</w:del></w:p>"),
    "pieces.docx": documents.docx(f"<w:p>{PIECES}</w:p>"),
    "template.docx": with_part(WORD, "word/glossary/document.xml", f"<part><t>{LOST}</t></part>"),
    "broken.docx": with_part(WORD, "word/novel.xml", "<part"),
    "menus.html": f"<nav>{LOST}</nav><article>{STORY}</article><footer>{LOST}</footer>",
    "hidden.html": f"<p>{KEPT}<p hidden>{LOST}<p><s>{LOST}</s><script>{LOST}</script>",
    "links.md": f"[Rent](https://example.org/{LOST.replace(' ', '/')}) ~~{LOST}~~ <!-- {LOST} -->",
    "fonts.rtf": rf"{{\rtf1{{\fonttbl{{\f0 {LOST};}}}}{{\*\generator {LOST}}}{KEPT}}}",
}


@pytest.mark.parametrize("name", QUIET)
def test_what_is_left_out_on_purpose_is_not(cli, tmp_path, name):
    assert shown(cli, tmp_path, name, QUIET[name])["warnings"] == []
