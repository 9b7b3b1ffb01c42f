"""Questions from the command line, with a model server that works or fails."""

import json

import pytest

from tests.support.command_line import write_files
from tests.support.servers import FakeServer, Reply

QUESTION = "When is the kiln fired?"


@pytest.fixture
def studio(tmp_path, cli, fake_ollama, no_backoff):
    cli.env |= fake_ollama.env | {"RAG_EMBED_MODEL": "nomic-embed-text"}
    fake_ollama.default = "The kiln is fired every Tuesday [1]."
    write_files(tmp_path / "studio", {"kiln.md": "# Kiln\n\nThe kiln is fired every Tuesday morning.\n"})
    assert cli("index", tmp_path / "studio").code == 0


def test_the_usual_models_work_and_no_library_reports_home(studio, cli, fake_ollama):
    tracing = ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING")
    with FakeServer() as tracer:
        env = dict.fromkeys(tracing, "true") | {"LANGSMITH_ENDPOINT": tracer.url, "LANGSMITH_API_KEY": "k"}
        out, err = cli.spawn(QUESTION, "--route", "rag", "--json", env=env).communicate(timeout=120)
    answer = json.loads(out)
    assert (answer["mode"], answer["answer"], err) == ("written", fake_ollama.default, "")
    assert {chat["model"] for chat in fake_ollama.chats} == {"llama3.2"} and tracer.requests == []
    assert not (cli.home / "history" / "sent.jsonl").exists()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("hang", "did not answer within"),
        ("drop", "dropped the connection"),
        ("rubbish", "cannot be read"),
        (429, "Too Many Requests"),
        (None, "before the end"),
    ],
)
def test_when_the_model_fails_the_answer_is_quoted_and_the_cause_named(
    studio, cli, fake_ollama, fault, cause
):
    fake_ollama.faults["/api/chat"], fake_ollama.default = fault, Reply("The kiln is", "unfinished")
    env = {"RESEARCHER_MODEL_TIMEOUT": "1.5"} if fault == "hang" else {}
    answer = cli(QUESTION, "--route", "rag", "--json", env=env).json
    assert (
        answer["mode"] == "quoted" and "Tuesday" in answer["answer"] and cause in " ".join(answer["warnings"])
    )


def test_when_the_embedder_fails_the_cause_is_named(studio, cli, fake_ollama):
    fake_ollama.faults["/api/embed"] = 500
    result = cli("search", "kiln")
    assert "500 Internal Server Error" in result.err and "Traceback" not in result.err


def test_a_named_model_that_is_missing_is_an_error(studio, cli):
    result = cli(QUESTION, "--route", "rag", "--model", "absent")
    assert result.code == 3 and "ollama pull absent" in result.err
