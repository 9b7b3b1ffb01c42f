import pytest

from researcher.core.errors import WebError
from researcher.core.events import Reporter, Warned
from researcher.core.workspace import load_settings
from researcher.net.door import Door
from researcher.web.provider_chain import providers, search_web
from tests.support.servers import FakeServer, FakeWeb, Response

PATHS = {"tavily": FakeWeb.TAVILY, "searxng": FakeWeb.SEARXNG, "duckduckgo": FakeWeb.DUCKDUCKGO}


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def search(tmp_path, fake_duckduckgo, monkeypatch, warnings, no_backoff):
    for name, value in fake_duckduckgo.env.items():
        monkeypatch.setenv(name, value)
    report = Reporter(lambda event: isinstance(event, Warned) and warnings.append(event.message))

    def search(*names, queries=("kiln",), **flags):
        settings = load_settings(tmp_path, web_providers=names, **flags)
        return search_web(queries, settings, Door(settings), report)

    return search


@pytest.mark.parametrize(
    ("flags", "order"),
    [
        ({}, ["duckduckgo"]),
        ({"tavily_api_key": "k"}, ["tavily", "duckduckgo"]),
        ({"tavily_api_key": "k", "searxng_url": "http://box"}, ["tavily", "searxng"]),
        ({"searxng_url": "http://box", "web_providers": ["duckduckgo", "tavily"]}, ["duckduckgo"]),
    ],
)
def test_the_order_of_providers(monkeypatch, flags, order):
    monkeypatch.delenv("WEB_PROVIDERS")
    assert [provider.name for provider in providers(load_settings(**flags))] == order


@pytest.mark.parametrize("name", PATHS)
def test_no_hits_is_not_a_failure(search, fake_web, warnings, name):
    assert search(name) == {"kiln": []} and "no hits" in warnings[0]
    url = fake_web.add_page("Kilns & ovens", "Hot.")
    assert [(hit.url, hit.title, hit.content) for hit in search(name)["kiln"]] == [
        (url, "Kilns & ovens", "Hot.")
    ]


@pytest.mark.parametrize("name", PATHS)
@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        ("hang", "within 0.3 s", None),
        ("drip", "within 0.3 s", None),
        ("drop", "dropped the connection", 3),
        ("rubbish", "cannot be read", 1),
        (429, "blocked or rate-limited", 3),
        (Response("", 429, {"Retry-After": "3600"}), "blocked or rate-limited", None),
        (403, "blocked", 1),
        (503, "503 Service Unavailable", 3),
    ],
)
def test_a_fault_is_named(search, fake_web, name, fault, cause, attempts):
    fake_web.faults[PATHS[name]] = fault
    with pytest.raises(WebError, match=cause):
        search(name, search_timeout=0.3 if fault in ("hang", "drip") else 30)
    assert attempts in (None, len(fake_web.queries))


@pytest.mark.parametrize("key", ["tvly-wrong", "tvly-wrong\nline"])
def test_a_bad_key_is_told_once_and_never_shown(search, fake_web, warnings, key):
    fake_web.add_page("Kilns", "Hot.")
    assert all(search("tavily", "searxng", queries=["kiln", "glaze"], tavily_api_key=key).values())
    assert len(warnings) == 1 and "TAVILY_API_KEY" in warnings[0] and "tvly-wrong" not in warnings[0]


def test_searxng_gets_no_commands_and_tells_failure_from_no_hits(search, fake_web):
    fake_web.faults[FakeWeb.SEARXNG] = Response({"results": [], "unresponsive_engines": [["one", "CAPTCHA"]]})
    with pytest.raises(WebError, match="one: CAPTCHA"):
        search("searxng", queries=["!!g kiln :fr"])
    assert fake_web.queries == ["g kiln fr"]


@pytest.mark.parametrize("name", ["tavily", "searxng"])
def test_a_query_follows_no_redirect_and_no_proxy_on_loopback(search, fake_web, monkeypatch, name):
    with FakeServer() as other, pytest.raises(WebError, match="307"):
        for variable in ("HTTP_PROXY", "http_proxy", "TAVILY_HTTP_PROXY"):
            monkeypatch.setenv(variable, other.url)
        for variable in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(variable, raising=False)
        fake_web.faults[PATHS[name]] = Response("", 307, {"Location": other.url})
        search(name)
    assert other.requests == []


def test_searxngs_limiter_lets_us_in_and_is_named_when_it_does_not(search, fake_web):
    fake_web.limiter, url = True, fake_web.add_page("Kilns", "Hot.")
    assert [hit.url for hit in search("searxng")["kiln"]] == [url]
    fake_web.faults[FakeWeb.SEARXNG] = 429
    with pytest.raises(WebError, match=r"limiter.*pass_ip"):
        search("searxng")


@pytest.mark.parametrize("name", ["tavily", "searxng"])
def test_a_hit_with_no_address_costs_no_other(search, fake_web, name):
    fake_web.hits += [{"url": None, "title": "An answer box"}, {"title": "Another"}]
    url = fake_web.add_page("Kilns", "Hot.")
    assert [hit.url for hit in search(name)["kiln"]] == [url]


@pytest.mark.parametrize("status", [200, 202])
def test_duckduckgos_captcha_is_not_taken_for_no_hits(search, fake_web, status):
    page = '<html><body><div class="modal__body"><form id="challenge-form"></form></div></body></html>'
    fake_web.faults[FakeWeb.DUCKDUCKGO] = Response(page, status)
    with pytest.raises(WebError, match=r"CAPTCHA.*TAVILY_API_KEY"):
        search("duckduckgo")
    assert len(fake_web.queries) == 1


def test_a_hit_about_captchas_is_a_hit(search, fake_web):
    fake_web.add_page("Forms", 'What does id="challenge-form" mean?')
    assert search("duckduckgo")["kiln"]
