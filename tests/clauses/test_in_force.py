"""What an amendment or a qualification does to a cell, and to the dates that follow from it."""

import random

import pytest

from researcher.language.swaps import swapped
from tests.clauses.conftest import CONTRACTS, ask, table

ASHBY = CONTRACTS["ashby.md"]


def amendment(text, title="Amendment to the Distribution Agreement"):
    return (
        f"# {title}\n\nThis is made on 2 May 2023 between Ashby Kettles Ltd and Norland Trading Inc., who "
        f"entered into a Distribution Agreement dated 1 March 2021.\n\n1. {text}"
    )


def row(cli, *options, day="2023-06-01"):
    cells = table(cli, "--playbook", "contracts", "--as-of", day, *options)
    return {column: cell for (file, column), cell in cells.items() if file == "ashby.md"}


def test_words_that_are_swapped_leave_the_rest_of_the_sentence(cli, indexed):
    swaps = (
        'In Section 3.2, "ninety (90) days" is replaced by "sixty (60) days".\n\n'
        '2. In Section 4.1, for "$250,000" substitute "$900,000".'
    )
    indexed({"ashby.md": ASHBY, "later.md": amendment(swaps)})
    cells = row(cli)
    shorts = [cells[name]["short"] for name in ("Renewal", "Notice to stop renewal", "Liability cap")]
    assert shorts == ["one (1) year", "sixty (60) days", "$900,000"]
    assert cells["Last day for notice"]["short"] == "31 January 2024"


def test_an_extension_adds_to_the_term(cli, indexed):
    extension = "The initial term in Section 3.1 is extended by two (2) years."
    indexed({"ashby.md": ASHBY, "later.md": amendment(extension)})
    cells = row(cli)
    assert cells["Term"]["short"] == "three (3) years, extended by two (2) years"
    assert cells["Ends"]["short"] == "31 March 2026"


def test_new_words_that_undo_a_clause_are_no_yes(cli, indexed):
    undoing = "Section 4.1 is replaced with the following: Each party's liability is unlimited."
    indexed({"ashby.md": ASHBY, "later.md": amendment(undoing)})
    assert row(cli)["Liability cap"]["short"] == "No"
    assert "ashby.md" in ask(cli, "Which contracts have no cap on liability?")["answer"]


def test_a_later_document_that_is_not_applied_makes_the_dates_unsure(cli, indexed):
    ending = amendment("That agreement ends on 30 June 2023.", title="Parting of Ways")
    indexed({"ashby.md": ASHBY, "later.md": ending})
    assert row(cli, "--in", "ashby.md")["Ends"]["confidence"] < 0.8


def test_renewals_stop_at_their_limit(cli, indexed):
    indexed({"ashby.md": ASHBY.replace("for successive periods", "for up to two (2) successive periods")})
    cells = row(cli, day="2030-01-01")
    assert [cells[x]["short"] for x in ("Ends", "Last day for notice")] == [
        "31 March 2026",
        "31 December 2024",
    ]


def test_a_term_that_runs_from_an_event_gets_no_sure_date(cli, indexed):
    text = ASHBY.replace("shall commence on 1 April 2021 and ", "").replace(
        "three (3) years.", "three (3) years from the date on which the first kettles are accepted."
    )
    indexed({"ashby.md": text})
    ends = row(cli)["Ends"]
    assert ends["short"] is None or ends["confidence"] < 0.8
    assert "first kettles are accepted" in ends["answer"]


def test_a_date_past_the_calendar_is_no_fault(firm):
    assert row(firm, day="9999-12-31")["Ends"]["short"] is None


def test_what_is_no_english_contract_is_not_said_to_lack_a_clause(cli, indexed):
    others = {
        "leave.md": "# Leave policy\n\nStaff get 25 days of leave a year. Give two weeks' notice of leave.",
        "sums.csv": "item,amount\nkettle,30\n",
        "vertrag.md": "# Liefervertrag\n\nDieser Vertrag wird zwischen der Moser GmbH und der Kranz AG "
        "geschlossen. Die Haftung der Lieferantin ist auf 50.000 Euro beschränkt. Es gilt deutsches Recht.",
    }
    indexed(CONTRACTS | others)
    answer = ask(cli, "Which contracts have no cap on liability?")
    assert answer["short"] == "brill.md" and "in another language: 1 document" in answer["answer"]
    cells = table(cli, "--playbook", "contracts", "--in", "vertrag.md").values()
    assert all(cell["confidence"] < 0.8 for cell in cells if cell["status"] == "not_found")


@pytest.mark.parametrize("wording", ['"{old}" is replaced by "{new}".', "Put “{new}” in place of “{old}”."])
def test_a_swap_changes_its_words_alone(wording):
    chance = random.Random(3)
    for _ in range(200):
        *words, new = (f"w{n}x" for n in chance.sample(range(1000), chance.randint(2, 12)))
        at = chance.randrange(len(words))
        wanted = " ".join([*words[:at], new, *words[at + 1 :]])
        assert swapped(" ".join(words), wording.format(old=words[at], new=new)) == wanted
        assert swapped(" ".join(words * 2), wording.format(old=words[at], new=new)) is None
