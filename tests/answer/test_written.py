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


def test_a_written_answer_rests_on_a_few_sentences(written, fake_ollama):
    answer = written(f"{GOOD} [1].")
    assert (answer["mode"], answer["answer"], answer["usage"]["model_calls"]) == (
        "written",
        f"{GOOD} [1].",
        1,
    )
    assert "29 days" in fake_ollama.prompts[0] and "flour" not in fake_ollama.prompts[0].lower()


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


def test_verify_against_what_is_in_force(bakery):
    assert "Supported by" in bakery("verify", "The monthly rent is £2,650").out
    assert bakery("verify", "The monthly rent is £2,400").code == 1
    assert bakery("verify", "The monthly rent is £2,400", "--as-of", "2024-01-01").code == 0


def test_without_the_encoder_it_says_that_only_words_were_checked(cli, tmp_path):
    line = json.dumps({"claim": "Rent is due monthly.", "evidence": "The rent is due monthly."})
    done = cli(
        "verify", "--batch", "-", "--json", "--offline", stdin=line, env={"RESEARCHER_CACHE": str(tmp_path)}
    )
    assert done.json["supported"] and "only the words were checked" in done.err


@pytest.mark.ollama
def test_whatever_a_tiny_real_model_writes_the_answer_is_right_and_cited(bakery, real_ollama):
    answer = bakery(QUESTION, "--json", "--model", "smollm2:135m", env={"OLLAMA_HOST": real_ollama}).json
    assert answer["usage"]["model_calls"] >= 1 and "[1]" in answer["answer"]
    assert answer["sources"][0]["file"] == "handbook.md"
