"""Notes, corrections and uploads: kept through a kill, versioned, and purged with their file."""

import random
import sqlite3
from contextlib import closing

import pytest

from researcher.core.errors import UsageError
from researcher.store.uploads import Uploads
from tests.support.command_line import write_files
from tests.support.serving import Served, until

LAW = "Which law governs it?"
HIRE = "# Crane Hire Agreement\n\n## 1. Fee\n\nThe Hirer pays £90 a day for the zebracrane.\n\n## 2. Law\n\n"
SCOTLAND = f"{HIRE}This Agreement is governed by the law of Scotland."
BERTH = "# Berth Agreement\n\nA berth costs £12 a night.\n\nThis Agreement is governed by the law of Malta."


@pytest.fixture
def served(cli):
    with Served(cli) as served:
        yield served


def filled(served):
    """A table with a correction in each row, and a note on each document."""
    table = f"/page/reviews/{served('POST /page/reviews', questions=[LAW])}"
    served.finished()
    for row in served(f"GET {table}")["rows"]:
        served(f"PUT {table}/rows/{row['id']}/correction", column=LAW, value=f"Of {row['file']}")
        [match] = served("POST /page/matches", query="a day or a night", k=1, within=[row["file"]])
        served("POST /page/notes", remark=f"On {row['file']}", passage=match["source"])
    return table


def corrections(served, table):
    return {each["value"]: each["flag"] for each in served(f"GET {table}")["corrections"]}


def test_all_outlast_a_kill_and_go_with_their_file_alone(served, cli):
    assert served.upload("hire.md", SCOTLAND).json() == {"name": "hire.md", "namesake": None}
    served.upload("berth.md", BERTH)
    served.restart()  # before they were indexed
    assert served.finished()[0]["summaries"][0]["added"] == 2
    table = filled(served)
    served.restart()
    assert corrections(served, table) == {"Of hire.md": None, "Of berth.md": None}
    assert served("GET /page/notes")["total"] == 2

    removed = cli("remove", "hire.md", "--json").json
    assert (removed["notes"], removed["corrections"]) == (1, 1)
    assert corrections(served, table) == {"Of berth.md": None}
    assert [note["remark"] for note in served("GET /page/notes")["items"]] == ["On berth.md"]
    kept = b"".join(file.read_bytes() for file in cli.home.rglob("*") if file.is_file())
    assert b"zebracrane" not in kept and b"hire.md" not in kept and b"On berth.md" in kept

    served("POST /page/collections/uploads/remove", path=None)
    assert served("GET /page/reviews") == [] and not list((cli.home / "page_data").rglob("*.md"))


def test_a_correction_outlives_a_rerun_and_a_move_and_is_flagged_when_the_document_changes(served, indexed):
    folder = indexed({"hire.md": SCOTLAND, "berth.md": BERTH})
    table = filled(served)
    (folder / "berth.md").rename(folder / "mooring.md")
    write_files(folder, {"hire.md": SCOTLAND.replace("Scotland", "Ireland")})
    served("POST /page/collections/docs/refresh")
    served.finished()
    served(f"POST {table}/run")
    served.finished()
    assert corrections(served, table) == {"Of berth.md": None, "Of hire.md": "the document has changed since"}
    exported = served.http.get(f"{table}/file?format=csv").text
    assert "Of berth.md" in exported and "mooring.md" in exported and "has changed" in exported


def test_a_note_is_found_and_exported_and_is_never_evidence(served, indexed):
    indexed({"berth.md": BERTH})
    [match] = served("POST /page/matches", query="berth", k=1)
    served("POST /page/notes", remark='The <b>pontoon</b> fee is "£77" OR more.', passage=match["source"])
    assert [served("GET /page/notes", q=q)["total"] for q in ("pontoons", '"berth" OR (', "crane")] == [
        1,
        1,
        0,
    ]
    assert "&lt;b&gt;pontoon" in served.http.get("/page/notes/file?format=html").text
    assert "£77" not in str(served("POST /api/v1/ask", question="What is the pontoon fee?"))


