"""Several machines index one collection, and the server comes and goes."""

import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from researcher import Researcher
from tests.support.command_line import write_files
from tests.support.postgres import Wire
from tests.support.serving import until
from tests.team.conftest import RENT, files_of

BERTHS = {f"berths/{n:02}.md": f"# Berth {n}\n\nBerth {n} costs £{n + 10} a night." for n in range(40)}


def count(team, rows):
    return team.database.sql(f"SELECT count(*) FROM {team.schema}.{rows}")[0][0]


def test_a_folder_is_mounted_at_another_path_and_only_by_name(team, tmp_path):
    mounted = shutil.copytree(team.folder, tmp_path / "mnt" / "shared drive")
    write_files(mounted, {"van.md": "The van is insured by Oxbow."})
    assert team.ben("index").code == 2
    assert (
        team.ben("index", mounted, "--json").json["collection"] != "bakery" and "Oxbow" not in team.stored()
    )
    assert team.ben("remove", mounted).code == 0 and len(files_of(team.cleo)) == 5

    done = team.ben("index", mounted, "-c", "bakery", "--json").json
    assert (done["added"], done["unchanged"]) == (1, 5) and "shared drive" not in team.stored()
    for folder in (mounted, team.folder):
        (folder / "lease.md").rename(folder / "shop.md")
        (folder / "handbook.md").unlink()
    shutil.copy(mounted / "van.md", team.folder)
    done = team.ben("index", "--json").json
    assert (done["moved"], done["removed"]) == (1, 1) and team.ana("index", "--json").json["unchanged"] == 5
    for person, folder in ((team.ana, team.folder), (team.ben, mounted)):
        assert person(RENT, "--json").json["sources"][1]["path"] == str(folder / "shop.md")


def test_a_folder_that_only_the_database_names_is_never_sent(team, tmp_path):
    private = write_files(tmp_path / "private", {"diary.md": "The zebra is in the cellar."})
    [(root,)] = team.database.sql(f"SELECT path FROM {team.schema}.roots")
    for path in (private, f"/{root.split('/')[1]}{private}", f"{root}/../../private", f"{root}/{private}"):
        team.database.sql(f"INSERT INTO {team.schema}.roots VALUES ('{path}', '[]')")
    assert team.ana("index").code == 0 and "zebra" not in team.stored()


def test_a_machine_that_dies_loses_its_lease_and_nothing_else(team, tmp_path):
    mounted = shutil.copytree(write_files(team.folder, BERTHS), tmp_path / "ben's mount")
    dying = team.ana.spawn("index")
    until(lambda: count(team, "documents") > 7)
    dying.kill()
    dying.communicate()
    assert count(team, "queue WHERE holder IS NOT NULL AND path <> ''") and count(team, "documents") < 45
    others = [team.ben.spawn("index", mounted, "-c", "bakery") for _ in range(2)]
    while any(each.poll() is None for each in others):
        assert team.cleo(RENT, "--json").json["short"] == "£2,650"
    assert [(each.communicate()[1].count("error"), each.returncode) for each in others] == [(0, 0)] * 2
    assert count(team, "documents") == count(team, "changes") == 45 and not count(
        team, "queue WHERE path <> ''"
    )
    assert team.cleo("list", "--json").json["not_embedded"] == 0


def test_a_machine_that_comes_back_late_stores_nothing_twice(team):
    write_files(team.folder, BERTHS)
    sleeper = team.ana.spawn("index")
    try:
        until(lambda: count(team, "documents") > 7)
        # Between transactions, or the others would wait a minute for the server to end its own.
        at_work = "SELECT FROM pg_stat_activity WHERE usename = 'ana' AND state <> 'idle'"
        until(
            lambda: (
                sleeper.send_signal(signal.SIGSTOP)
                or not count_of(team, at_work)
                or sleeper.send_signal(signal.SIGCONT)
            )
        )
        assert team.ana("index").code == 0 and count(team, "documents") == 45
    finally:
        sleeper.send_signal(signal.SIGCONT)
    assert "error" not in sleeper.communicate()[1] and count(team, "changes") == 45


def count_of(team, select):
    return team.database.sql(f"SELECT count(*) FROM ({select}) x")[0][0]


