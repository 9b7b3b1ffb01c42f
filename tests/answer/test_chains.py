import json

import pytest

from tests.support.command_line import CommandLine, write_files

FILES = {
    "minutes.md": """# Committee minutes

Project Heron, the new jetty, is being built by Ostler Marine. Project Wren is being built by Calloway Timber.
Members call the old safety launch the Bathtub.
""",
    "ostler.md": """# Building contract

Client: Fenmouth Sailing Club
Builder: Ostler Marine Ltd

## 1. Warranty
1.1 The Builder warrants the works for six years.

## 2. Payment
2.1 Invoices are paid within 21 days.
""",
    "calloway.md": """# Building contract

Client: Fenmouth Sailing Club
Builder: Calloway Timber Ltd

## 1. Warranty
1.1 The Builder warrants the works for two years.

## 2. Payment
2.1 Invoices are paid within 45 days.
""",
    "rules.md": """# Club rules

## Moorings
A change of mooring must be approved by the Harbour Secretary.

## Guests
A member may bring three guests.
""",
    "officers.csv": "name,post\nInes Maddern,Harbour Secretary\nTobias Crake,Treasurer\n",
}
TWO_STEPS = "How long is the warranty from the firm building Project Heron?"


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    cli = CommandLine(folder / "home")
    assert cli("index", write_files(folder / "docs", FILES)).code == 0
    return cli


def ask(cli, question, *flags):
    return cli(question, "--json", "--quotes", *flags).json


def files_of_steps(answer):
    return [answer["sources"][step["sources"][0] - 1]["file"] for step in answer["working"]]


def test_a_described_thing_is_looked_up_first_and_each_link_has_its_source(club):
    answer = ask(club, TWO_STEPS)
    assert answer["short"] == "six years" and files_of_steps(answer) == ["minutes.md", "ostler.md"]


def test_a_chain_is_no_surer_than_either_link(club):
    links = ["Which is the firm building Project Heron?", "How long is the warranty from Ostler Marine?"]
    # The link is read again here, among other passages, which moves its chance a little.
    assert ask(club, TWO_STEPS)["confidence"] <= ask(club, links[1])["confidence"] + 0.01
    assert "Ostler" in ask(club, links[0])["short"]


def test_a_post_comes_with_its_holder(club):
    answer = ask(club, "Which person must approve a change of mooring?")
    assert "Harbour Secretary" in answer["answer"] and "Ines Maddern" in answer["answer"]


def test_a_chain_stays_within_the_files_that_were_given(club):
    answer = ask(club, TWO_STEPS, "--in", "minutes.md")
    assert {source["file"] for source in answer["sources"]} <= {"minutes.md"}


def test_one_step_has_no_working_and_a_link_alone_is_no_answer(club):
    assert ask(club, "How many guests may a member bring?")["working"] == []
    missed = ask(club, "What is the VAT number of the firm building Project Heron?")
    assert missed["status"] == "not_found" and len({(x["file"], x["text"]) for x in missed["closest"]}) == 3


def test_a_deep_report_follows_the_same_links(club):
    report = ask(club, f"{TWO_STEPS} How many guests may a member bring?", "--deep")
    assert "six years" in report["answer"] and "three guests" in report["answer"] and report["working"]


def test_a_chat_model_is_asked_for_a_next_step_only_where_none_is_found(club, fake_ollama):
    def proposals():
        return [each for each in fake_ollama.chats if "looked up first" in json.dumps(each)]

    fake_ollama.default = "NONE"
    club(TWO_STEPS, env=fake_ollama.env)
    assert not proposals()
    club("What colour are the club's sails?", "--route", "rag", env=fake_ollama.env)
    assert len(proposals()) == 1
