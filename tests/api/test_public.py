"""The promises to programs: names, arguments and JSON fields may be added, never renamed or dropped."""

import dataclasses
import inspect

import pytest

import researcher
from researcher import Finished, Researcher, RouteChosen, UsageError
from tests.support.command_line import EXAMPLES

CALLS = {
    "__init__": "home on_event confirm settings",
    "index": "paths collection exclude apart rebuild",
    "collections": "",
    "ask": (
        "question collections within route model quotes web refresh "
        "dry_run as_of supported_only thread deep review"
    ),
    "resume": "run",
    "search": "query k collections within as_of",
    "each": "question collections within model quotes as_of",
    "verify": "claim evidence collections within as_of",
    "close": "",
}
FIELDS = {
    "Answer": (
        "run question resolved_question route route_reason status mode answer "
        "sources claims closest web_queries warnings error usage file"
    ),
    "Evidence": (
        "kind text title collection file path url page section "
        "score retrieved_at notes role standing effective"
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
}
SOURCE = "kind title collection file path url page section text score retrieved_at standing effective notes spans boxes"
ANSWER = (
    "schema run id question resolved_question route route_reason status mode "
    "answer sources claims closest web_queries warnings error usage"
)


def test_names_arguments_and_fields():
    assert set(researcher.__all__) == {*FIELDS, "Researcher", "ResearcherError", "UsageError", "Event"}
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


def test_it_gives_the_command_lines_results_and_events(cli):
    events = []
    with Researcher(cli.home, on_event=events.append, top_k=8) as library:
        assert library.index(EXAMPLES)[0].added == 5
        answer = library.ask("What is the monthly rent?", quotes=True)
        with pytest.raises(UsageError):
            library.ask("rent?", collections="nope")
    assert answer.answer == cli("What is the monthly rent?", "--json").json["answer"]
    assert events[-1] == Finished(answer) and any(isinstance(event, RouteChosen) for event in events)
