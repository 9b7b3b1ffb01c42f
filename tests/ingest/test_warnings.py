"""What a reader dropped, and the files that were skipped, are kept and shown."""

import os

from researcher.core.document import Document, Paragraph, Section
from researcher.ingest.preparing import prepare
from tests.support.command_line import write_files
from tests.support.documents import eml

BERTH = "A berth costs £12 a night."


def skipped(cli):
    return [each["file"] for each in cli("list", "--json").json["skipped"]]


def test_a_warning_is_listed_and_shown_beside_a_source_until_the_file_is_mended(cli, indexed):
    folder = indexed(
        {"fees.eml": eml("Fees", BERTH, dict.fromkeys(("a.docx", "b.xlsx", "c.odt"), b"rubbish"))}
    )
    (folder / "fees.eml").rename(folder / "moved.eml")
    assert cli("index").code == cli("index").code == 0
    warnings = cli("list", "-v", "--json").json["warnings"]
    assert [each["file"] for each in warnings] == ["moved.eml"] * 3 and "a.docx" in warnings[0]["warning"]
    assert f"docs: moved.eml\n  warning: {warnings[0]['warning']}\n" in cli("list", "-v").out
    assert "warnings about 1 file" in cli("list").err
    first, _, more = cli("search", "berth", "--json").json["results"][0]["notes"]
    assert first.startswith("warning: the attachment a.docx was skipped") and more.startswith("1 more")
    assert len(first) < len(warnings[0]["warning"])
    assert first in cli("What does a berth cost?", "--route", "rag").out
    indexed({"moved.eml": eml("Fees", BERTH)})
    assert cli("list", "--json").json["warnings"] == [] and not cli("list").err
    assert cli("search", "berth", "--json").json["results"][0]["notes"] == []


def test_a_warning_concerns_the_pages_that_it_names_if_they_all_have_passages():
    sections = [Section("", "A", "A", 1, n, [Paragraph(BERTH, n)]) for n in (1, 2, 3, 5)]
    cases = {
        "OCR was unsure on pages 1-3, 5. Check it.": (1, 2, 3, 5),
        "on page 2, text is missing.": (2,),
        "page 4 can't be read.": (),
        "pages 3-5 can't be read.": (),
        "some text is missing.": (),
    }
    prepared = prepare(Document("a", sections, warnings=list(cases)), "a.pdf", 1000, 200)
    assert {each.text: each.pages for each in prepared.warnings} == cases


def test_skipped_files_are_listed_until_they_are_read_or_gone(cli, indexed, tmp_path):
    files = {"a.md": BERTH, "bad.docx": "rubbish", "in/x.bin": "Cats.", "in/b.md": "Dogs.", "secret.bin": "x"}
    folder = indexed(files)
    assert skipped(cli) == ["bad.docx", "in/x.bin", "secret.bin"]
    assert "docs: bad.docx\n  skipped: " in cli("list", "-v").out
    assert cli("list", "--json").json["skipped"] == cli("index", "--json").json["skipped"]
    (folder / "in/x.bin").rename(folder / "in/x.txt")
    assert cli("index", folder / "in").code == 0 and skipped(cli) == ["bad.docx", "secret.bin"]
    folder = folder.rename(tmp_path / "papers")
    assert cli("index", folder).code == 0 and skipped(cli) == ["bad.docx", "secret.bin"]
    assert cli("remove", folder / "secret.bin").code == 0 and skipped(cli) == ["bad.docx"]
    assert not any(b"secret" in file.read_bytes() for file in cli.home.rglob("*") if file.is_file())
    assert cli("index", folder, "--exclude", "*.docx").code == 0 and skipped(cli) == ["secret.bin"]


def test_a_name_that_is_not_utf_8_is_listed_too(cli, indexed, tmp_path):
    write_files(tmp_path / "docs", {os.fsdecode(b"caf\xe9.txt"): "x"})
    indexed({"a.md": BERTH})
    [each] = cli("list", "--json").json["skipped"]
    assert each["file"].startswith("caf") and "UTF-8" in each["reason"]
