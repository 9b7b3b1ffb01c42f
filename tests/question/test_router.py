import pytest

from researcher.core.events import SILENT
from researcher.core.requests import Options
from researcher.language.questions import Question
from researcher.question.route.router import Circumstances, choose_route
from tests.support.servers import Reply

ROUTES = {
    "How much notice does Wrexlow need?": "RAG",
    "do night porters get a taxi": "RAG",
    "Wann öffnet unser Projekt Falcon?": "RAG",
    "Can an axolotl regrow a lost limb?": "RAG",
    "What is the weather in Galway this weekend?": "WEB",
    "What is the statutory minimum annual leave in Portugal?": "WEB",
    "Tom asked me who won the Six Nations": "WEB",
    "Is what we pay Wrexlow above the market rate for hotel laundry?": "BOTH",
    "Does our annual leave meet the legal minimum in Ireland?": "BOTH",
    "lovely, thank you": "NONE",
    "What is 31 times 12?": "NONE",
}


def plan(cli, *questions, flags=("--quotes",), env=None):
    return cli("--dry-run", "--json", "--batch", "-", *flags, stdin="\n".join(questions), env=env).lines


def test_each_kind_of_question_takes_its_route(hotel):
    replies = plan(hotel, *ROUTES)
    assert {reply["question"]: reply["route"] for reply in replies} == ROUTES
    assert all(bool(reply["web_queries"]) == (reply["route"] in ("WEB", "BOTH")) for reply in replies)
    assert "Wrexlow" in replies[0]["route_reason"]


def test_with_nothing_indexed_only_own_affairs_stay_local(cli):
    questions = ["Can an axolotl regrow a lost limb?", "What is our budget for the gala?", "good afternoon"]
    assert [reply["route"] for reply in plan(cli, *questions)] == ["WEB", "RAG", "NONE"]


@pytest.mark.parametrize(
    ("question", "own"),
    [
        ("What did we spend on the gala?", True),
        ("Who founded Wrexlow?", True),
        ("What do axolotls eat?", False),
    ],
)
def test_own_affairs_never_fall_back(hotel_guard, question, own):
    given = Circumstances(Options(), search=None, get_model=lambda: None)
    assert choose_route(hotel_guard, Question.of(question), given, SILENT).own_affairs is own


def test_a_clear_question_asks_no_model(hotel, fake_ollama):
    assert (
        plan(hotel, "How much notice does Wrexlow need?", flags=(), env=fake_ollama.env)[0]["route"] == "RAG"
    )
    assert not fake_ollama.chats


@pytest.mark.parametrize(
    ("reply", "route"),
    [("both.", "BOTH"), ("WEB or NONE", "RAG"), ("I think so", "RAG"), (Reply("WEB", "error"), "RAG")],
)
def test_the_model_routes_when_told_to_if_it_names_a_route(hotel, fake_ollama, reply, route):
    fake_ollama.default = reply
    [planned] = plan(
        hotel, "How much notice does Wrexlow need?", flags=(), env=fake_ollama.env | {"RAG_ROUTER": "llm"}
    )
    assert planned["route"] == route
    assert "wrexlow" not in " ".join(planned["web_queries"]).lower()


def test_a_late_reply_changes_nothing(hotel, fake_ollama, monkeypatch):
    monkeypatch.setattr("researcher.question.route.tiebreak._SECONDS", 0.2)
    fake_ollama.faults["/api/chat"] = "hang"
    assert (
        plan(hotel, "Who is Orsolya?", flags=(), env=fake_ollama.env | {"RAG_ROUTER": "llm"})[0]["route"]
        == "RAG"
    )


@pytest.mark.parametrize(("trial", "route"), [(["BOTH", "RAG", "WEB", "NONE"], "RAG"), (["RAG"], "BOTH")])
def test_only_a_model_that_can_route_settles_a_near_tie(hotel, fake_ollama, monkeypatch, trial, route):
    monkeypatch.setattr("researcher.question.route.router._EVEN", 1)
    fake_ollama.replies = ["RAG", *trial]
    question = "Is what we pay Wrexlow above the market rate for hotel laundry?"
    assert plan(hotel, question, flags=(), env=fake_ollama.env)[0]["route"] == route
