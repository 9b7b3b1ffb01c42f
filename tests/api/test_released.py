"""released.json has each command's flags and each public route's arguments. They may be added to, only."""

import json
from pathlib import Path

import pytest

from researcher.cli.app import command_of
from tests.support.serving import events_of

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())
EVENTS = {
    "step_started": "id parent name detail is_specialist",
    "step_ended": "id seconds ok",
    "route_chosen": "route reason",
    "finished": "answer",
    "result": "schema run status answer short confidence sources",
}


@pytest.mark.parametrize("name", RELEASED["flags"])
def test_flags(name):
    command = command_of(None if name == "QUESTION" else name)
    assert set(RELEASED["flags"][name].split()) <= {flag for each in command.params for flag in each.opts}


def test_routes(served_bakery):
    described = served_bakery("GET /api/v1/openapi.json")
    for route, arguments in RELEASED["routes"].items():
        method, path = route.split()
        operation = described["paths"][path][method.lower()]
        if arguments:
            name = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[
                2
            ]
            assert set(arguments.split()) <= set(described["components"]["schemas"][name]["properties"]), (
                route
            )


def test_events(served_bakery):
    with served_bakery.streamed("/api/v1/ask", question="How much is the deposit?") as response:
        events = dict(events_of(response))
    assert all(set(fields.split()) <= set(events[name]) for name, fields in EVENTS.items())
