"""A document is the same one under another name, and its past goes with it."""

import shutil

import pytest

from researcher.ingest.worker import Worker
from tests.ingest.test_indexing import counts
from tests.support.command_line import write_files

RULES = (
    "# Harbour rules\n\nA mooring costs £40 a night at Quillhaven. Dogs stay on a lead on the pontoons. "
    "Fuel is sold on Fridays, and only to those who have paid their dues. No fires are lit after dusk."
)
FILES = {"rules.md": RULES, "tides.md": "High water is at noon.", "sub/ferry.txt": "The ferry is withdrawn."}
QUESTION = "How much does a mooring cost?", "--route", "rag", "--thread", "t", "--json"
# What is moved, where to, what is then indexed, and where the rules end up.
MOVES = {
    "a file": ("docs/rules.md", "docs/sub/dues.md", [], "docs/sub/dues.md"),
    "a file, and only it is indexed": ("docs/rules.md", "docs/dues.md", ["docs/dues.md"], "docs/dues.md"),
    "the folder": ("docs", "papers", ["papers"], "papers/rules.md"),
    "the folder, and a part is indexed": ("docs", "papers", ["papers/sub"], "papers/rules.md"),
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def states(rechecked):
    return [source["state"] for source in rechecked.json["earlier_sources"]]


def check_that_it_is_followed(cli, path):
    assert [each["name"] for each in cli("list", "--json").lines] == ["docs"]
    assert states(cli("recheck", "last", "--json")) == ["unchanged"]
    assert cli("remove", path).code == 0
    assert cli("history", "--json").lines == []
    stored = b"".join(file.read_bytes() for file in cli.home.rglob("*") if file.is_file())
    assert b"quillhaven" not in stored.lower() and b"rules.md" not in stored


@pytest.mark.parametrize("edited", [False, True], ids=["as it was", "edited"])
@pytest.mark.parametrize(("old", "new", "paths", "rules"), MOVES.values(), ids=MOVES)
def test_a_move(cli, indexed, tmp_path, old, new, paths, rules, edited):
    indexed(FILES)
    assert "£40" in cli(*QUESTION).json["answer"]
    (tmp_path / old).rename(new)
    if edited:
        write_files(tmp_path, {rules: f"{RULES} The office shuts at five."})
    done = counts(cli("index", *paths, "--json"))
    assert "moved" in done and not done.keys() & {"added", "removed"}
    check_that_it_is_followed(cli, rules)


@pytest.mark.parametrize(("new", "added"), [("elsewhere/dues.md", ""), ("docs/dues.md", " It is quiet.")])
def test_a_file_that_was_indexed_by_itself(cli, tmp_path, new, added):
    cli("index", write_files(tmp_path / "docs", FILES) / "rules.md")
    assert "£40" in cli(*QUESTION).json["answer"]
    (tmp_path / "docs/rules.md").unlink()
    write_files(tmp_path, {new: RULES + added})
    assert counts(cli("index", new, "--json")) == {"moved": 1}
    assert "missing" not in cli("index").err
    check_that_it_is_followed(cli, new)


def test_a_moved_folder_is_not_read_again_and_keeps_what_it_left_out(cli, indexed, monkeypatch):
    indexed(FILES, "--exclude", "sub").rename("papers")
    monkeypatch.setattr(Worker, "read", lambda *_, **__: pytest.fail("it was read again"))
    assert counts(cli("index", "papers", "--json")) == {"moved": 2}
    assert counts(cli("index", "--json")) == {"unchanged": 2}


def test_a_moved_folder_takes_in_a_copy_that_was_indexed_first(cli, indexed):
    shutil.copytree(docs := indexed(FILES), "papers")
    cli("index", "papers/rules.md", "-c", "docs")
    shutil.rmtree(docs)
    assert counts(cli("index", "papers", "--json")) == {"moved": 3}
    assert cli("list", "--json").json["files"] == sorted(FILES)


def test_a_folder_that_is_away_is_not_taken_for_one_with_the_same_standard_terms(cli, indexed, tmp_path):
    indexed({"terms.md": RULES, "order.md": "Ten ropes."}).rename("unmounted")
    cli("index", write_files(tmp_path / "other", {"terms.md": RULES, "order.md": "Two anchors."}))
    assert [each["documents"] for each in cli("list", "--json").lines] == [2, 2]


@pytest.mark.parametrize(
    "opening",
    ["This Lease is made between Orla Property Ltd and {}.", "Landlord: Orla Property Ltd\n\nTenant: {}"],
)
def test_two_contracts_from_one_template_are_two_documents(cli, indexed, opening):
    template = f"# Lease\n\n{opening}\n\n{RULES.partition('rules')[2]}"
    docs = indexed({"first.md": template.format("Brindle Foods Ltd")})
    (docs / "first.md").unlink()
    write_files(docs, {"second.md": template.format("Calder Marine Ltd")})
    assert counts(cli("index", "--json")) == {"added": 1, "removed": 1}


def test_recheck_tells_a_changed_document_from_another_that_took_its_name(cli, indexed):
    docs = indexed(FILES)
    run = cli(*QUESTION).json["run"]
    (docs / "rules.md").unlink()
    indexed({"dues.md": RULES.replace("£40", "£45")})
    indexed({"rules.md": RULES})
    assert states(cli("recheck", run, "--json")) == ["changed"]


def test_recheck_asks_again_of_a_document_that_was_chosen_by_its_old_name(cli, indexed):
    docs = indexed(FILES)
    cli(*QUESTION, "--in", "rules.md")
    (docs / "rules.md").rename(docs / "dues.md")
    again = cli("recheck", "last", "--json")
    assert states(again) == ["unchanged"] and "£40" in again.json["answer"]
    assert {source["file"] for source in again.json["sources"]} == {"dues.md"}
