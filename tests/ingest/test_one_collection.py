"""A folder has one collection, however it is moved and however its first run goes."""

import sys

import pytest

from researcher.ingest import library_run
from researcher.store.sqlite.collection_writes import SqliteCollection
from tests.ingest.test_identity import QUESTION, RULES
from tests.store.conftest import listed, on_disk
from tests.support.command_line import write_files


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_moved_folder_whose_every_file_was_edited(cli, indexed):
    write_files(indexed({"rules.md": RULES}).rename("papers"), {"rules.md": RULES.replace("£40", "£45")})
    cli("index", "papers")
    assert listed(cli) == {"docs": ["rules.md"]} and "£40" not in cli("search", "mooring").out


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], {"docs": ["a.md", "old/rules.md"]}), (["--apart"], {"archive": ["a.md"], "docs": ["rules.md"]})],
)
def test_a_folder_moved_to_beneath_the_one_that_is_indexed(cli, indexed, tmp_path, options, expected):
    archive = write_files(tmp_path / "archive", {"a.md": "High water is at noon."})
    indexed({"rules.md": RULES}, *options).rename(archive / "old")
    assert cli("index", archive).code == 0
    assert listed(cli) == expected and "missing" not in cli("index").err


def test_a_folder_that_was_emptied_into_another_is_still_watched(cli, indexed):
    (docs := indexed({"rules.md": RULES})).rename("papers")
    docs.mkdir()
    assert cli("index", "papers", "--json").json["moved"] == 1
    write_files(docs, {"new.md": "High water is at noon."})
    cli("index")
    assert listed(cli) == {"docs": ["new.md", "rules.md"]}


def test_remove_finds_the_past_of_a_file_that_was_renamed_and_rewritten(cli, indexed):
    docs = indexed({"old.md": RULES, "ferry.md": "The ferry leaves at six."})
    assert "£40" in cli(*QUESTION).json["answer"]
    kept = cli("When does the ferry leave?", "--route", "rag", "--in", "ferry.md", "--json").json["run"]
    for name in ("old.md", "ferry.md"):
        (docs / name).unlink()
    write_files(docs, {"new.md": "# Dues\n\nA mooring costs £40 a night at Quillhaven. Pay at the gate."})
    assert cli("index", "--json").json["added"] == 1
    assert cli("remove", "new.md").code == 0
    assert cli("history", "--json").json["run"] == kept
    assert b"quillhaven" not in on_disk(cli) and b"old.md" not in on_disk(cli)


def test_remove_finds_a_file_in_the_collection_that_it_was_moved_from(cli, indexed, tmp_path):
    docs = indexed({"rules.md": RULES, "ferry.md": "The ferry leaves at six."})
    cli(*QUESTION)
    yard = write_files(tmp_path / "yard", {"crane.md": "The crane lifts ten tons."})
    (docs / "rules.md").rename(yard / "rules.md")
    cli("index", yard)
    assert cli("remove", yard / "rules.md").code == 0
    assert listed(cli) == {"docs": ["ferry.md"], "yard": ["crane.md"]} and b"quillhaven" not in on_disk(cli)


def test_two_first_runs_at_once(cli, tmp_path):
    docs = write_files(tmp_path / "docs", {"rules.md": RULES})
    runs = [cli.spawn("index", docs) for _ in range(2)]
    told = sorted(run.communicate()[0].partition(".")[0] for run in runs)
    assert told == ["docs: 1 added", "docs: 1 unchanged"] and listed(cli) == {"docs": ["rules.md"]}


def test_a_run_that_is_overtaken_by_one_for_another_folder_of_that_name(cli, tmp_path, monkeypatch):
    write_files(tmp_path, {"a/docs/a.md": "High water is at noon.", "b/docs/b.md": "The ferry is late."})
    destinations = library_run.destinations

    def overtaken(*arguments):
        planned = destinations(*arguments)
        monkeypatch.setattr(library_run, "destinations", destinations)
        cli("index", "a/docs")
        return planned

    monkeypatch.setattr(library_run, "destinations", overtaken)
    cli("index", "b/docs")
    assert listed(cli) == {"docs": ["a.md"], "b-docs": ["b.md"]}


def test_a_first_run_that_was_stopped_before_it_stored_anything(cli, tmp_path, monkeypatch):
    docs = write_files(tmp_path / "docs", {"rules.md": RULES})
    with monkeypatch.context() as patch:
        patch.setattr(SqliteCollection, "apply", lambda *_: sys.exit(130))
        assert cli("index", docs).code == 130
    assert listed(cli) == {"docs": []}
    assert cli("index", docs).code == 0 and listed(cli) == {"docs": ["rules.md"]}
