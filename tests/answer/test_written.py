import json

import pytest

from tests.support.servers import Reply

QUESTION = "How much holiday do staff get?"
GOOD = "Full-time staff get 29 days of paid holiday a year"


@pytest.fixture
def written(bakery, fake_ollama):
    def ask(reply, *options, question=QUESTION):
        fake_ollama.default = reply
        return bakery(question, "--json", "--route", "rag", *options, env=fake_ollama.env).json

    return ask


def test_a_written_answer_takes_one_call(written, fake_ollama):
    answer = written(f"{GOOD} [1].")
    assert (answer["mode"], answer["answer"], answer["usage"]["model_calls"]) == (
        "written",
        f"{GOOD} [1].",
        1,
    )
    assert "29 days" in fake_ollama.prompts[0] and "29 days" in answer["short"]


def test_a_setting_says_how_much_the_model_is_given(written, bakery, fake_ollama):
    for room in (500, 4000):
        bakery.env = {"RESEARCHER_EVIDENCE_CHARS": str(room)}
        written(f"{GOOD} [1].")
    short, long = (prompt.rpartition("Notes:")[2] for prompt in fake_ollama.prompts)
    assert "29 days" in short and len(short) < 600 < 1000 < len(long) < 4200


def test_the_model_may_answer_where_the_reader_would_refuse(written):
    question, reply = "What is our Head Baker's salary?", "Tobias Wrenfield is Head Baker [1]."
    assert written(reply, "--quotes", question=question)["status"] == "not_found"
    answer = written(reply, question=question)
    assert (answer["mode"], answer["answer"]) == ("written", reply) and answer["confidence"] < 0.8


def test_a_sure_quotation_beats_a_sentence_about_something_else(written):
    answer = written("Expenses over £100 must be approved by the General Manager [1].")
    assert answer["mode"] == "quoted" and "29 days" in answer["answer"]


@pytest.mark.parametrize("ending", [".", " [9].", ". [1]", " [1](handbook).", " [2.1].", " [1] .", " 1 [1]."])
def test_a_missing_or_wrong_citation_is_repaired(written, ending):
    assert written(GOOD + ending)["answer"] == f"{GOOD} [1]."


def test_a_right_is_not_a_duty(bakery):
    claim = "The Landlord {} end this Lease at once if rent is more than 45 days late."
    assert bakery("verify", claim.format("may"), "--json").json["supported"]
    assert not bakery("verify", claim.format("must"), "--json").json["supported"]


def test_a_changed_clause_that_the_model_leaves_out_is_quoted(written):
    answer = written(
        "The Landlord holds a deposit of £7,200.", question="What does article 2 of the lease say?"
    )
    assert answer["mode"] == "written"
    assert answer["answer"].index("£2,650") < answer["answer"].index("This replaced")


def test_an_unsupported_sentence_is_marked_or_dropped(written):
    reply = f"{GOOD} [1]. Staff also get 12 days of paid study leave [1]."
    answer = written(reply)
    assert [claim["supported"] for claim in answer["claims"]] == [True, False]
    assert answer["answer"].endswith("study leave. (Not supported by the sources.)")
    assert written(reply, "--supported-only")["answer"] == f"{GOOD} [1]."


@pytest.mark.parametrize(
    "reply", ["Staff get 35 days of holiday [1].", "the days " * 40, "", Reply(GOOD, "length")]
)
def test_nonsense_gives_way_to_quotations(written, reply):
    answer = written(reply)
    assert answer["mode"] == "quoted" and "29 days" in answer["answer"] and answer["warnings"]


def test_the_model_sees_only_what_is_in_force(written, fake_ollama):
    answer = written("The monthly rent is £2,650 [1].", question="What is the monthly rent?")
    assert "2,400" not in fake_ollama.prompts[0] and "This replaced" in answer["answer"]


@pytest.mark.parametrize(
    ("claim", "supported"),
    [
        ("The buyer must pay within thirty days.", True),
        ("Late payments carry 4% interest.", True),
        ("The seller is responsible for insuring the goods.", True),
        ("The buyer must pay within 60 days.", False),
        ("The buyer must pay within 30 months.", False),
        ("The seller does not insure the goods.", False),
        ("The Seller shall reimburse the Buyer for customs duties.", False),
        ("Norvik insures the goods in transit.", False),
        ("The goods may be returned for any reason.", False),
    ],
)
def test_verify_against_given_evidence(cli, claim, supported):
    evidence = (
        "The Buyer shall pay within 30 days. Late payments bear interest at four per cent. "
        "The Seller shall insure the goods in transit. "
        "The Buyer shall reimburse the Seller for customs duties."
    )
    line = json.dumps({"claim": claim, "evidence": evidence})
    assert cli("verify", "--batch", "-", "--json", stdin=line).json["supported"] is supported


@pytest.mark.parametrize(
    "clause",
    [
        "{} may terminate for convenience by giving 30 days' written notice to {}.",
        "{} shall indemnify {} against any claim that arises from the goods.",
        "{} grants {} a licence to use the recipes in Portugal.",
    ],
)
def test_verify_knows_who_does_what_to_whom(cli, clause):
    evidence, swapped = clause.format("Norvik", "Pelham"), clause.format("Pelham", "Norvik")
    lines = "\n".join(json.dumps({"claim": claim, "evidence": evidence}) for claim in (evidence, swapped))
    verdicts = cli("verify", "--batch", "-", "--json", stdin=lines).lines
    assert [verdict["supported"] for verdict in verdicts] == [True, False]


def test_verify_against_what_is_in_force(bakery):
    assert "Supported by" in bakery("verify", "The monthly rent is £2,650").out
    assert bakery("verify", "The monthly rent is £2,400").code == 1
    assert bakery("verify", "The monthly rent is £2,400", "--as-of", "2024-01-01").code == 0


def test_without_the_encoder_it_says_that_only_words_were_checked(cli, tmp_path):
    line = json.dumps({"claim": "Rent is due monthly.", "evidence": "The rent is due monthly."})
    done = cli(
        "verify", "--batch", "-", "--json", "--offline", stdin=line, env={"RESEARCHER_CACHE": str(tmp_path)}
    )
    assert done.json["supported"] and "takes the checker" in done.err


@pytest.mark.ollama
def test_whatever_a_tiny_real_model_writes_the_answer_is_right_and_cited(bakery, real_ollama):
    answer = bakery(QUESTION, "--json", "--model", "smollm2:135m", env={"OLLAMA_HOST": real_ollama}).json
    assert answer["usage"]["model_calls"] >= 1 and "[1]" in answer["answer"]
    assert answer["sources"][0]["file"] == "handbook.md"
