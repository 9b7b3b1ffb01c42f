"""The HTTP API, as a script uses it."""

import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from researcher.server.app import PAGE
from tests.support.command_line import MAIN
from tests.support.serving import TOKEN, Served, events_of
from tests.support.slow_model import PATIENCE

RENT = "What is the monthly rent?"
FEE = "What is the fee for a fishing licence in Norway?"
LAW = "Which law governs it?"


def steady(reply):
    return {name: value for name, value in reply.items() if name not in ("run", "usage")}


@pytest.mark.parametrize(
    ("route", "given", "command"),
    [
        ("ask", {"question": RENT, "quotes": True}, [RENT, "--quotes"]),
        ("ask", {"question": RENT, "as_of": "2024-01-01"}, [RENT, "--as-of", "2024-01-01"]),
        (
            "search",
            {"query": "notice", "k": 2, "within": "lease*"},
            ["search", "notice", "-k2", "--in=lease*"],
        ),
        ("verify", {"claim": "The deposit is £7,200."}, ["verify", "The deposit is £7,200."]),
        ("each", {"question": LAW}, ["each", LAW]),
    ],
)
def test_it_gives_the_command_lines_json_as_it_is_described(served_bakery, route, given, command):
    got = served_bakery(f"POST /api/v1/{route}", **given)
    got = got if route == "each" else [got]
    assert list(map(steady, got)) == list(map(steady, served_bakery.cli(*command, "--json").lines))
    described = served_bakery("GET /api/v1/openapi.json")
    schema = described["paths"][f"/api/v1/{route}"]["post"]["responses"]["200"]["content"]["application/json"]
    name = schema["schema"].get("items", schema["schema"])["$ref"].rpartition("/")[2]
    shapes = described["components"]["schemas"]
    assert set(shapes[name]["required"]) <= set(got[0]) <= set(shapes[name]["properties"])
    sources = [source for each in got for source in each.get("sources") or each.get("results", ())]
    assert set(sources[0]) | {"n"} == set(shapes["SourceJson"]["properties"])


def test_the_collections_are_those_of_list(served_bakery):
    assert served_bakery("GET /api/v1/collections") == served_bakery.cli("list", "--json").lines


def test_events_come_first_and_then_the_result(served_bakery):
    with served_bakery.streamed("/api/v1/ask", question=RENT) as response:
        events = list(events_of(response))
    names = [name for name, _ in events]
    assert names.index("step_started") < names.index("route_chosen") < names.index("finished")
    assert events[-1][0] == "result" and events[-1][1]["short"] == "£2,650"
    with served_bakery.streamed("/api/v1/each", question=LAW) as response:
        assert [name for name, _ in events_of(response)].count("result") == 5


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "`question`"),
        (b"question=rent", "not JSON"),
        (b'{"question": "\xff"}', "UTF-8"),
        (b'{"question": 7}', "`question`"),
        (b'{"question": "Rent?", "colections": "a"}', "colections"),
        (b'{"question": "Rent?", "as_of": "May"}', "YYYY-MM-DD"),
        (b'{"question": "Rent?", "collections": "nowhere"}', "nowhere"),
        (b'{"question": "Rent?", "confirm": true}', "text/event-stream"),
        (b'{"question": "?"}', "no words"),
        pytest.param(b"[" * 100_000, "request is", id="nested"),
    ],
)
def test_a_wrong_request_names_its_cause(served_bakery, body, cause):
    response = served_bakery.http.post("/api/v1/ask", content=body)
    assert response.status_code == 400 and cause in response.json()["error"]


def test_eight_clients_each_get_their_own_answer(served_bakery):
    asked = [(RENT, "£2,650"), ("How much is the deposit?", "£7,200")] * 4
    with ThreadPoolExecutor(8) as pool:
        got = pool.map(lambda each: served_bakery("POST /api/v1/ask", question=each[0]), asked)
        assert [(each["question"], each["short"]) for each in got] == asked


@pytest.mark.parametrize("accept", ["text/event-stream", "application/json"])
def test_a_client_that_goes_away_cancels_its_work(bakery, slow_ollama, accept):
    slow_ollama.slow_word = "monthly"
    with Served(bakery, slow_ollama.env) as served:
        with sent_and_left(served, accept, b'{"question": "What is the monthly rent?", "model": "llama3.2"}'):
            assert slow_ollama.held.acquire(timeout=PATIENCE)
        assert slow_ollama.hung_up.acquire(timeout=PATIENCE)
        assert served("POST /api/v1/ask", question=RENT, quotes=True)["short"] == "£2,650"
    assert len(bakery("history", "--json").lines) == 1


def sent_and_left(served, accept, body):
    host = served.url.removeprefix("http://")
    connection = socket.create_connection(("127.0.0.1", int(host.partition(":")[2])))
    head = f"POST /api/v1/ask HTTP/1.1\r\nHost: {host}\r\nAccept: {accept}\r\nContent-Length: {len(body)}"
    connection.sendall(f"{head}\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode() + body)
    return connection


def test_a_query_leaves_only_as_the_client_consents(bakery, fake_web):
    fake_web.add_page("Fishing", "The fee for a fishing licence in Norway is 340 kroner a year.")
    asked = {"question": FEE, "route": "web", "web": "ask", "refresh": True}

    def replying(query):
        with served.streamed("/api/v1/ask", **asked, confirm=True) as response:
            for name, data in events_of(response):
                if name == "consent":
                    assert "fishing licence" in data["query"] and not fake_web.queries
                    served(f"POST /api/v1/consents/{data['id']}", query=query)
        return data

    with Served(bakery, fake_web.env) as served:
        assert served("POST /api/v1/ask", **asked)["web_queries"] == replying(None)["web_queries"] == []
        assert "340 kroner" in replying("Norway angling fee")["answer"]
    assert fake_web.queries == ["Norway angling fee"]


def test_the_wheel_has_the_whole_page(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=MAIN.parent, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        files = {file.relative_to(MAIN.parent).as_posix() for file in PAGE.rglob("*.*")}
        assert len(files) > 30 and files <= set(wheel.namelist())
