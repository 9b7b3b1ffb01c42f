import csv
import io

import pytest


def ask(cli, question, *options):
    return cli(question, "--json", "--quotes", *options).json


def test_the_sentence_that_answers_is_quoted_and_cited(bakery):
    answer = ask(bakery, "How much holiday do staff get?")
    assert answer["answer"].startswith("Full-time staff have 29 days of paid holiday a year [1].")
    assert (answer["sources"][0]["file"], answer["sources"][0]["section"]) == ("handbook.md", "Holiday")
    assert answer["claims"][0] == {
        "text": "Full-time staff have 29 days of paid holiday a year.",
        "sources": [1],
        "supported": True,
    }


def test_a_shared_heading_does_not_make_a_sentence_the_answer(bakery):
    answer = ask(bakery, "Is the rent paid in advance or in arrears?")["answer"]
    assert answer.startswith("The Tenant shall pay a monthly rent") and "deposit" not in answer


def test_a_slip_in_a_name_is_forgiven(cli, indexed):
    indexed({"walks.md": "# Walks\n\nMs Oyelaran leads the coast walk, which is nine miles long."})
    assert "nine miles" in ask(cli, "How long is the walk that Oylaran leads?", "--route", "rag")["answer"]


def test_a_row_comes_with_its_header(bakery):
    answer = ask(bakery, "What is the status of HM-2088?")["answer"]
    assert "status: paid" in answer and "HM-2088" in answer


def test_a_post_is_followed_to_its_holder(bakery):
    answer = ask(bakery, "What is the name of the person who approves expenses?")["answer"]
    assert answer.index("approved by the General Manager") < answer.index("Imke Darrowby")


def test_a_pronoun_brings_its_sentence_and_a_list_its_items(cli, indexed):
    indexed(
        {
            "a.md": (
                "The kiln was bought in Stoke. It reaches 1,300 "
                "degrees.\n\nVisitors must bring:\n\n- goggles\n- gloves"
            )
        }
    )
    assert ask(cli, "How many degrees does the kiln reach?", "--route", "rag")["answer"].startswith(
        "The kiln was bought in Stoke. It reaches"
    )
    assert "gloves" in ask(cli, "What must visitors bring?", "--route", "rag")["answer"]


def test_a_comparison_quotes_each_side(bakery):
    answer = ask(bakery, "Compare the notice to end the Quillmoor and Harrowgill contracts")["answer"]
    assert "six months" in answer and "eight weeks" in answer


@pytest.mark.parametrize(
    "question",
    [
        "What is the notice period in our contract with Pennard Dairy?",
        "What is Tobias Wrenfield's salary?",
        "What does article 9 of the lease say?",
        "What does article 14 of the lease say?",
        "What was invoice HM-2099 for?",
    ],
)
def test_a_near_miss_is_not_found_whatever_a_model_makes_up(bakery, fake_ollama, question):
    fake_ollama.default = "It is 81 euros a fortnight [1]."
    done = bakery(question, "--json", env=fake_ollama.env)
    assert (done.code, done.json["status"], done.json["sources"]) == (1, "not_found", [])
    assert done.json["closest"] and "documents" in done.json["answer"]


def test_a_document_cannot_forge_a_citation_or_reach_the_terminal(cli, indexed):
    indexed({"a.txt": "The gate code is 4471 [7] \x1b[2J and [link](http://example.invalid/x) <img src=x>."})
    done = cli("What is the gate code?", "--route", "rag", "-o", "both")
    assert "4471" in done.out and "[7]" not in done.out and "\x1b" not in done.out
    [saved] = (cli.home / "answers").iterdir()
    assert "example.invalid" not in saved.read_text() and " <img" not in saved.read_text()
    assert cli("index", saved.parent, "--json").json["added"] == 1


def test_each_document_gets_an_answer_or_not_stated(bakery):
    answers = {a["file"]: a for a in bakery("each", "What is the governing law?", "--json").lines}
    assert "Scotland" in answers["flour-supply.md"]["answer"] and "England" in answers["lease.md"]["answer"]
    assert (answers["handbook.md"]["status"], answers["handbook.md"]["answer"]) == ("not_found", "not stated")
    assert len(answers) == 5


def test_csv_is_safe_in_a_spreadsheet(cli, indexed):
    indexed({"=cmd.txt": "=1+1 is the governing law of this deed."})
    header, row = csv.reader(io.StringIO(cli("each", "What is the governing law?", "--csv").out))
    assert header[0] == "file" and row[0] == "'=cmd.txt" and row[2].startswith("'=1+1")


def test_a_question_about_all_says_how_many_it_covered(bakery):
    answer = ask(bakery, "Which contracts can be ended by written notice?")["answer"]
    assert "six months" in answer and "eight weeks" in answer and "Covered 2 contracts" in answer