def test_an_upload_is_whole_or_absent_and_never_replaces_another(served, cli):
    def cut_off():
        yield b"# Half of it"
        raise OSError("the cable was pulled")

    with pytest.raises(Exception, match="cable"):
        served.upload("half.md", cut_off())
    names = [served.upload("a.md", text).json()["name"] for text in ("One.", "Two.", "One.")]
    assert names == ["a.md", "a (2).md", "a.md"]
    assert "format" in served.upload("a.exe", b"MZ").json()["error"]
    folder = cli.home / "page_data" / "uploads"
    until(lambda: not list(folder.glob(".arriving-*")))
    assert sorted(file.read_text() for file in folder.rglob("*.md")) == ["One.", "Two."]


def test_any_name_stays_inside_its_folder_and_in_sight(tmp_path):
    rng, uploads, kept = random.Random(0), Uploads(tmp_path), 0
    pieces = ["..", ".", "/", "\\", "a", "é", " ", "~$", "C:", "con", "\0", "\n", "\x1b", "\u202e", "x" * 90]
    for n in range(300):
        name = "".join(rng.choices(pieces, k=rng.randint(0, 7))) + ".md"
        try:
            path = uploads.add("c", name, [b"%d" % n])
        except UsageError:
            continue
        parts, kept = path.resolve().relative_to(uploads.folder("c")).parts, kept + 1
        assert path.read_bytes() == b"%d" % n and all(x.isprintable() and x[0] not in ".~" for x in parts), (
            name
        )
    assert kept > 200


def test_a_watch_is_taken_up_again_after_a_kill(served, indexed):
    folder = indexed({"berth.md": BERTH})
    served("PUT /page/collections/docs/watch", watch=True)
    served.restart()
    write_files(folder, {"hire.md": SCOTLAND})
    until(lambda: served("GET /page/documents")["total"] == 2)


def test_a_newer_format_is_refused_untouched(served, cli, indexed):
    indexed({"berth.md": BERTH})
    served.upload("a.md", "One.")
    filled(served)
    served.kill()
    data = cli.home / "page_data"
    (data / "uploads" / ".version").write_text("2")
    with closing(sqlite3.connect(data / "notebook.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    before = (data / "notebook.sqlite").read_bytes()
    served.start()
    for response in (served.http.get("/page/notes"), served.upload("b.md", "Two.")):
        assert "Upgrade researcher" in response.json()["error"]
    assert (data / "notebook.sqlite").read_bytes() == before and not list(data.rglob("b.md"))
    assert served("GET /page/documents")["total"] == 1
    assert "Upgrade researcher" in cli("remove", "berth.md").err
    assert (data / "notebook.sqlite").read_bytes() == before


def test_a_cell_that_was_read_from_an_earlier_text_cannot_pass_for_checked(served, indexed, cli):
    folder = indexed({"hire.md": SCOTLAND, "berth.md": BERTH})
    chosen = [str(folder / "hire.md"), str(folder / "berth.md")]
    table = f"/page/reviews/{served('POST /page/reviews', questions=[LAW], within=chosen)}"
    served.finished()
    (folder / "berth.md").rename(folder / "mooring.md")
    indexed({"hire.md": SCOTLAND.replace("Scotland", "Ireland")})
    row = served(f"GET {table}")["rows"][1]
    assert row["notes"] == ["changed since it was read"]
    assert served(f"PUT {table}/rows/{row['id']}/correction", column=LAW, value=None)["flag"]
    served(f"POST {table}/run")
    served.finished()
    assert [each["file"] for each in served(f"GET {table}")["rows"]] == ["hire.md", "mooring.md"]


def test_a_correction_is_exported_though_its_row_can_never_be_finished(served, indexed):
    folder = indexed({"hire.md": SCOTLAND, "berth.md": BERTH})
    table = filled(served)
    (folder / "hire.md").unlink()
    indexed({})
    served(f"POST {table}/columns", question="What does it cost?")
    served.finished()
    exported = served.http.get(f"{table}/file?format=csv").text
    assert "Of hire.md" in exported and "Not filled" in exported and "no longer in the library" in exported


def test_removing_a_collection_spares_what_came_from_another_with_the_same_files(served, indexed, cli):
    assert cli("index", indexed({"berth.md": BERTH}), "-c", "twin").code == 0
    for name in ("docs", "twin"):
        served("POST /api/v1/ask", question="What does a berth cost?", collections=name, thread=name)
    served("POST /page/collections/twin/remove", path=None)
    assert [each["name"] for each in served("GET /page/threads")] == ["docs"]
