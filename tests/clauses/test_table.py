"""`each` with many questions: playbooks, cells, and what is stored."""

import json
import signal
import sqlite3
from contextlib import closing

import pytest

from researcher import Researcher
from tests.clauses.conftest import AMENDMENT, CONTRACTS, table
from tests.support.command_line import write_files

PLAYBOOK = "--playbook", "contracts"
NDA = """# Mutual Non-Disclosure Agreement

This Agreement is made on 3 July 2024 between Tarn Optics Ltd and Wexley Labs Inc.

1. The Recipient shall use the Confidential Information solely for the Purpose.

2. The Recipient shall not copy or reproduce the Confidential Information.

3. The Recipient shall not reverse engineer, decompile or disassemble any sample.
"""


def stored(cli):
    """Each cell's content, by an id that changes if it is made again."""
    with closing(sqlite3.connect(next(cli.home.glob("collections/*/collection.sqlite")))) as database:
        return dict(database.execute("SELECT id, content FROM cells WHERE question != 'acts'"))


def test_the_contracts_playbook(firm):
    cells = table(firm, *PLAYBOOK)
    assert len(cells) == 3 * 17
    own = {column: cell for (file, column), cell in cells.items() if file == "ashby.md"}
    assert own["Parties"]["short"] == 'Ashby Kettles Ltd ("Supplier"); Norland Trading Inc. ("Distributor")'
    shorts = [own[name]["short"] for name in ("Dated", "Term", "Renewal", "Governing law", "Exclusivity")]
    assert shorts == ["1 March 2021", "three (3) years", "one (1) year", "Texas", "Yes"]
    assert "$250,000" in own["Liability cap"]["answer"] and "fraud" in own["Liability cap"]["answer"]
    assert own["Audit"]["sources"][0]["section"].endswith("5.1") and own["Audit"]["sources"][0]["spans"]
    silent = own["Insurance"]
    assert (silent["status"], silent["answer"]) == ("not_found", "not stated") and silent["confidence"] >= 0.8


def test_the_nda_playbook_says_no_only_where_the_text_does(cli, indexed):
    indexed({"nda.md": NDA})
    cells = {column: cell["short"] for (_, column), cell in table(cli, "--playbook", "nda").items()}
    wanted = {
        "Use limited": "Yes",
        "Copies allowed": "No",
        "No reverse engineering": "Yes",
        "No poaching": None,
    }
    assert wanted.items() <= cells.items()


def test_a_row_shows_what_is_in_force(cli, indexed):
    indexed(CONTRACTS | AMENDMENT)
    now, before = (table(cli, *PLAYBOOK, "--as-of", day) for day in ("2024-01-01", "2022-01-01"))
    law, audit, insurance = (now["ashby.md", name] for name in ("Governing law", "Audit", "Insurance"))
    assert (law["short"], audit["short"]) == ("Vermont", "No") and "$2,000,000" in insurance["answer"]
    assert {cell["sources"][0]["file"] for cell in (law, audit, insurance)} == {"ashby-amendment.md"}
    assert "This replaced" in law["answer"]
    assert [before["ashby.md", x]["short"] for x in ("Governing law", "Audit", "Insurance")] == [
        "Texas",
        "Yes",
        None,
    ]
    assert now["brill.md", "Governing law"]["short"] == "Oregon"


def test_a_question_of_no_known_kind_is_not_stated_only_after_the_whole_document(cli, indexed):
    filler = (
        f"## Pallet rule {n}\n\nPallets of class {n} are wrapped in film at the depot." for n in range(30)
    )
    indexed({"depot.md": "# Depot manual\n\n" + "\n\n".join(filler)})
    cell = cli("each", "Who is the company's dentist?", "--json").json
    assert cell["status"] == "not_found" and 0.5 < cell["confidence"] <= 1 and "column" not in cell


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_lines_as_people_save_them(firm, tmp_path, encoding):
    text = "# Mine\r\n\r\n1. Which law governs it?\r\n- What is the customer’s time to pay an invoice?  \r\n"
    (file := tmp_path / "questions.txt").write_bytes(text.encode(encoding))
    cells = table(firm, "--questions", file, "--in", "brill.md")
    assert [column for _, column in cells] == [
        "Which law governs it?",
        "What is the customer’s time to pay an invoice?",
    ]
    assert ["Oregon" in x["answer"] or "45 days" in x["answer"] for x in cells.values()] == [True, True]


