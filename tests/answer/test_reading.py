"""What the reader gives a person: a short answer, a whole sentence, a source, and how sure it is."""

import json

import pytest

from researcher.core.workspace import load_settings
from researcher.models.catalogue import EMBEDDER, RERANKER
from tests.support.documents import pdf, text_at

HIRE = """# Marquee Hire Terms

## 9. Damage

9.1 The Hirer pays for any tear in the canvas.

## 10. General provisions

10.1 Notices are sent to the address on the order form.

10.2 These Terms are governed by the law of Ireland.

10.3 The Hirer may not sublet the marquee.

## 11. Cooking

Cooking is not allowed inside the marquee. This does not apply to licensed caterers who use electric hobs.

## 12. Parking fees
"""


def ask(cli, question, *options, **more):
    return cli(question, "--json", "--quotes", "--route", "rag", *options, **more).json


def test_the_short_answer_comes_first_then_the_sentence_then_the_source(bakery):
    short, sentence, party, _, source, _ = bakery("How much is the deposit?").out.splitlines()
    assert short == "£7,200"
    assert "holds a deposit of £7,200, to be returned within 28 days after the Lease ends [1]." in sentence
    assert party == '"Landlord" is Quillmoor Estates Ltd [2].'
    assert source.startswith("[1] lease.md") and "2.2" in source


def test_a_question_in_other_words_than_the_texts_is_answered(bakery):
    answer = ask(bakery, "how much vacation do i get")
    assert "29 days" in answer["short"] and 0.5 < answer["confidence"] <= 1


def test_the_source_goes_down_to_the_sub_clause(cli, indexed):
    indexed({"hire.md": HIRE})
    answer = ask(cli, "Which law governs the marquee hire?")
    assert "Ireland" in answer["short"] and answer["sources"][0]["section"].endswith("10.2")


def test_a_heading_is_no_answer(cli, indexed):
    indexed({"hire.md": HIRE})
    assert ask(cli, "How much are the parking fees?")["status"] == "not_found"


def test_a_question_that_its_story_drowns_is_answered_alone_and_unsurely(cli, indexed):
    indexed({"hire.md": HIRE})
    story = "I am 58 and I chair the allotment society. Our treasurer resigned after a quarrel about the "
    story += "compost budget, so the autumn show has landed on me. "
    answer = ask(cli, story + "Where do notices go?")
    assert "order form" in answer["short"] and answer["confidence"] <= 0.5
    assert "fits your case" in answer["warnings"][0]
    unanswered = ask(cli, story + "How much is the deposit?")
    assert unanswered["status"] == "not_found" and not unanswered["warnings"]


def test_a_sentence_that_a_page_break_cuts_comes_whole(cli, indexed):
    pages = "The kiln must be inspected by a gas engineer once in", "every nine months."
    indexed({"kiln.pdf": pdf([text_at(72, 760, pages[0])], [text_at(72, 90, pages[1])])})
    answer = ask(cli, "Who must inspect the kiln?")
    assert "by a gas engineer once in every nine months" in answer["answer"]
    assert {box["page"] for box in answer["sources"][0]["boxes"]} == {1, 2}


@pytest.mark.parametrize(
    ("question", "short", "deciding"),
    [
        ("Can office staff work from home?", "Yes", "one day a week"),
        ("Can office staff work from home every day?", "No", "one day a week"),
        ("Can I carry unused holiday into next year?", "Yes", "five unused days"),
    ],
)
def test_yes_or_no_comes_with_the_sentence_that_decides_it(bakery, question, short, deciding):
    answer = ask(bakery, question)
    assert answer["short"] == short and deciding in answer["answer"].splitlines()[0]


def test_silence_is_not_a_no(bakery):
    answer = ask(bakery, "Can I bring my dog to work?")
    assert (answer["status"], answer["short"], answer["confidence"]) == ("not_found", None, None)


def test_a_no_comes_with_its_exception(cli, indexed):
    indexed({"hire.md": HIRE})
    answer = ask(cli, "Can we cook inside the marquee?")
    assert answer["short"] == "No" and "licensed caterers" in answer["answer"]


def test_an_unsure_answer_says_so_in_words(cli, indexed):
    notice = "# Notice\n\nThe gate code is {}."
    indexed({"north.md": notice.format(4471), "south.md": notice.format(9038)})
    assert ask(cli, "What is the gate code?")["confidence"] < 0.8
    shown = cli("What is the gate code?", "--route", "rag").out
    assert shown.startswith("Unsure") and "4471" in shown and "9038" in shown


