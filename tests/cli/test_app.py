import json
import random
import subprocess
import sys

import pytest

from researcher.cli.commands import COMMANDS
from tests.support.command_line import EXAMPLES, MAIN, write_files


@pytest.mark.parametrize(
    ("typed", "meant"), [(["indx", "./docs"], "index"), (["lsit"], "list"), (["serach", "rent"], "search")]
)
def test_a_mistyped_command_is_never_sent(cli, fake_web, typed, meant):
    done = cli(*typed, env=fake_web.env)
    assert done.code == 2 and f"research {meant}" in done.err and not fake_web.requests


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        [""],
        ["?!"],
        ["x " * 3000],
        ["rent?", "--route", "moon"],
        ["rent?", "--as-of", "soon"],
        ["rent?", "-c", "nope"],
        ["rent?", "--bogus"],
        ["--batch", "missing.txt"],
        ["history", "abcdef12"],
    ],
)
def test_wrong_usage_exits_2_with_a_message(cli, arguments):
    done = cli(*arguments)
    assert (done.code, done.out) == (2, "") and done.err


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_is_in_the_manual(cli, command):
    done = cli(command, "--help")
    assert done.code == 0 and f"research {command}" in done.out
    assert f"`research {command}" in (MAIN.parent / "docs/commands.md").read_text()


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", MAIN, "--help"], capture_output=True, text=True
    )
    assert "index ./docs" in done.stdout and not any(
        name in done.stderr for name in ("numpy", "langgraph", "typer")
    )


def test_completion(bakery):
    assert bakery("--complete", "ins").out.split() == ["insights"]
    assert bakery("--complete", "search", "--as").out.split() == ["--as-of"]
    assert bakery("--complete", "-c", "").out.split() == ["documents"]


def test_a_batch_gives_a_line_for_a_line_and_goes_on_after_an_error(bakery):
    lines = (
        '\ufeffthanks!\r\n\r\n{"id": 7, "question": "What is the rent?", "as_of": '
        '"2024-01-01"}\n{"id": 8}\n{oops\nWho approves expenses?'
    )
    done = bakery("--batch", "-", "--json", stdin=lines)
    assert [(a["id"], a["status"]) for a in done.lines] == [
        (None, "answered"),
        (7, "answered"),
        (8, "error"),
        (None, "error"),
        (None, "answered"),
    ]
    assert done.code == 3 and done.lines[0]["route"] == "NONE"


def test_any_batch_line_gives_one_line(cli):
    rng = random.Random(5)
    pieces = [
        "{",
        "}",
        '"question"',
        '"id"',
        ":",
        ",",
        '"a b"',
        "[",
        "1e999",
        "null",
        '"\\ud800"',
        "\u2028",
        "é",
    ]
    lines = ["".join(rng.choices(pieces, k=rng.randint(1, 9))) + "}" for _ in range(400)] + ['{"a":' * 50_000]
    assert len(cli("search", "--batch", "-", "--json", stdin="\n".join(lines)).lines) == len(lines)


def test_a_question_on_stdin_and_docs(cli):
    done = cli("-", "--docs", EXAMPLES / "flour-supply.md", stdin="Which law governs the agreement?\n")
    assert done.code == 0 and "Scotland" in done.out and "\x1b" not in done.out + done.err


def test_a_closed_pipe_ends_quietly(bakery):
    run = bakery.spawn("search", "rent")
    run.stdout.close()
    assert (run.stderr.read(), run.wait()) == ("", 0)
    run.stderr.close()


def test_settings_found_upward_need_trust(cli, tmp_path, monkeypatch):
    folder = write_files(
        tmp_path / "shared", {"researcher.toml": 'plugins = ["tests.specialists.plugins:ALL"]'}
    )
    monkeypatch.chdir(folder)
    cli.env = {"RESEARCHER_HOME": ""}
    untrusted = cli("specialists")
    assert "research trust" in untrusted.err and "ping" not in untrusted.out
    cli("trust")
    assert "ping" in cli("specialists").out


def test_flags_beat_the_environment_which_beats_the_files(bakery):
    def found(*options, **env):
        return len(bakery("search", "rent", "--json", *options, env=env).json["results"])

    write_files(bakery.home, {"researcher.toml": "top_k = 4"})
    assert found() == 4
    write_files(bakery.home, {".env": "RAG_TOP_K=3"})
    assert (found(), found(RAG_TOP_K="2"), found("-k", "1", RAG_TOP_K="2")) == (3, 2, 1)
    assert "RAG_TOP_K" in bakery("search", "rent", env={"RAG_TOP_K": "many"}).err


def test_eval(bakery, tmp_path):
    cases = [
        {"question": "How much holiday do we get?", "files": ["handbook.md", "gone.md"], "route": "rag"},
        {"question": "thanks", "route": "web"},
    ]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    figures = bakery("eval", tmp_path / "cases.jsonl", "-k", "1", "--json").json
    assert (figures["recall"], figures["precision"], figures["route_accuracy"]) == (0.5, 1.0, 0.5)
