"""Replies that never end, and replies that hold half of a character."""

import json
import random
import sys
from pathlib import Path

import pytest

from tests.support.command_line import write_files
from tests.support.servers import Endless, FakeWeb, Reply, Response

OLLAMA, OPENAI = "/api/chat", "/v1/chat/completions"
PROVIDERS = {"tavily": FakeWeb.TAVILY, "searxng": FakeWeb.SEARXNG, "duckduckgo": FakeWeb.DUCKDUCKGO}
RENT = ("What is the monthly rent?", "--route", "rag", "--json")
KILN = ("How hot is a kiln?", "--route", "web", "--quotes", "--json")
FLOODS = [Endless(), Endless(gzip=True)]


def chat_line(path, text):
    if path == OLLAMA:
        return f"{json.dumps({'message': {'role': 'assistant', 'content': text}, 'done': False})}\n".encode()
    return f"data: {json.dumps({'choices': [{'delta': {'content': text}}]})}\n\n".encode()


def chat_env(server, path):
    return server.env | ({"RESEARCHER_OPENAI_URL": server.url} if path == OPENAI else {})


@pytest.mark.parametrize("path", [OLLAMA, OPENAI])
@pytest.mark.parametrize("flood", [*FLOODS, " and", ""])
def test_an_endless_chat_is_named_and_the_answer_quoted(bakery, fake_ollama, path, flood):
    fake_ollama.faults[path] = Endless(again=chat_line(path, flood)) if isinstance(flood, str) else flood
    answer = bakery(*RENT, env=chat_env(fake_ollama, path)).json
    assert answer["mode"] == "quoted" and "far too long" in " ".join(answer["warnings"])
    assert not fake_ollama.overran


@pytest.mark.parametrize("path", ["/api/tags", "/api/show", "/api/embed"])
def test_endless_embeddings_are_named(cli, fake_ollama, tmp_path, path):
    fake_ollama.faults[path] = Endless(b'{"embeddings": [[', b"0.1,")
    folder = write_files(tmp_path / "studio", {"kiln.md": "The kiln is fired every Tuesday."})
    done = cli("index", folder, env=fake_ollama.env | {"RAG_EMBED_MODEL": "nomic-embed-text"})
    assert done.code == 3 and "far too long" in done.err and not fake_ollama.overran


@pytest.mark.parametrize("name", PROVIDERS)
@pytest.mark.parametrize("flood", [*FLOODS, Endless(status=400)])
def test_an_endless_search_is_named(cli, fake_duckduckgo, name, flood):
    fake_duckduckgo.faults[PROVIDERS[name]] = flood
    done = cli(*KILN, env=fake_duckduckgo.env | {"WEB_PROVIDERS": name})
    assert ("far too long" if flood.status == 200 else "400 Bad Request") in done.out + done.err
    assert not fake_duckduckgo.overran


@pytest.mark.parametrize("gzip", [False, True])
def test_an_endless_page_is_read_in_part_and_its_source_says_so(cli, fake_web, gzip):
    fake_web.add_page("Kilns", "A kiln is hot.")
    start = b"<html><article><p>A kiln is as hot as 1,200 degrees when it is fired.</p></article><!--"
    fake_web.faults["/pages/1"] = Endless(start, gzip=gzip)
    answer = cli(*KILN, env=fake_web.env).json
    assert "1,200" in answer["answer"] and "first 2 MB" in json.dumps(answer["sources"])
    assert not fake_web.overran


@pytest.mark.parametrize("path", [OLLAMA, OPENAI])
def test_half_a_character_from_a_model_is_replaced_and_told(bakery, fake_ollama, path):
    fake_ollama.default = Reply("The monthly rent \ud83d is £2,650 [1].")
    answer = bakery(*RENT, env=chat_env(fake_ollama, path)).json
    assert "rent \ufffd is £2,650" in answer["answer"] and "not valid Unicode" in answer["warnings"][0]
    fake_ollama.faults[path] = Response({"error": "no \ud83d room"}, 400)
    assert "no \ufffd room" in " ".join(bakery(*RENT, env=chat_env(fake_ollama, path)).json["warnings"])
    fake_ollama.faults[path] = Response(b"data: " * (path == OPENAI) + rb'{"error": "no \ud83d room"}')
    assert "no \ufffd room" in " ".join(bakery(*RENT, env=chat_env(fake_ollama, path)).json["warnings"])


@pytest.mark.parametrize("name", ["tavily", "searxng"])
def test_half_a_character_in_a_hit_costs_no_hit(cli, fake_web, name):
    fake_web.add_page("Kilns", "Hot.", "A kiln \udc00")
    fake_web.hits[0]["title"] = "Kilns \ud83d"
    fake_web.pages["/pages/1"] = Response(
        b"A kiln is as hot as 1,200 degrees +2D0-.", headers={"Content-Type": "text/plain; charset=utf-7"}
    )
    answer = cli(*KILN, env=fake_web.env | {"WEB_PROVIDERS": name}).json
    assert "1,200 degrees \ufffd" in answer["answer"] and answer["sources"][0]["title"] == "Kilns \ufffd"
    assert "not valid Unicode" in answer["warnings"][0]


def test_mended_json_means_what_it_did_but_for_the_halves():
    from researcher.net.surrogates import mended, mended_json

    chance = random.Random(1)
    for _ in range(500):
        sent = json.dumps("".join(chance.choices(["\ud83d", "\ude00", "😀", "\\", "ud83d", "é"], k=6)))
        assert json.loads(mended_json(sent)) == mended(json.loads(sent))


@pytest.mark.parametrize("fault", ["one line", "notices", "rubbish", "half a character"])
def test_a_bad_reply_from_an_mcp_server_is_named(cli, fault):
    pytest.importorskip("mcp", reason="needs the mcp extra")
    settings = f"""
        [mcp_servers.tides]
        command = {json.dumps([sys.executable, str(Path(__file__).with_name("mcp_bad.py")), fault])}
        tools = ["high_tide"]
        description = "The time of high tide in a harbour"
        local = true
    """
    write_files(cli.home, {"researcher.toml": settings})
    done = cli("When is high tide in the harbour?", "--json")
    if fault == "half a character":
        assert "High tide \ufffd is at 06:42" in done.json["answer"] and "not valid Unicode" in done.err
    else:
        assert "the MCP server tides sent a reply that is far too long" in done.err
