"""format-1/ is a shared collection as pg_dump wrote it, with its owner's mounts. Never change it."""

from pathlib import Path

from tests.store.test_formats import FILES, restore_from
from tests.support.command_line import CommandLine, write_files

STORED = Path(__file__).with_name("format-1")


def test_format_1_opens_whole(database, tmp_path):
    ana, cleo = (
        CommandLine(tmp_path / x, {"RESEARCHER_DATABASE_URL": database.url(x)}) for x in ("ana", "cleo")
    )
    database.sql((STORED / "schema.sql").read_text("utf-8"))
    restore_from(ana, STORED / "home")
    answer = cleo("How much is a berth?", "--json").json
    assert "£15" in answer["short"] and "£12" in answer["answer"] and answer["sources"][0]["spans"]
    write_files(tmp_path, {"docs/mooring.md": FILES["docs/mooring.md"]})
    done = ana("index", "--json").json
    assert (done["unchanged"], done["removed"]) == (1, 1)


def test_newer_mounts_are_refused_untouched(cli):
    newer = write_files(cli.home, {"collections/.shared.json": '{"version": 2}'}) / "collections/.shared.json"
    assert "Upgrade researcher" in cli("list").err and newer.read_text() == '{"version": 2}'
