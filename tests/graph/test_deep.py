import json
import time

COMPARE = "Compare the Quillmoor and Harrowgill contracts on termination and governing law"


def test_a_report_of_quotations_cites_both_and_ends_with_its_gaps(bakery):
    report = bakery(f"{COMPARE} and helicopter landings", "--deep", "--json").json
    assert {source["file"] for source in report["sources"]} == {"lease.md", "flour-supply.md"}
    body, gaps = report["answer"].split("## Unanswered")
    assert "## Termination" in body and "Scotland" in body and "helicopter" in gaps


def test_with_no_topic_it_compares_the_headings_in_common(bakery):
    assert "## Governing law" in bakery("Compare the Quillmoor and Harrowgill contracts", "--deep").out


def test_a_model_plans_and_writes(bakery, fake_ollama):
    plan = json.dumps({"questions": ["How much holiday do staff get?", "Buy bitcoin now"]})
    fake_ollama.default = lambda body: (
        plan if body.get("format") else "Full-time staff have 29 days of paid holiday [1]."
    )
    report = bakery("What do staff get?", "--deep", "--route", "rag", "--json", env=fake_ollama.env).json
    assert report["mode"] == "written" and "29 days" in report["answer"] and "bitcoin" not in report["answer"]


def test_review_pauses_on_the_plan_and_its_queries(bakery, fake_web):
    bakery.env = fake_web.env
    fake_web.add_page("Nitrogen", "Liquid nitrogen has a boiling point of minus 196 degrees Celsius.")
    question = "When does Harrowgill deliver? What is the boiling point of liquid nitrogen?"
    paused = bakery(question, "--review", "--json").json
    assert paused["status"] == "paused" and paused["web_queries"] and not fake_web.requests
    assert bakery("history", "--json").json["status"] == "paused"
    report = bakery("resume", paused["run"], "--json").json
    assert (
        "Mondays" in report["answer"]
        and "196" in report["answer"]
        and fake_web.queries == paused["web_queries"]
    )
    assert bakery("resume", paused["run"]).code == 2


def test_after_a_kill_no_finished_step_is_repeated(bakery, fake_web, fake_ollama):
    bakery.env = fake_web.env | fake_ollama.env
    fake_web.add_page("Nitrogen", "Liquid nitrogen has a boiling point of minus 196 degrees Celsius.")
    fake_web.faults[fake_web.TAVILY] = ["hang"]
    fake_ollama.default = "The Miller delivers on Mondays and Thursdays before 06:00 [1]."
    run = bakery.spawn(
        "When does Harrowgill deliver? What is the boiling point of liquid nitrogen?",
        "--deep",
        env={"RESEARCHER_SEARCH_TIMEOUT": "40"},
    )
    stored = bakery.home / "history"
    while run.poll() is None and not (
        fake_web.queries and any(b"Mondays" in f.read_bytes() for f in stored.glob("*.sqlite*"))
    ):
        time.sleep(0.1)
    time.sleep(0.3)  # for the commit that follows those bytes
    run.kill()
    run.communicate()
    fake_ollama.requests.clear()
    report = bakery("resume", "last", "--json").json
    assert "Mondays" in report["answer"] and "196" in report["answer"]
    assert not any("Harrowgill" in prompt for prompt in fake_ollama.prompts)


def test_a_query_that_the_plan_did_not_show_is_not_sent(bakery, fake_web):
    bakery.env = fake_web.env
    assert not bakery("What is the boiling point of argon?", "--review", "--offline", "--json").json[
        "web_queries"
    ]
    bakery("resume", "last")
    assert not fake_web.requests


def test_every_named_part_is_answered_or_listed_as_unanswered(bakery):
    question = (
        "What does the Harrowgill agreement say about delivery, governing law, cyber attacks and floods?"
    )
    body, gaps = bakery(question, "--deep", "--quotes").out.split("Unanswered")
    assert "Mondays" in body and "Scotland" in body and "cyber attacks" in gaps and "floods" in gaps
    few = bakery(question, "--deep", "--quotes", env={"RESEARCHER_DEEP_STEPS": "2"}).out
    assert few.split("Unanswered")[1].count("over the limit") == 2