def test_not_found_shows_the_closest_passages(bakery):
    done = bakery("What is our Head Baker's salary?")
    assert done.code == 1 and "handbook.md" in done.out.partition("Nearest passages")[2]


def test_a_named_document_is_answered_from_alone(bakery):
    answer = ask(bakery, "What deposit does the Flour Supply Agreement ask for?")
    assert "7,200" not in answer["answer"]
    assert "£2,650" in ask(bakery, "What is the monthly rent in the Shop Lease?")["short"]


def test_in_is_a_hard_scope_and_an_amendment_outside_it_is_named(bakery):
    answer = ask(bakery, "What is the monthly rent?", "--in", "lease.md")
    assert {source["file"] for source in answer["sources"]} == {"lease.md"}
    assert "replaced by lease-amendment.md" in answer["answer"] and "2,650" not in json.dumps(answer)


def test_without_the_reader_it_answers_offline_and_says_what_to_fetch(bakery, tmp_path):
    for model in (EMBEDDER, RERANKER):
        own = model.folder(tmp_path / "cache", gpu=False)
        own.parent.mkdir(parents=True, exist_ok=True)
        own.symlink_to(model.folder(load_settings().cache, gpu=False))
    env = {"RESEARCHER_CACHE": str(tmp_path / "cache")}
    answer = ask(bakery, "How much is the deposit?", "--offline", env=env)
    assert "£7,200" in answer["short"] and "doctor --fetch" in " ".join(answer["warnings"])


def test_eval_scores_answers_refusals_and_confidence(bakery):
    cases = [
        {"question": "How much is the deposit?", "answers": ["£7,200"]},
        {"question": "What does a sack of flour cost?", "answers": ["£91.05"]},  # a wrong label
        {"question": "Who insures the delivery van?", "answers": []},
    ]
    done = bakery("eval", "-", "--json", "-v", stdin="\n".join(map(json.dumps, cases)))
    figures = {name: done.json[name] for name in ("right", "exact", "refused", "answer_precision", "recall")}
    assert figures == {"right": 0.5, "exact": 0.5, "refused": 1.0, "answer_precision": 0.5, "recall": None}
    assert done.json["mean_confidence"] > done.json["mean_accuracy"] and "sack of flour" in done.err


def test_eval_takes_no_mark_or_replaced_figure_for_an_answer(bakery):
    cases = [{"question": "What is the monthly rent?", "answers": [label]} for label in ("1", "£2,400")]
    assert bakery("eval", "-", "--json", stdin="\n".join(map(json.dumps, cases))).json["right"] == 0


def test_a_section_of_an_amended_document_outside_the_scope_is_not_given(bakery):
    question = "What does Article 3 of the lease amendment say?"
    assert "lease.md" in {each["file"] for each in ask(bakery, question)["sources"]}
    found = bakery("search", question, "--in", "*amendment*", "--json")
    assert found.code == 0 and "lease.md" not in {each["file"] for each in found.json["results"]}


def test_everyday_words_before_a_kind_name_no_document(cli, indexed):
    cars = "# Company car policy\n\nCars are replaced every four years."
    indexed({"cars.md": cars, "handbook.md": "# Handbook\n\nThe company pays sick leave for 12 weeks."})
    assert "12 weeks" in ask(cli, "What is the company policy on paid sick leave?")["answer"]


def test_a_question_about_a_numbered_clause_gets_its_short_answer(cli, indexed):
    indexed({"hire.md": HIRE})
    assert "Ireland" in ask(cli, "Which country's law does clause 10.2 choose?")["short"]
    whole = ask(cli, "What does clause 10.2 say?")
    assert whole["short"] is None and "Ireland" in whole["answer"]


@pytest.mark.parametrize(("command", "field"), [(["--quotes"], "sources"), (["search"], "results")])
def test_a_batch_line_has_its_own_scope(bakery, command, field):
    question = "How much notice ends the contract?"
    lines = [json.dumps({"question": question, "in": each}) for each in ("lease.md", ["flour*"], 3)]
    *scoped, wrong = bakery(*command, "--batch", "-", "--json", stdin="\n".join(lines)).lines
    assert [{x["file"] for x in each[field]} for each in scoped] == [{"lease.md"}, {"flour-supply.md"}]
    assert "$.in" in wrong["error"]
