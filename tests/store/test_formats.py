"""workspace-1/ was written by release 1.0, and dumped as text.

Never change it: every release must open it.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("workspace-1")
DATABASES = {"collections/docs/collection.sqlite": ["search", "berth"], "history/history.sqlite": ["history"]}


@pytest.fixture
def restored(cli):
    for file in filter(Path.is_file, STORED.rglob("*")):
        target = cli.home / file.relative_to(STORED).as_posix().replace("_index", ".index")
        target.parent.mkdir(parents=True, exist_ok=True)
        text = file.read_text("utf-8").replace("@ROOT@", str(cli.home.parent))
        if file.suffix == ".sql":
            with closing(sqlite3.connect(target.with_suffix(""))) as database:
                database.executescript(text)
        else:
            target.write_text(text, "utf-8")
    return cli


def test_all_of_version_1_opens(restored):
    assert len(restored("history", "--json").lines) == 3
    assert "£15" in restored("resume", "last").out
    assert "£15" in restored("How much is a berth?", "--route", "rag").out.partition("\n")[0]
    assert "£12" in restored("And before that?", "--thread", "t", "--route", "rag").out.partition("\n")[0]
    assert (
        "lunar month" in restored("How often does a spring tide happen?", "--route", "web", "--offline").out
    )
    assert len(restored("changes", "--json").lines) == 2
    assert "blue buoy" in restored("terms").out and "spring tide" in restored("sent").out


@pytest.mark.parametrize("name", DATABASES)
def test_a_newer_database_is_refused_untouched(restored, name):
    with closing(sqlite3.connect(restored.home / name)) as database:
        database.execute("PRAGMA user_version=999")
    before = (restored.home / name).read_bytes()
    done = restored(*DATABASES[name])
    assert done.code == 3 and "Upgrade" in done.err
    assert (restored.home / name).read_bytes() == before