def test_a_playbook_is_copied_and_edited_and_only_the_new_column_is_worked_out(firm, tmp_path):
    first, before = table(firm, *PLAYBOOK), stored(firm)
    (mine := tmp_path / "mine.toml").write_text(
        firm("playbook", "contracts").out + '"Pay" = "When are invoices due?"\n'
    )
    cells = table(firm, "--playbook", mine)
    assert before.items() < stored(firm).items() and len(stored(firm)) == len(before) + 3
    assert "45 days" in cells["brill.md", "Pay"]["answer"]
    same = ("answer", "short", "confidence", "sources", "working", "claims")
    assert all(cells[key][name] == cell[name] for key, cell in first.items() for name in same)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[columns]\n“Law” = “Which law?”", "straight quotes"),
        ('[columns]\nLaw = { kind = "laws" }', "Did you mean law?"),
        ("[columns]\nLaw = 3", "takes a question"),
        ('[colums]\nLaw = "Which?"', "unknown key, colums"),
        ('version = 2\n[columns]\nLaw = "Which?"', "Upgrade"),
        ("[columns]\n", "no questions"),
        ("[columns]\n" + "".join(f'c{n} = "Why {n}?"\n' for n in range(201)), "up to 200"),
    ],
)
def test_a_faulty_playbook_is_named(firm, tmp_path, text, said):
    done = firm("each", "--playbook", write_files(tmp_path, {"mine.toml": text}) / "mine.toml")
    assert done.code == 2 and said in done.err and not done.out


@pytest.mark.parametrize(
    "options", [(), ("Why?", *PLAYBOOK), ("--playbook", "leases"), ("--questions", "/none")]
)
def test_wrong_usage(firm, options):
    done = firm("each", *options)
    assert done.code == 2 and "Traceback" not in done.err


def test_a_changed_contract_and_a_new_amendment_redo_their_rows_alone(cli, indexed):
    indexed(CONTRACTS)
    table(cli, *PLAYBOOK)
    kept = {id: content for id, content in stored(cli).items() if "Haulage Agreement" in content}
    indexed({"brill.md": CONTRACTS["brill.md"].replace("Oregon", "Maine")} | AMENDMENT)
    cells = table(cli, *PLAYBOOK)
    assert [cells[file, "Governing law"]["short"] for file in CONTRACTS] == ["Vermont", "Maine", "Scotland"]
    assert len(kept) == 17 and kept.items() <= stored(cli).items()


def test_remove_purges_the_cells_that_drew_on_a_file(cli, indexed):
    docs = indexed(CONTRACTS | AMENDMENT)
    table(cli, *PLAYBOOK)
    for file, secret in (("ashby-amendment.md", b"Vermont"), ("corve.md", b"Scotland")):
        assert any(secret.decode() in content for content in stored(cli).values())
        assert cli("remove", docs / file).code == 0
        assert not any(secret in path.read_bytes() for path in cli.home.rglob("*") if path.is_file())
    assert table(cli, *PLAYBOOK)["ashby.md", "Governing law"]["short"] == "Texas"


def test_a_killed_run_resumes(firm):
    with firm.spawn("each", *PLAYBOOK, "--json") as process:
        first = json.loads(process.stdout.readline())
        process.send_signal(signal.SIGKILL)
    kept = stored(firm)
    cells = table(firm, *PLAYBOOK)
    assert 0 < len(kept) < len(cells) == 51 and kept.items() <= stored(firm).items()
    assert cells[first["file"], first["column"]]["answer"] == first["answer"]


def test_in_a_pipe_and_from_python(firm):
    rows = [
        line.split("\t")
        for line in firm("each", "--questions", "-", stdin="Governing law\n").out.splitlines()
    ]
    assert rows[0] == ["file", "column", "value", "confidence", "where"]
    assert [row[2] for row in rows[1:]] == ["Texas", "Oregon", "Scotland"]
    with Researcher(firm.home) as library:
        cells = list(library.each(questions=["Governing law", "Who are the parties?"], within="corve.md"))
    assert [(each.column, each.short[:5]) for each in cells] == [
        ("Governing law", "Scotl"),
        ("Who are the parties?", "Corve"),
    ]
