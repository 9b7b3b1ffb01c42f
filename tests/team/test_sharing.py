"""Moving a collection to the team and back, and using it from there."""

import json
import sqlite3
from contextlib import closing

import pytest

from researcher import Researcher
from researcher.core.errors import Unreachable
from researcher.store import copying
from tests.support.command_line import write_files
from tests.support.documents import pdf, text_at, xlsx
from tests.support.postgres import PEOPLE, password_of
from tests.support.serving import Served
from tests.team.conftest import RENT, files_of

COMMANDS = [
    (RENT,),
    (RENT, "--as-of", "2024-01-01"),
    ("What has Harrowgill invoiced in total?",),
    ("search", "written notice", "--in", "lease*"),
    ("each", "Which law governs it?"),
    ("graph", "Harrowgill", "Quillmoor"),
    ("insights",),
    ("terms",),
    ("changes",),
]


def everything_said(cli):
    def steady(value):
        if isinstance(value, dict):
            return {key: steady(each) for key, each in value.items() if key not in ("run", "usage", "score")}
        return list(map(steady, value)) if isinstance(value, list) else value

    return [steady(cli(*command, "--json").lines) for command in COMMANDS]


def vectors_in(cli):
    with closing(sqlite3.connect(cli.home / "collections/bakery/collection.sqlite")) as database:
        return sorted(database.execute("SELECT key, vector FROM embeddings"))


def test_the_answers_are_the_same_there_and_back_again(unshared):
    ana = unshared.ana
    before, vectors = everything_said(ana), vectors_in(ana)
    assert all(before) and before[0][0]["short"] == "£2,650"
    done = ana("share", "bakery")
    assert "5 documents" in done.err and "stay here" in done.err
    assert ana("sent", "--json").json["purpose"] == "database"
    assert not (ana.home / "collections/bakery").exists() and ana("list", "--json").json["shared"]
    assert everything_said(ana) == before

    assert ana("share", "bakery", "--copy-back").code == 0
    assert [each["name"] for each in ana("list", "--json").lines] == ["bakery", "bakery@shared"]
    assert ana(RENT, "--json").json["answer"] == before[0][0]["answer"]
    ana.env.clear()
    assert vectors_in(ana) == vectors and everything_said(ana) == before
    assert ana("index", "--json").json["unchanged"] == 5


@pytest.mark.parametrize("stopped_at", [1, 3])
def test_a_share_that_is_cut_off_resumes(unshared, monkeypatch, stopped_at):
    real, sent = copying._copy_documents, []

    def cut_off(source, catalogue, batch, target):
        sent.extend(each.file for each in batch)
        if len(sent) == stopped_at:
            raise Unreachable("the cable was pulled.")
        real(source, catalogue, batch, target)

    monkeypatch.setattr(copying, "_PASSAGES_AT_ONCE", 1)
    monkeypatch.setattr(copying, "_copy_documents", cut_off)
    assert unshared.ana("share", "bakery", "--reader", "cleo").code == 3
    assert [each["shared"] for each in unshared.ana("list", "--json").lines] == [False]
    assert unshared.cleo("list", "--json").lines == []
    assert unshared.ana("share", "bakery", "--reader", "cleo").code == 0
    assert len(sent) == 6 and len(files_of(unshared.cleo)) == 5


def test_without_the_files_there_are_still_quotations_tables_and_marks(team):
    more = {
        "yard.pdf": pdf([text_at(72, 100, "The slipway closes at dusk.")]),
        "hire.xlsx": xlsx({"Cranes": [["Item", "Price"], ["Derrick", 90], ["Gantry", 25]]}),
    }
    assert team.ana("index", write_files(team.folder, more)).code == 0
    total = "What is the total price of the cranes?"
    expected, text = (
        team.ana(total, "--json").json["short"],
        team.ana("show", team.folder / "lease.md", "--json"),
    )
    answer = team.cleo(RENT, "--json").json
    assert answer["short"] == "£2,650" and answer["warnings"] == []
    assert team.cleo(total, "--json").json["short"] == expected == "115"
    assert team.cleo("show", "lease.md", "--json").json == text.json | {"file": "lease.md"}
    assert team.cleo("recheck", answer["run"], "--json").json["changed"] is False
    with Served(team.cleo) as served:
        [match] = served("POST /page/matches", query="slipway", k=1)
        opened = served("POST /page/places", source=match["source"])
        assert (
            opened["spans"] and not opened["can_be_drawn"] and "not on this machine" in opened["notices"][0]
        )
        assert served.upload("a.md", "Mine.", "bakery").status_code == 403
        assert team.cleo("index", team.folder, "-c", "bakery").code == 0
        assert served("POST /page/places", source=match["source"])["can_be_drawn"]


def test_questions_stay_on_each_persons_machine_and_no_password_is_kept(team):
    said = [
        team.ana("Is the zebra fee in the lease?", "--thread", "zebra"),
        team.ana("each", "Is there a zebra fee?"),
        team.ana("doctor"),
        team.ana("share"),
    ]
    assert "zebra" not in team.stored() and team.ben("history", "--json").lines == []
    kept = b"".join(file.read_bytes() for file in team.ana.home.rglob("*") if file.is_file())
    assert not any(password_of(person) in f"{said} {kept}" for person in PEOPLE)


def test_shared_and_own_collections_answer_together_in_the_api_and_through_mcp(team, tmp_path):
    assert (
        team.cleo("index", write_files(tmp_path / "own", {"van.md": "The van is insured by Oxbow."})).code
        == 0
    )
    with Researcher(team.cleo.home, database_url=team.database.url("cleo")) as library:
        assert library.ask("Who insures the van?").sources[0].collection == "own"
        assert library.ask(RENT).sources[0].collection == "bakery"
    process = team.cleo.spawn("mcp", "-c", "bakery", stdin=-1)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    for message in (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "deposit"}}},
    ):
        print(json.dumps({"jsonrpc": "2.0"} | message), file=process.stdin, flush=True)
        reply = process.stdout.readline() if "id" in message else ""
    process.communicate()
    assert "7,200" in reply


def test_a_name_that_the_team_has_is_not_taken_over(team, tmp_path):
    own = write_files(tmp_path / "other" / "bakery", {"van.md": "The van is insured by Oxbow."})
    team.database.sql(f"GRANT CREATE ON DATABASE {team.database.name} TO olga, ben")
    for person in (team.olga, team.ben):
        assert person("index", own, env={"RESEARCHER_DATABASE_URL": ""}).code == 0
        refused = person("share", "bakery")
        assert refused.code and "another name" in refused.err and files_of(person) == ["van.md"]
    assert "Oxbow" not in team.stored() and len(files_of(team.ben, "bakery@shared")) == 5


def test_remove_acts_on_the_shared_one_and_says_what_it_cannot_promise(team):
    assert team.ben(RENT).code == 0
    done = team.ben("remove", "lease-amendment.md", "--json")
    assert done.json["runs"] == 1 and "backups" in done.err
    assert "2,650" not in team.stored() and "lease-amendment" not in team.stored()
    assert team.cleo(RENT, "--json").json["short"] == "£2,400"
    assert "owner" in team.ben("remove", "bakery").err
    assert team.ana("remove", team.folder).code == 0 and files_of(team.cleo) == []
    assert team.ana("remove", "bakery").code == 0 and team.cleo("list", "--json").lines == []
