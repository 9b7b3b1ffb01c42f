"""Each workspace-N/ was written from `FILES` by code of that format (1 by release 1.0), and dumped as text.

workspace-4/ and page-data-1/ have only what those formats added.
Never change them: every release must open them.
"""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from researcher import Researcher
from researcher.core.workspace import load_settings
from researcher.resources import Resources
from tests.ingest.test_indexing import counts
from tests.support import documents
from tests.support.command_line import MAIN, write_files
from tests.support.serving import Served

DATABASES = {"collections/docs/collection.sqlite": ["search", "berth"], "history/history.sqlite": ["history"]}
FILES = {
    "docs/mooring.md": "# Mooring rules\n\nEffective from 1 May 2020.\n\n"
    "## 1. Fees\n\nA berth costs £12 a night.",
    "docs/amendment.md": "# Amendment to the Mooring rules\n\nFrom 1 May 2022 a berth costs £15 a night.",
    "yard/hire.md": "# Hire\n\nItem|Price\n-|-\nCrane|£90\nTrailer|£25",
    "yard/slipway.pdf": documents.pdf([documents.text_at(72, 100, "The slipway closes at dusk.")]),
}
# Runs `research`, and is killed before the Nth statement of its first transaction, the commit included.
KILLED = """
import os, signal, sqlite3, sys
from researcher.cli.app import run

connect, statements = sqlite3.connect, []

def trace(sql):
    if (statements or sql == "BEGIN IMMEDIATE") and "COMMIT" not in statements:
        statements.append(sql)
        if len(statements) == int(sys.argv[1]):
            os.kill(os.getpid(), signal.SIGKILL)

def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA cache_size=1")  # so that unfinished work reaches the disk, as in a large file
    connection.set_trace_callback(trace)
    return connection

sqlite3.connect = traced
run(sys.argv[2:])
"""


def restore(cli, version):
    """Without the documents themselves, so that nothing can be read again."""
    restore_from(cli, Path(__file__).with_name(f"workspace-{version}"))


def restore_from(cli, stored):
    for file in filter(Path.is_file, stored.rglob("*")):
        target = cli.home / file.relative_to(stored).as_posix().replace("_index", ".index")
        target.parent.mkdir(parents=True, exist_ok=True)
        text = file.read_text("utf-8").replace("@ROOT@", str(cli.home.parent))
        if file.suffix == ".sql":
            with closing(sqlite3.connect(target.with_suffix(""))) as database:
                database.executescript(text)
        else:
            target.write_text(text, "utf-8")


def check_that_it_is_whole(cli):
    listed = cli("list", "--json").lines
    assert [(each["name"], each["documents"], each["apart"]) for each in listed] == [
        ("docs", 2, False),
        ("yard", 2, True),
    ]
    runs = cli("history", "--json").lines
    assert [run["status"] for run in runs] == ["paused", "answered", "answered"]
    assert "£15" in runs[-1]["answer"] and runs[-1]["sources"][0]["file"] == "amendment.md"
    assert [thread["name"] for thread in cli("threads", "--json").lines] == ["t"]
    assert "£15" in cli("resume", "last", "--json").json["answer"]
    assert "£15" in cli("How much is a berth?", "--route", "rag", "--json").json["answer"]
    before = cli("And before that?", "--thread", "t", "--route", "rag", "--json").json
    assert "berth" in before["resolved_question"] and "£12" in before["answer"]
    assert "£90" in cli("What is the price of the crane?", "-c", "yard", "--route", "rag").out
    assert "lunar month" in cli("How often does a spring tide happen?", "--route", "web", "--offline").out
    assert len(cli("changes", "-c", "docs", "--json").lines) == 2
    assert "blue buoy" in cli("terms").out and "spring tide" in cli("sent").out


def vectors(cli):
    """With their ids, which are never used twice: one that is made again differs."""
    found = []
    for file in sorted(cli.home.glob("collections/*/collection.sqlite")):
        with closing(sqlite3.connect(file)) as database:
            found += database.execute("SELECT * FROM embeddings").fetchall()
    return found


def places_and_tables(cli):
    found = {
        each["file"]: each for each in cli("search", "crane slipway", "-c", "yard", "--json").json["results"]
    }
    with closing(Resources(load_settings(cli.home))) as resources:
        yard = resources.library().open("yard")
        tables = [table for each in yard.store.tables(list(yard.documents)).values() for table in each]
    return found, [(table.header, table.rows) for table in tables]


def check_that_it_has_places_and_tables(cli):
    found, tables = places_and_tables(cli)
    for source in found.values():
        text = cli("show", source["path"], "--json").json["text"]
        marked = " ".join(text[span["start"] : span["end"]] for span in source["spans"])
        assert marked.split() == source["text"].split()
    assert [box["page"] for box in found["slipway.pdf"]["boxes"]] == [1]
    assert tables == [(("Item", "Price"), (("Crane", "£90"), ("Trailer", "£25")))]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_it_opens_whole_and_answers_before_anything_is_read_again(cli, version):
    restore(cli, version)
    check_that_it_is_whole(cli)


