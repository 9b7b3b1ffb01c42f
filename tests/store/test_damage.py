"""Damage costs one store, is named, and can be mended."""

import os
import sqlite3
from contextlib import closing

import pytest

from tests.store.conftest import CRANE, MOORING, listed, on_disk
from tests.support import servers
from tests.support.command_line import write_files

DOCS, HISTORY = "collections/docs/collection.sqlite", "history/history.sqlite"
WHOLE = {"docs": ["rules.md", "sub/tides.md"], "yard": ["crane.md"]}
DAMAGE = {
    "halved": lambda file: os.truncate(file, file.stat().st_size // 2),
    "a little short": lambda file: os.truncate(file, file.stat().st_size - 100),
    "cut at a page": lambda file: os.truncate(file, file.stat().st_size - 8192),
    "empty": lambda file: os.truncate(file, 0),
    "overwritten": lambda file: file.write_bytes(b"x" * 8192),
}


def garble(file, table):
    with closing(sqlite3.connect(file)) as database:
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
        [(size,)] = database.execute("PRAGMA page_size")
    with file.open("r+b") as opened:
        opened.seek((page - 1) * size)
        opened.write(b"\xff" * size)


@pytest.mark.parametrize("damage", [*DAMAGE.values(), os.unlink], ids=[*DAMAGE, "missing"])
def test_each_kind_of_damage_is_named(harbour, damage):
    damage(harbour.home / DOCS)
    done = harbour("list", "--json")
    assert done.code == 0 and done.json["name"] == "yard"
    assert "docs is damaged" in done.err and "--rebuild" in done.err and "free space" not in done.err


def test_the_other_collection_works(harbour):
    DAMAGE["halved"](harbour.home / DOCS)
    for done, told in ((harbour("index"), "yard: 1 unchanged"), (harbour("search", "crane"), "ten tons")):
        assert done.code == 0 and told in done.out and "docs is damaged" in done.err
    for done in (harbour("search", "mooring", "-c", "docs"), harbour("index", "-c", "docs")):
        assert done.code == 3 and "docs is damaged" in done.err


def test_an_answer_says_which_collection_it_went_without(harbour):
    DAMAGE["empty"](harbour.home / DOCS)
    answer = harbour(*CRANE).json
    assert "ten tons" in answer["answer"] and "docs is damaged" in answer["warnings"][0]
    assert "docs is damaged" in harbour("doctor").out


@pytest.mark.parametrize(("damage", "as_of_1_0"), [("empty", False), ("cut at a page", True)])
def test_rebuild_mends_it_and_keeps_the_damaged_file_until_a_removal(harbour, damage, as_of_1_0):
    DAMAGE[damage](file := harbour.home / DOCS)
    if as_of_1_0:
        file.with_name("origins.json").unlink()
    before, done = file.read_bytes(), harbour("index", "--rebuild")
    [kept] = file.parent.glob("damaged-*")
    assert done.code == 0 and str(kept) in done.err and kept.read_bytes() == before
    assert listed(harbour) == WHOLE and "£40" in harbour(*MOORING).out
    assert str(kept) in harbour("remove", "rules.md").err and b"quillhaven" not in on_disk(harbour)


def test_where_its_folders_are_lost_too_they_are_asked_for(harbour, harbour_folder):
    DAMAGE["empty"](harbour.home / DOCS)
    (harbour.home / DOCS).with_name("origins.json").unlink()
    assert "index FOLDER -c docs --rebuild" in harbour("index", "-c", "docs", "--rebuild").err
    assert harbour("index", harbour_folder / "docs").code == 3
    assert harbour("index", harbour_folder / "docs", "--rebuild", "--exclude", "drafts").code == 0
    assert listed(harbour) == WHOLE


def test_damage_that_only_a_search_meets(harbour):
    garble(harbour.home / DOCS, "keywords_data")
    for done in (harbour("search", "crane"), harbour(*CRANE)):
        assert done.code == 0 and "ten tons" in done.out and "docs is damaged" in done.out + done.err
    assert harbour("index", "-c", "docs", "--rebuild").code == 0
    assert "damaged" not in harbour("search", "crane").err


def test_a_damaged_collection_stays_apart(cli, tmp_path):
    docs = write_files(tmp_path / "docs", {"a.md": "Open to all.", "client/b.md": "For the client."})
    cli("index", docs / "client", "--apart")
    DAMAGE["empty"](cli.home / "collections/client/collection.sqlite")
    assert cli("index", docs).code == cli("index", "-c", "client", "--rebuild").code == 0
    assert [(x["files"], x["apart"]) for x in cli("list", "--json").lines] == [
        (["b.md"], True),
        (["a.md"], False),
    ]


@pytest.mark.parametrize("damage", [DAMAGE["empty"], lambda file: garble(file, "mention_keys")])
def test_nothing_leaves_while_its_terms_cannot_be_read(harbour, fake_web, damage):
    damage(harbour.home / DOCS)
    done = harbour("Who owns Quillhaven marina?", "--route", "web", "-c", "yard", env=fake_web.env)
    assert "nothing leaves" in done.err and "docs is damaged" in done.err
    assert harbour("terms", "--check", "Quillhaven").code == 3
    assert not fake_web.requests and harbour("sent", "--json").lines == []


def test_a_damaged_collection_is_removed_whole_or_not_at_all(harbour, harbour_folder):
    DAMAGE["halved"](harbour.home / DOCS)
    refused = harbour("remove", harbour_folder / "docs/rules.md")
    assert refused.code == 3 and "docs is damaged" in refused.err and harbour("history", "--json").lines
    assert harbour("remove", "docs", "--json").json["runs"] == 1
    assert list(listed(harbour)) == ["yard"] and b"quillhaven" not in on_disk(harbour)


@pytest.mark.parametrize("damage", ["halved", "empty"])
def test_a_damaged_history_costs_the_record_alone(harbour, damage):
    DAMAGE[damage](file := harbour.home / HISTORY)
    before = file.read_bytes()
    for options in ([], ["--thread", "t"], ["--deep"]):
        answer = harbour(*MOORING, *options).json
        assert "£40" in answer["answer"] and f"{file} is damaged" in answer["warnings"][-1]
    done = harbour("history")
    assert done.code == 3 and "damaged" in done.err and "free space" not in done.err
    done = harbour("remove", "yard")
    assert done.code == 0 and "may still hold" in done.err and file.read_bytes() == before
    file.unlink()
    assert harbour(*MOORING).json["run"] == harbour("history", "--json").json["run"]


def test_a_damaged_web_cache_starts_afresh(harbour):
    write_files(harbour.home, {"web_cache/.index/web/collection.sqlite": b""})
    asked = "When is a spring tide?", "--route", "web", "--offline"
    assert "was damaged" in harbour(*asked).err and "damaged" not in harbour(*asked).err


def test_a_change_in_the_size_of_vectors_gives_both_sizes(cli, indexed, fake_ollama, monkeypatch):
    cli.env = fake_ollama.env | {"RAG_EMBED_MODEL": "nomic-embed-text"}
    docs = indexed({"tides.md": "High water is at noon."})
    monkeypatch.setattr(servers, "_bag_of_words", lambda text: [1.0] * 64)
    write_files(docs, {"fees.md": "A mooring costs £40."})
    for done in (cli("search", "tide"), cli("index"), cli("When is high water?", "--route", "rag")):
        assert done.code == 3 and "256 dimensions" in done.err and "gives 64" in done.err
    assert cli("index", "--rebuild").code == cli("search", "tide").code == 0


def test_a_sound_collection_is_not_taken_for_damaged(cli, indexed):
    indexed({"lease.md": "# Lease\n\nWrexlow Ltd lets the yard to Quillon Foods Ltd from 1 May 2024."})
    done = cli("index", "--rebuild")
    assert done.code == 0 and "damaged" not in done.err and not list(cli.home.rglob("damaged-*"))
