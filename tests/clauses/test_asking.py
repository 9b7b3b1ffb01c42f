"""One question about a kind of clause, of one contract or of all."""

import pytest
from icalendar import Calendar

from tests.clauses.conftest import AMENDMENT, CONTRACTS, ask


@pytest.mark.parametrize(
    ("question", "file", "short"),
    [
        ("Whose law do we go by?", "ashby.md", "Texas"),
        ("Is there a ceiling on what either side can be made to pay?", "ashby.md", "Yes"),
        ("Do we need their consent to transfer the contract?", "brill.md", "Yes"),
        ("Can we freely assign the contract?", "brill.md", "No"),
        ("What is the liability cap?", "corve.md", "£40,000"),
        ("How long do we have to pay an invoice?", "brill.md", "45 days"),  # of no known kind
    ],
)
def test_a_question_finds_its_kind_by_meaning(firm, question, file, short):
    answer = ask(firm, question, "--in", file)
    assert short in answer["short"] and answer["sources"][0]["file"] == file


def test_silence_is_not_stated_with_a_confidence_and_never_a_no(firm):
    answer = ask(firm, "Is there a limit on liability in the Brill agreement?")
    assert (answer["status"], answer["short"]) == ("not_found", None) and answer["confidence"] >= 0.8
    assert "All of brill.md was read" in answer["answer"]


def test_a_clause_comes_with_its_exception_its_definitions_and_what_it_refers_to(firm):
    assert "does not apply to fraud" in ask(firm, "Is liability capped?", "--in", "ashby.md")["answer"]
    answer = ask(firm, "Is the appointment exclusive?", "--in", "ashby.md")
    for said in (
        "directly to hospitals",
        "Iceland and the Faroe Islands",
        '"Distributor" is Norland Trading Inc',
    ):
        assert said in answer["answer"]
    assert answer["sources"][0]["section"].endswith("2.1")


def test_search_puts_the_clause_first(firm):
    found = firm("search", "can they look through our accounts", "--in", "ashby.md", "--json").json["results"]
    assert "may audit the books" in found[0]["text"]


@pytest.mark.parametrize(
    ("question", "files"),
    [
        ("Which contracts have no cap on liability?", ["brill.md"]),
        ("Which contracts limit liability?", ["ashby.md", "corve.md"]),
        ("Which contracts are governed by Texas law?", ["ashby.md"]),
        ("Which agreements are under Scottish law?", ["corve.md"]),
        ("Which contract has the longest term?", ["brill.md"]),
        ("Which contracts have a term of less than two years?", ["corve.md"]),
        ("Which contracts were signed after 2021?", ["brill.md", "corve.md"]),
        ("Which contracts are governed by French law?", []),
    ],
)
def test_a_column_is_filtered_or_sorted(firm, question, files):
    answer = ask(firm, question)
    assert sorted(source["file"] for source in answer["sources"]) == files
    assert answer["coverage"] == {"read": 3, "of": 3} and answer["route"] == "RAG"


@pytest.mark.parametrize(
    ("day", "end", "notice"),
    [
        ("2022-01-01", "31 March 2024", "1 January 2024"),
        ("2024-02-01", "31 March 2024", "31 December 2024"),  # too late to stop the first renewal
        ("2026-06-01", "31 March 2027", "31 December 2026"),
    ],
)
def test_the_end_of_the_term_and_the_last_day_for_notice_are_worked_out(firm, day, end, notice):
    ends = ask(firm, "When does the Ashby agreement end?", "--as-of", day)
    assert ends["short"] == end and end in ends["answer"].split("\n")[0]
    assert "1 April 2021" in ends["working"][0]["text"] and all(step["sources"] for step in ends["working"])
    asked = "What is the last day to give notice of non-renewal?"
    assert ask(firm, asked, "--in", "ashby.md", "--as-of", day)["short"] == notice


def test_insights_lists_the_dates_ahead_and_writes_a_calendar(firm, tmp_path):
    found = firm("insights", "--as-of", "2026-07-01", "--json", "--out", tmp_path / "dates.ics").lines
    assert [each["date"] for each in found] == ["2026-12-31", "2027-03-31", "2027-06-04"]
    assert "ninety (90) days" in found[0]["working"][-1]
    events = Calendar.from_ical((tmp_path / "dates.ics").read_bytes()).events
    assert [event.start.isoformat() for event in events] == [each["date"] for each in found]
    assert "ashby.md" in events[0]["summary"] and "non-renewal" in events[0]["description"]


def test_a_contract_is_summed_up_as_it_is_in_force(cli, indexed):
    indexed(CONTRACTS | AMENDMENT)
    answer = ask(cli, "Summarise the Ashby agreement")
    for said in ("Distribution Agreement", "Ashby Kettles Ltd", "three (3) years", "Vermont", "$250,000"):
        assert said in answer["answer"]
    assert "Texas" not in answer["answer"] and "Not stated:" in answer["answer"]
    assert all(claim["sources"] for claim in answer["claims"])


def test_another_document_gets_its_outline_and_main_points(bakery):
    lines = ask(bakery, "Summarise the staff handbook")["answer"].split("\n")
    assert len(lines) > 3 and lines[1].startswith("Holiday: Full-time staff have 29 days")


def test_the_graph_links_the_parties(firm):
    links = firm("graph", "Norland", "--json").json["links"]
    said = {(link["subject"].rstrip("."), link["relation"], link["object"].rstrip(".")) for link in links}
    assert ("Ashby Kettles Ltd", "has a contract with", "Norland Trading Inc") in said
    assert ("Norland Trading Inc", "also called", "Distributor") in said
