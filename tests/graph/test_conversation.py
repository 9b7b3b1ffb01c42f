import json

import pytest


def last_of(cli, *questions, thread="t"):
    lines = "\n".join(json.dumps({"question": question, "thread": thread}) for question in questions)
    return cli("--batch", "-", "--json", "--quotes", stdin=lines).lines[-1]


@pytest.mark.parametrize(
    ("questions", "wanted"),
    [
        (["When does Harrowgill deliver?", "Tell me more about section 3"], "eight weeks"),
        (["How much notice does Quillmoor need?", "What about Harrowgill?"], "eight weeks"),
        (["How much notice does Quillmoor need?", "and the deposit?"], "£7,200"),
        (["When does Harrowgill deliver?", "thanks", "Which law governs it?"], "Scotland"),
        (["What is the monthly rent?", "What about before that?"], "£2,400"),
    ],
)
def test_a_follow_up_is_resolved_and_shown(bakery, questions, wanted):
    answer = last_of(bakery, *questions)
    assert wanted in answer["answer"][:160] and answer["resolved_question"]
    assert answer["question"] == questions[-1]


def test_a_new_topic_drags_nothing_along(bakery):
    answer = last_of(bakery, "When does Harrowgill deliver?", "How much holiday do staff get?")
    assert answer["resolved_question"] is None and {s["file"] for s in answer["sources"]} == {"handbook.md"}


def test_continue_works_across_processes(bakery):
    assert bakery("--continue", "and then?").code == 2
    bakery.spawn("When does Harrowgill deliver?").communicate()
    assert "Scotland" in bakery("--continue", "Which law governs it?").out


def test_the_prompt_and_its_threads(bakery):
    done = bakery(
        "ask", "--thread", "flour", stdin="When does Harrowgill deliver?\n???\nWhich law governs it?\n"
    )
    assert done.code == 0 and "Scotland" in done.out and "Understood as" in done.err
    assert [(t["name"], t["turns"]) for t in bakery("threads", "--json").lines] == [("flour", 2)]
    bakery("threads", "--delete", "flour")
    assert bakery("threads", "--json").lines == bakery("history", "--json").lines == []


def test_words_of_an_earlier_answer_never_become_a_query(bakery, fake_web):
    bakery.env = fake_web.env
    last_of(bakery, "Who is Head Baker?")
    bakery("--thread", "t", "--route", "web", "What is the usual wage for someone like him?")
    assert fake_web.queries and "wrenfield" not in str(fake_web.queries).lower()


def test_a_follow_up_does_not_turn_ones_own_figures_into_a_query(bakery, fake_web):
    bakery.env = fake_web.env
    last_of(bakery, "Is my salary of 87000 euros written down?")
    bakery("--thread", "t", "--route", "web", "What are the latest tax rules on it?")
    assert fake_web.queries and "87000" not in str(fake_web.queries)


def test_a_new_topic_is_not_taken_for_the_old(bakery):
    assert "£2,650" in last_of(bakery, "How much is the deposit?", "and the rent?")["answer"][:80]
    assert (
        "£7,200"
        not in last_of(bakery, "How much is the deposit?", "Which flour is used to bake bread?", thread="u")[
            "answer"
        ]
    )


TRAVEL = {
    "travel.md": """# Travel policy

## Hotels
In London a hotel may cost up to £180 a night. In Paris a hotel may cost up to £205 a night.

## Approval
A claim of £1,200 is approved by the team lead. A claim of £7,500 is approved by the finance director.
""",
    "alder.md": "# Alder agreement\n\nAlder's notice period is 30 days. Alder's fee is £400 a month. "
    "The fee will increase by 4% in March.\n",
    "birch.md": "# Birch agreement\n\nBirch's notice period is 90 days.\n",
}


@pytest.mark.parametrize(
    ("first", "then", "understood", "wanted"),
    [
        ("What may a hotel cost in London?", "Paris?", "What may a hotel cost in Paris?", "£205"),
        ("What is Alder's notice period?", "Same for Birch", "What is Birch's notice period?", "90 days"),
        ("Who approves a claim of £1,200?", "and £7,500?", "Who approves a claim of £7,500?", "finance"),
        ("What is Alder's fee?", "Is that likely to increase?", "Is Alder's fee likely to increase?", "4%"),
        ("What is Alder's fee?", "What may a hotel cost in Paris?", None, "£205"),
    ],
)
def test_a_follow_up_is_understood_as_a_sentence(cli, indexed, first, then, understood, wanted):
    indexed(TRAVEL)
    answer = last_of(cli, first, then)
    assert answer["resolved_question"] == understood and wanted in answer["answer"]


def test_no_part_of_an_answer_leaves_with_a_word_that_was_typed(cli, indexed, fake_web):
    indexed({"site.md": "# Site report\n\nThe roof of the shop is covered in asbestos-cement sheets.\n"})
    last_of(cli, "What is the roof of our shop covered in?")
    cli("--thread", "t", "--route", "web", "--quotes", "Can cement be laid over them?", env=fake_web.env)
    assert fake_web.queries and "asbestos" not in str(fake_web.queries)


def test_a_follow_up_keeps_words_that_no_document_has(cli, indexed):
    indexed(TRAVEL)
    last_of(cli, "What is Alder's fee?")
    planned = cli("--thread", "t", "--dry-run", "--json", "--quotes", "Is that above the market rate?").json
    assert "above the market rate" in planned["resolved_question"] and planned["route"] == "BOTH"


def test_a_follow_up_is_not_given_the_last_answer_again(cli, indexed):
    hall = "# Hall hire\n\n## Booking\nA deposit of £300 secures the hall.\n\n## Noise\nMusic ends at ten.\n"
    indexed({"hall.md": hall})
    first = "What is the deposit for the hall?"
    assert last_of(cli, first, thread="u")["short"] == "£300"
    answer = last_of(cli, first, "Why?")
    assert answer["resolved_question"] == f"{first} Why?" and answer["short"] != "£300"
