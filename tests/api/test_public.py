"""The promises to programs: names, arguments and JSON fields may be added, never renamed or dropped."""

import dataclasses
import inspect
import os
import subprocess
import sys
from pathlib import Path

import pytest

import researcher
from researcher import Finished, Researcher, RouteChosen, UsageError
from tests.support.command_line import EXAMPLES, MAIN, write_files

STOP = "on_event cancel timeout"
CALLS = {
    "__init__": "home on_event confirm settings",
    "index": f"paths collection exclude apart rebuild {STOP}",
    "collections": "",
    "remove": f"target collection {STOP}",
    "show": "file",
    "ask": (
        "question collections within route model quotes web refresh "
        f"dry_run as_of supported_only thread deep review confirm {STOP}"
    ),
    "resume": f"run confirm {STOP}",
    "search": f"query k collections within as_of {STOP}",
    "each": f"question collections within model quotes as_of {STOP} questions playbook out",
    "verify": f"claim evidence collections within as_of {STOP}",
    "close": "",
}
FIELDS = {
    "Answer": (
        "run question resolved_question route route_reason status mode answer "
        "sources claims closest web_queries warnings error usage file "
        "short confidence working coverage column"
    ),
    "Evidence": (
        "kind text title collection file path url page section "
        "score retrieved_at notes role standing effective spans boxes read_by"
    ),
    "Claim": "text sources supported",
    "Usage": "seconds model_calls prompt_tokens output_tokens",
    "Verdict": "claim supported score sources reason",
    "IndexSummary": "collection added changed moved removed unchanged passages skipped seconds",
    "Specialist": "name description build examples cues tools tier outside",
    "Task": "question as_of within",
    "RouteChosen": "route reason",
    "StepStarted": "id parent name detail",
    "StepEnded": "id seconds ok",
    "Token": "text",
    "Warned": "message",
    "Noted": "message",
    "Progress": "task done total",
    "ModelUsed": "step model prompt_tokens output_tokens seconds",
    "Finished": "answer",
    "Span": "start end",
    "Box": "page left top right bottom",
    "FileText": "file title text sections notes warnings ocr_pages",
    "Heading": "label title level page",
    "Removal": "collections paths runs saved_answers notes corrections",
    "WorkingStep": "text sources",
    "Coverage": "read of",
}
SOURCE = (
    "kind title collection file path url page section text score retrieved_at standing effective notes "
    "spans boxes read_by"
)
ANSWER = (
    "short confidence working coverage schema run id question resolved_question route route_reason status "
    "mode "
    "answer sources claims closest web_queries warnings error usage"
)


def test_names_arguments_and_fields():
    assert set(researcher.__all__) == {
        *FIELDS,
        "Researcher",
        "ResearcherError",
        "UsageError",
        "Cancelled",
        "Event",
    }
    assert all(getattr(researcher, name) for name in researcher.__all__)
    assert {name for name in vars(Researcher) if not name.startswith("_")} == CALLS.keys() - {"__init__"}
    for name, arguments in CALLS.items():
        assert list(inspect.signature(getattr(Researcher, name)).parameters)[1:] == arguments.split()
    for name, fields in FIELDS.items():
        assert set(fields.split()) <= {field.name for field in dataclasses.fields(getattr(researcher, name))}


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        (["What is the monthly rent?"], ANSWER),
        (["each", "What is the monthly rent?", "--in", "lease.md"], f"{ANSWER} file"),
        (["search", "rent"], "schema id question status results error"),
        (["verify", "The deposit is £7,200"], "schema id claim status supported score reason sources error"),
    ],
)
def test_json_fields(bakery, arguments, fields):
    line = bakery(*arguments, "--json").json
    assert set(line) == set(fields.split()) and line["schema"] == 1
    assert set((line.get("sources") or line["results"])[0]) - {"n"} == set(SOURCE.split())


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        (["index"], "collection added changed moved removed unchanged passages skipped seconds"),
        (
            ["list"],
            "name documents passages not_embedded embedder apart shared "
            "paths files warnings skipped pictures",
        ),
        (["show", EXAMPLES / "lease.md"], "file title text sections notes warnings ocr_pages"),
        (["remove", "documents"], "collections paths runs saved_answers notes corrections"),
        (["graph", "Darrowby"], "collection name kind aliases links sources"),
        (["changes"], "collection episode path file action facts"),
        (["insights"], "kind summary date sources working confidence"),
        (["history"], f"{ANSWER} at thread"),
        (["recheck", "last"], f"{ANSWER} earlier_run earlier_sources changed"),
        (["threads"], "name at turns question"),
        (["trace"], "run steps"),
        (["usage"], "runs refused supported models specialists"),
        (["terms"], "term kind collection"),
        (["terms", "--check", "Darrowby"], "text private"),
        (["doctor"], "ok checks"),
        (["specialists"], "name description tools tier outside enabled model"),
    ],
)
def test_json_fields_of_the_other_commands(bakery, arguments, fields):
    bakery("thanks!", "--thread", "t")
    assert set(bakery(*arguments, "--json").lines[0]) == {"schema", *fields.split()}


def test_a_script_written_against_1_0_runs(tmp_path, fake_ollama, fake_web):
    fake_ollama.default = "The kiln is fired every Tuesday [1]."
    fake_web.add_page("Argon", "Argon boils at minus 186 degrees.")
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("script_for_1_0.py"), tmp_path],
        env=os.environ | fake_ollama.env | fake_web.env | {"PYTHONPATH": str(MAIN.parent)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "") and done.stdout.startswith("ran on")


def test_show_and_remove(cli, tmp_path):
    docs = write_files(
        tmp_path / "docs", {"a.md": "# Kiln\n\n## 1. Firing\n\nOn Tuesdays.", "b.md": "Clay is dear."}
    )
    with Researcher(cli.home) as library:
        shown = library.show(docs / "a.md")
        assert shown.text == cli("show", docs / "a.md", "--json").json["text"]
        assert (shown.sections[-1].label, shown.sections[-1].title) == ("1", "Firing")
        library.index(docs)
        assert library.remove(docs / "a.md").paths == (str(docs / "a.md"),)
        assert [found.file for found in library.search("kiln clay")] == ["b.md"]
        assert library.remove(collection="docs").collections == ("docs",) and library.collections() == []
        for wrong in (library.remove, lambda: library.show(docs), lambda: library.remove("docs")):
            with pytest.raises(UsageError):
                wrong()


@pytest.mark.parametrize(
    "wrong", [{"timeout": 0}, {"timeout": "5"}, {"timeout": float("nan")}, {"cancel": True}]
)
def test_a_wrong_timeout_or_cancel_is_refused(cli, wrong):
    with Researcher(cli.home) as library, pytest.raises(UsageError, match=next(iter(wrong))):
        library.search("rent", **wrong)


def test_it_gives_the_command_lines_results_and_events(cli):
    events = []
    with Researcher(cli.home, on_event=events.append, top_k=8) as library:
        assert library.index(EXAMPLES)[0].added == 5
        answer = library.ask("What is the monthly rent?", quotes=True)
        with pytest.raises(UsageError):
            library.ask("rent?", collections="nope")
    assert answer.answer == cli("What is the monthly rent?", "--json").json["answer"]
    assert events[-1] == Finished(answer) and any(isinstance(event, RouteChosen) for event in events)
