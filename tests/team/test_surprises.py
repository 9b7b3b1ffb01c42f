"""Nothing goes to the team, or from it, unless a person has asked for just that."""

import os
import shutil

from tests.support.command_line import write_files
from tests.team.conftest import RENT, files_of

DIARY = {"diary.md": "The zebra is in the cellar."}


def test_naming_one_file_does_not_send_its_folder(team, tmp_path):
    downloads = write_files(shutil.copytree(team.folder, tmp_path / "Downloads"), DIARY)
    refused = team.ben("index", downloads / "lease.md", "-c", "bakery")
    assert refused.code == 2 and "looks like a folder of bakery" in refused.err
    team.ben("index")
    assert "zebra" not in team.stored()


def test_a_folder_of_the_same_name_does_not_join_an_emptied_collection(team, tmp_path):
    assert team.ana("remove", team.folder).code == 0
    assert team.ben("index", write_files(tmp_path / "private" / "bakery", DIARY)).code == 0
    assert "zebra" not in team.stored()


def test_an_old_and_partial_copy_neither_deletes_nor_turns_back(team, tmp_path):
    old = write_files(
        shutil.copytree(team.folder, tmp_path / "old"), {"flour-supply.md": "Flour is a zebra."}
    )
    os.utime(old / "flour-supply.md", (0, 0))
    (old / "handbook.md").unlink()
    for _ in range(2):
        done = team.ben("index", old, "-c", "bakery")
        assert "never been" in done.err and "is older here" in done.err
    assert len(files_of(team.cleo)) == 5 and "zebra" not in team.stored()
    (team.folder / "handbook.md").unlink()
    assert team.ana("index", "--json").json["removed"] == 1


def test_asking_writes_nothing_for_the_team(team, tmp_path):
    diary = write_files(tmp_path / "private", DIARY) / "diary.md"
    assert "for good" in team.ana("Where is it?", "--docs", diary, "-c", "bakery").err
    run = team.ana(RENT, "--json").json["run"]
    write_files(team.folder, DIARY)
    assert team.ana("recheck", run).code == 0 and "zebra" not in team.stored()


def test_removing_from_a_copy_leaves_the_teams(team):
    assert team.ben("share", "bakery", "--copy-back").code == 0
    assert "keeps it" in team.ben("remove", "handbook.md").err
    assert (len(files_of(team.ben)), len(files_of(team.cleo))) == (4, 5)


def test_a_file_that_was_deleted_before_sharing_is_not_named(unshared):
    (unshared.folder / "handbook.md").unlink()
    assert unshared.ana("index").code == unshared.ana("share", "bakery").code == 0
    assert "handbook.md" not in unshared.stored()
