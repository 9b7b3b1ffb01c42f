"""Web questions, from the command line."""

import pytest

QUESTION = "What is the fee for a fishing licence in Norway?"
FACT = "The fee for a fishing licence in Norway is 340 kroner a year."


@pytest.fixture
def ask(cli, fake_web, no_backoff):
    cli.env |= fake_web.env
    fake_web.add_page(
        "Fishing rules", f"The sea is free to fish for everyone who visits.\n{FACT}", "Anglers…"
    )
    return lambda *flags, env=None: cli(QUESTION, "--route", "web", "--json", *flags, env=env)


def test_an_answer_cites_its_page_and_what_left_is_logged(ask, cli, fake_web):
    answer = ask().json
    source = answer["sources"][0]
    assert "340 kroner" in answer["answer"] and answer["web_queries"] == fake_web.queries
    assert (source["kind"], source["url"], source["file"]) == ("web", fake_web.hits[0]["url"], None)
    assert source["retrieved_at"] and FACT in next((cli.home / "web_cache").glob("2*.md")).read_text()
    assert [line["purpose"] for line in cli("sent", "--json").lines] == ["search", "page"]
    assert cli("search", "fishing licence").code != 0, "a cached page passed for the user's document"


def test_a_repeat_is_answered_from_the_cache_until_a_refresh(ask, fake_web):
    ask()
    for flags in ((), ("--offline",)):
        answer = ask(*flags).json
        assert "340 kroner" in answer["answer"] and answer["web_queries"] == []
    assert len(fake_web.requests) == 2
    assert ask("--refresh").json["web_queries"] and len(fake_web.queries) == 2


def test_the_next_provider_stands_in_and_the_key_is_kept_nowhere(ask, cli):
    result = ask(env={"TAVILY_API_KEY": "tvly-mistyped"})
    assert result.code == 0 and "rejected the key" in " ".join(result.json["warnings"])
    stored = [path.read_bytes() for path in cli.home.rglob("*") if path.is_file()]
    assert not any(b"tvly-mistyped" in data for data in [*stored, result.out.encode(), result.err.encode()])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("hang", "did not answer"), ("drop", "dropped"), ("rubbish", "cannot be read"), (429, "rate-limited")],
)
def test_when_every_provider_fails_the_run_ends_and_names_each(ask, fake_duckduckgo, fault, cause):
    web = fake_duckduckgo
    web.faults = dict.fromkeys((web.TAVILY, web.SEARXNG, web.DUCKDUCKGO), fault)
    seconds = "0.2" if fault == "hang" else "30"
    result = ask(env={"WEB_PROVIDERS": "tavily,searxng,duckduckgo", "RESEARCHER_SEARCH_TIMEOUT": seconds})
    error = result.json["error"]
    assert result.code == 3 and error.count(cause) == 3
    assert all(name in error for name in ("Tavily", "SearXNG", "DuckDuckGo"))


def test_no_hits_is_not_found(ask, fake_web):
    fake_web.hits.clear()
    result = ask()
    assert (result.code, result.json["status"]) == (1, "not_found") and "no hits" in result.out


def test_the_cache_follows_a_change_of_embedder(ask, fake_ollama):
    ask()
    answer = ask("--quotes", env=fake_ollama.env | {"RAG_EMBED_MODEL": "nomic-embed-text"}).json
    assert "340 kroner" in answer["answer"] and fake_ollama.bodies("/api/embed")
