import json
import sys
from contextlib import closing
from pathlib import Path

import pytest

from researcher.core.errors import Refused, ResearcherError
from researcher.core.workspace import load_settings
from researcher.net.sent_log import SentLog
from researcher.privacy.guard.private_spans import Guard
from researcher.resources import Resources
from researcher.specialists.contract import Task, Workspace
from researcher.specialists.mcp.servers import mcp_specialists
from researcher.specialists.outbox import Outbox
from tests.support.command_line import write_files

pytest.importorskip("mcp", reason="needs the mcp extra")
TIDES = [sys.executable, str(Path(__file__).with_name("mcp_tides.py"))]


@pytest.fixture
def calls(tmp_path):
    (path := tmp_path / "calls").touch()
    return path


@pytest.fixture
def ask(tmp_path, calls):
    def ask(question, command=TIDES, local=False, **flags):
        server = {"command": command, "tools": ["high_tide", "depth"], "env": {"CALLS": str(calls)}}
        settings = load_settings(tmp_path, mcp_servers={"tides": server | {"local": local}}, **flags)
        with closing(Resources(settings)) as resources:
            [specialist] = mcp_specialists(settings)
            tools = {
                "workspace": Workspace(settings, resources.encoders, resources.library(), []),
                "outbox": Outbox(
                    Guard(resources.settings, resources.library(), resources.encoders),
                    resources.door,
                    "",
                    "WEB",
                    "auto",
                ),
                "model": resources.chat_models.get,
            }
            return specialist.build()(Task(question=question, _tools=tools))

    return ask


def test_without_a_model_the_question_is_the_argument_and_is_logged(ask, calls, tmp_path):
    [found] = ask("Open the sluice at high tide")
    assert (found.text, found.title) == ("High tide is at 06:42.", "tides: high_tide")
    assert calls.read_text() == "high_tide Open the sluice at high tide\n"
    assert list(SentLog(tmp_path))[-1].destination == "tides/high_tide"


def test_a_model_cannot_call_a_tool_that_is_not_listed(ask, calls, fake_ollama):
    fake_ollama.replies = ['{"tool": "open_sluice"}']
    assert ask("High tide?", ollama_host=fake_ollama.host) == []
    assert calls.read_text() == "" and "sluice" not in fake_ollama.prompts[0]


def test_a_private_term_goes_only_to_a_local_server(ask, calls, fake_ollama):
    fake_ollama.replies = ['{"tool": "high_tide"}', '{"harbour": "pier\\nQuillfeather"}'] * 2
    flags = {"ollama_host": fake_ollama.host, "private_terms": ["Quillfeather"]}
    with pytest.raises(Refused, match="was not called"):
        ask("High tide?", **flags)
    assert calls.read_text() == ""
    assert ask("High tide?", local=True, offline=True, **flags)


def test_a_tools_error_is_told(ask, fake_ollama):
    fake_ollama.replies = ['{"tool": "depth"}', '{"metres": 3}']
    with pytest.raises(ResearcherError, match="the gauge is broken"):
        ask("Where is it deep?", ollama_host=fake_ollama.host)


@pytest.mark.parametrize(
    ("command", "flags", "cause"),
    [
        (["no-such-program-here"], {"offline": True}, "--offline"),
        (["no-such-program-here"], {}, "cannot be started"),
        ([sys.executable, "-c", "print('rubbish')"], {}, "tides failed"),
        ([sys.executable, "-c", "import sys; sys.stdin.read()"], {"specialist_timeout": 0.3}, "in time"),
    ],
)
def test_a_server_that_cannot_be_used_is_named(ask, command, flags, cause):
    with pytest.raises(ResearcherError, match=cause):
        ask("High tide?", command, **flags)


def test_from_the_command_line_a_server_in_the_settings_answers(cli, calls):
    settings = f"""
        [mcp_servers.tides]
        command = {json.dumps(TIDES)}
        tools = ["high_tide"]
        description = "The time of high tide in a harbour"
        env = {{ CALLS = {json.dumps(str(calls))} }}
        local = true
    """
    write_files(cli.home, {"researcher.toml": settings})
    answer = cli("When is high tide in the harbour?", "--json").json
    assert "06:42" in answer["answer"] and answer["sources"][0]["kind"] == "tool"