@pytest.mark.parametrize("version", [2, 3])
def test_later_formats_have_their_places_and_tables(cli, tmp_path, version):
    restore(cli, version)
    write_files(tmp_path, FILES)
    check_that_it_has_places_and_tables(cli)


def test_remove_purges_the_cells_of_format_3(cli):
    restore(cli, 3)
    with closing(sqlite3.connect(cli.home / "collections/docs/collection.sqlite")) as database:
        holding = "SELECT count(*) FROM cells WHERE content LIKE '%£15%'"
        assert database.execute(holding).fetchall() == [(2,)]
        assert cli("remove", "amendment.md").code == 0
        assert database.execute(holding).fetchall() == [(0,)]


def test_format_4_has_its_warnings_its_skipped_files_and_a_models_words(cli):
    restore(cli, 4)
    listed = cli("list", "--json").json
    assert [each["file"] for each in (*listed["warnings"], *listed["skipped"])] == ["chart.pdf", "logo.bin"]
    assert listed["pictures"] == [{"file": "chart.pdf", "page": 2, "read_by": "seer", "problem": None}]
    found = cli("search", "berths", "--json").json["results"][0]
    assert "412" in found["text"] and found["read_by"] == "seer" and "cut short" in found["notes"][-1]


def test_format_1_of_the_pages_data_has_its_notes_corrections_and_uploads(cli):
    restore_from(cli, Path(__file__).with_name("page-data-1"))
    with Served(cli) as served:
        assert served.finished()[0]["summaries"][0]["added"] == 1
        answer, passage = served("GET /page/notes")["items"]
        assert (answer["answer"]["short"], passage["remark"]) == ("Malta", "Dearer than last year")
        table = served("GET /page/reviews/1")
        assert table["plan"]["title"] == "Berths" and table["filled"]["cells"][0][2] == "Malta"
        assert [(each["value"], each["flag"]) for each in table["corrections"]] == [("Gozo", None)]


def test_the_next_index_gives_format_1_places_and_tables_and_embeds_only_its_table(cli, tmp_path):
    restore(cli, 1)
    write_files(tmp_path, FILES)
    found, tables = places_and_tables(cli)
    assert [(source["spans"], source["boxes"]) for source in found.values()] == [([], [])] * 2 and not tables
    before = vectors(cli)
    with Researcher(cli.home) as library:
        [docs], [yard] = (library.index(tmp_path / name) for name in ("docs", "yard"))
    assert len(after := vectors(cli)) == len(before) and len(set(after) - set(before)) == 1
    assert (docs.unchanged, yard.added) == (2, 0)
    check_that_it_has_places_and_tables(cli)
    check_that_it_is_whole(cli)


def test_a_run_of_format_1_is_rechecked_after_its_folder_has_moved(cli, tmp_path):
    restore(cli, 1)
    (write_files(tmp_path, FILES) / "docs").rename(tmp_path / "papers")
    assert counts(cli("index", tmp_path / "papers", "--json")) == {"moved": 2}
    again = cli("recheck", cli("history", "--json").lines[-1]["run"], "--json").json
    assert {source["state"] for source in again["earlier_sources"]} == {"unchanged"}


def test_a_kill_at_any_step_of_the_migration_loses_nothing(cli):
    def contents():
        with closing(sqlite3.connect(cli.home / "collections/docs/collection.sqlite")) as database:
            schema = database.execute("SELECT type, name, sql FROM sqlite_master").fetchall()
            rows = [
                database.execute(f"SELECT * FROM {t}").fetchall() for kind, t, _ in schema if kind == "table"
            ]
            return database.execute("PRAGMA user_version").fetchone()[0], schema, rows

    restore(cli, 1)
    before = contents()
    for step in count(1):
        command = [sys.executable, "-c", KILLED, str(step), "changes", "-c", "docs", "--home", cli.home]
        done = subprocess.run(command, cwd=MAIN.parent, capture_output=True)
        if done.returncode != -signal.SIGKILL:
            break
        assert contents() == before
    assert done.returncode == 0 and step > 10 and contents()[0] > before[0]
    check_that_it_is_whole(cli)


@pytest.mark.parametrize("name", DATABASES)
def test_a_newer_database_is_refused_untouched(cli, name):
    restore(cli, 2)
    with closing(sqlite3.connect(cli.home / name)) as database:
        database.execute("PRAGMA user_version=999")
    before = (cli.home / name).read_bytes()
    done = cli(*DATABASES[name])
    assert done.code == 3 and "Upgrade" in done.err
    assert (cli.home / name).read_bytes() == before