def test_a_commit_whose_reply_is_lost_is_made_once(team):
    (team.folder / "lease.md").rename(team.folder / "shop.md")
    write_files(team.folder, {"van.md": "The van is insured by Oxbow."})
    commits = []
    with Wire(team.database.server.port) as wire:
        wire.cut_at = lambda sent: b"COMMIT" in sent and (commits.append(1) or len(commits) % 3 == 0)
        done = team.ana(
            "index", env={"RESEARCHER_DATABASE_URL": team.database.url("ana", wire.port) + "?sslmode=disable"}
        )
    assert done.code == 0 and len(commits) > 20, done
    assert [each["action"] for each in team.ana("changes", "--json").lines][5:] in (
        ["moved", "added"],
        ["added", "moved"],
    )
    assert len(files_of(team.cleo)) == 6 and team.cleo(RENT, "--json").json["short"] == "£2,650"


def test_a_restart_is_outlasted_and_an_outage_is_named_while_local_collections_answer(team, tmp_path):
    own = write_files(tmp_path / "own", {"van.md": "The van is insured by Oxbow."})
    server = team.database.server
    with Researcher(team.ana.home, database_url=team.database.url("ana")) as library:
        library.index(own)
        server.stop()
        server.start()
        assert library.ask(RENT).short == "£2,650"
        server.stop()
        try:
            answer = library.ask("Who insures the van?")
            assert "Oxbow" in answer.answer and "can't be reached" in answer.warnings[0]
            for command in ((RENT, "-c", "bakery"), ("index", team.folder), ("remove", "bakery")):
                done = team.ana(*command)
                assert done.code == 3 and "can't be reached" in done.err
            assert team.cleo(RENT).code == 3
        finally:
            server.start()
        until(lambda: library.ask(RENT).short == "£2,650")
    assert team.ana("index").code == 0 and len(files_of(team.ana)) == 5


def test_it_works_behind_a_pooler_in_transaction_mode(unshared, pooler):
    for person in ("ana", "cleo"):
        getattr(unshared, person).env["RESEARCHER_DATABASE_URL"] = unshared.database.url(person, pooler)
    assert unshared.ana("share", "bakery", "--reader", "cleo").code == 0
    write_files(unshared.folder, {"van.md": "The van is insured by Oxbow."})
    assert unshared.ana("index", "--json").json["added"] == 1
    assert "Oxbow" in unshared.cleo("Who insures the van?").out


def test_a_warm_answer_makes_few_round_trips(team):
    with Wire(team.database.server.port) as wire:
        url = team.database.url("cleo", wire.port) + "?sslmode=disable"
        with Researcher(team.cleo.home, database_url=url) as library:
            library.ask("When does the bakery open?")
            before = wire.trips
            assert library.ask(RENT).short == "£2,650" and 3 < wire.trips - before <= 25


@pytest.fixture
def later_release(monkeypatch, tmp_path):
    from researcher.store.postgres import schemas

    scripts = shutil.copytree(schemas.SCRIPTS, tmp_path / "schema")
    write_files(
        scripts, {f"{schemas.latest() + 1}/10_more.sql": "CREATE TABLE more (); SELECT pg_sleep(0.5);"}
    )
    return lambda: monkeypatch.setattr(schemas, "SCRIPTS", scripts)


def test_one_client_migrates_and_an_older_one_then_refuses_it_untouched(team, later_release):
    def documents(_):
        with Researcher(team.ana.home, database_url=team.database.url("ana")) as library:
            return len(library.search("rent"))

    later_release()
    assert "belongs to ana" in team.cleo(RENT).err
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(documents, range(4)))
    assert team.cleo(RENT).code == 0
    assert team.database.sql(f"SELECT has_table_privilege('cleo', '{team.schema}.more', 'SELECT')") == [
        (True,)
    ]
    before = team.stored()
    write_files(team.folder, {"van.md": "The van is insured by Oxbow."})
    for command in ((RENT,), ("index",), ("remove", "bakery")):
        older = team.ana.spawn(*command)
        assert "Upgrade researcher" in older.communicate()[1] and older.returncode == 3
    assert team.stored() == before
