"""Each way out, through a proxy and to a server whose certificate a company's own root has signed."""

import json
import os
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import trustme

from researcher.core.errors import ResearcherError
from researcher.core.events import Reporter
from researcher.core.workspace import load_settings
from researcher.models.chat_models import ChatModels
from researcher.net.door import Door
from researcher.web.page_texts import read_pages
from researcher.web.provider_chain import search_web
from researcher.web.providers.hit import Hit
from tests.support.proxies import Proxy
from tests.support.servers import FakeOllama, FakeServer, FakeWeb, Response

NAME = "inside.test"  # only the proxy knows it
ROOT_FILES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
WAYS = ["ollama", "openai", "tavily", "searxng", "duckduckgo", "page"]


class Hub(FakeServer):
    def __init__(self):
        super().__init__()
        self._server.RequestHandlerClass = type("Handler", (self._server.RequestHandlerClass,), _HEAD)

    def respond(self, request):
        return Response(b"{}", headers={"ETag": '"1"', "X-Repo-Commit": "0" * 40})


_HEAD = {"do_HEAD": lambda handler: handler.do_GET()}


@pytest.fixture
def company(tmp_path, monkeypatch, no_backoff):
    root, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    root.issue_cert(NAME).configure_cert(context)
    root.cert_pem.write_to_path(tmp_path / "root.pem")
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name in ROOT_FILES]:
        monkeypatch.delenv(name)
    resolve = socket.getaddrinfo

    def look_up(host, *rest, **options):
        if host == NAME:
            raise socket.gaierror(socket.EAI_NONAME, "not known")
        return resolve(host, *rest, **options)

    with ExitStack() as stack:
        servers = [stack.enter_context(kind().use_tls(context)) for kind in (FakeOllama, FakeWeb, Hub)]
        proxy = stack.enter_context(Proxy(*servers))
        (closed := stack.enter_context(socket.socket())).bind(("127.0.0.1", 0))
        monkeypatch.setattr(socket, "getaddrinfo", look_up)
        monkeypatch.setenv("ALL_PROXY", f"socks5h://{proxy.host}")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
        servers[0].default = "Hot."
        page = servers[1].add_page("Kilns", "Hot.").removeprefix(servers[1].url)
        models, web, hub = (f"https://{NAME}:{port}" for port in proxy.ports)
        dead = f"127.0.0.1:{closed.getsockname()[1]}"
        yield SimpleNamespace(proxy=proxy, models=models, web=web, page=web + page, hub=hub, dead=dead)


@pytest.fixture
def reach(company, tmp_path, monkeypatch):
    """What the server said, or why it could not be had."""
    from ddgs.engines.duckduckgo import Duckduckgo

    monkeypatch.setattr(Duckduckgo, "search_url", company.web + FakeWeb.DUCKDUCKGO)

    def reach(way, allow_page_hosts=(NAME,)):
        settings = load_settings(
            tmp_path,
            ollama_host=company.models,
            openai_url=company.models if way == "openai" else None,
            allow_remote_model=True,
            web_providers=[way] if way in WAYS[2:5] else None,
            tavily_api_key=FakeWeb.KEY,
            tavily_api_url=f"{company.web}/tavily",
            searxng_url=f"{company.web}/searxng",
            allow_page_hosts=allow_page_hosts,
            model_timeout=60,
        )
        door = Door(settings)
        try:
            if way == "page":
                page = read_pages([Hit(company.page, "Kilns", "H")], settings, door, Reporter())[company.page]
                return page.note or page.text.split()[-1]
            if way in WAYS[:2]:
                return ChatModels(settings, door).get(name="llama3.2").complete("", "?", Reporter()).text
            return search_web(["kiln"], settings, door, Reporter())["kiln"][0].content
        except ResearcherError as error:
            return str(error)

    return reach


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("scheme", "roots"),
    [("socks5", "SSL_CERT_FILE"), ("socks", "REQUESTS_CA_BUNDLE"), ("http", "SSL_CERT_FILE")],
)
def test_a_proxy_and_a_companys_root_work(company, reach, monkeypatch, tmp_path, way, scheme, roots):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{company.proxy.host}")
    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.setenv(roots, str(tmp_path / "root.pem"))
    assert reach(way) == "Hot." and set(company.proxy.asked) == {NAME}


@pytest.mark.parametrize("way", WAYS)
def test_what_is_in_the_way_is_named(company, reach, monkeypatch, tmp_path, way):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    assert "SSL_CERT_FILE names no" in reach(way)
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate that cannot be verified" in (said := reach(way)) and "SSL_CERT_FILE" in said
    monkeypatch.setenv("ALL_PROXY", f"socks5://me:secret@{company.dead}")
    assert f"the proxy at {company.dead}" in (said := reach(way)) and "secret" not in said
    monkeypatch.setenv("ALL_PROXY", f"socks4://{company.proxy.host}")
    assert "socks4" in (said := reach(way)) and "socks5://" in said


def test_a_page_whose_address_cannot_be_checked_is_not_left_to_the_proxy(company, reach):
    assert "only the proxy" in reach("page", allow_page_hosts=()) and company.proxy.asked == []


def test_a_model_on_this_machine_needs_neither(company, fake_ollama, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    settings = load_settings(tmp_path, ollama_host=fake_ollama.host)
    assert ChatModels(settings, Door(settings)).get().complete("", "?", Reporter()).finished
    assert company.proxy.asked == []


def test_a_download_works_or_says_what_is_in_the_way(company, tmp_path):
    """In a process of its own, since the hub's client reads its address once."""
    script = """if True:
        import json, os, pathlib, sys, time
        from huggingface_hub import close_session
        from researcher.core.errors import ModelError
        from researcher.models.catalogue import EMBEDDER
        from researcher.models.fetching import download
        time.sleep = lambda seconds: None
        start = dict(os.environ)
        for n, changes in enumerate(json.loads(sys.argv[1])):
            close_session()
            os.environ.clear()
            os.environ.update({name: value for name, value in (start | changes).items() if value})
            try:
                print(download(EMBEDDER, "config.json", pathlib.Path(str(n))).read_text())
            except ModelError as error:
                print(error)
    """
    cases = [
        ({}, "{}"),
        ({"ALL_PROXY": f"http://{company.proxy.host}"}, "{}"),
        ({"ALL_PROXY": f"socks://{company.proxy.host}"}, "through a socks:// proxy"),
        ({"SSL_CERT_FILE": ""}, "certificate that cannot be verified"),
        ({"ALL_PROXY": f"socks5://{company.dead}"}, f"the proxy at {company.dead}"),
        ({"ALL_PROXY": f"socks4://{company.proxy.host}"}, "socks5://"),
    ]
    env = os.environ | {"HF_ENDPOINT": company.hub, "HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "0"}
    command = [sys.executable, "-c", script, json.dumps([changes for changes, _ in cases])]
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == ""
    for line, (_, expected) in zip(done.stdout.splitlines(), cases, strict=True):
        assert expected in line
