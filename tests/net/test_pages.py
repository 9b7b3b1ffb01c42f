import gzip
import socket

import pytest

from researcher.core.workspace import load_settings
from researcher.net.deadline import Deadline
from researcher.net.door import Door
from researcher.net.faults import Fault
from researcher.net.page_fetching import MOST_BYTES, fetch_page
from tests.support.servers import FakeServer, Response


@pytest.fixture
def fetch(tmp_path, fake_web):
    def fetch(url, allowed=(fake_web.host,), seconds=20):
        settings, deadline = load_settings(tmp_path, allow_page_hosts=allowed), Deadline(seconds)
        return deadline.call(lambda: fetch_page(url, settings, Door(settings), deadline))

    return fetch


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
def test_a_page_on_this_machine_is_not_fetched(fetch, fake_web, host):
    url = fake_web.add_page("Kilns", "Hot.").replace("127.0.0.1", host)
    with pytest.raises(Fault, match="not at a public address"):
        fetch(url, allowed=())
    assert fake_web.requests == []


def test_each_redirect_is_checked(fetch, fake_web):
    fake_web.add_page("Kilns", "Hot.")
    fake_web.pages["/near"] = Response("", 302, {"Location": "pages/1"})
    assert b"Hot." in fetch(f"{fake_web.url}/near").data
    with FakeServer() as other:
        fake_web.pages["/far"] = Response("", 302, {"Location": other.url})
        with pytest.raises(Fault, match="not at a public address"):
            fetch(f"{fake_web.url}/far")
    assert other.requests == []


def test_the_connection_goes_to_the_address_that_was_checked(fetch, fake_web, monkeypatch):
    asked, resolve = [], socket.getaddrinfo

    def look_up(host, *rest, **options):
        asked.append(host)
        return resolve("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setenv("no_proxy", "*")
    url = fake_web.add_page("Kilns", "Hot.").replace("127.0.0.1", "pages.test")
    assert b"Hot." in fetch(url, allowed=["pages.test"]).data
    assert asked == ["pages.test", "127.0.0.1"]
    assert fake_web.requests[0].headers["host"].startswith("pages.test:")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Response("", 302, {"Location": "/page"}), "redirects too many times"),
        (Response("", 302, {"Location": "file:///nothing"}), "not a plain http"),
        (Response(b"%PDF", headers={"Content-Type": "application/pdf"}), "not a page of text"),
        (Response(b"not gzip", headers={"Content-Encoding": "gzip"}), "cannot be read"),
        (403, "403 Forbidden"),
        ("drop", "dropped the connection"),
        ("hang", "within 0.3 s"),
        ("drip", "within 0.3 s"),
    ],
)
def test_a_fault_is_named(fetch, fake_web, fault, cause):
    fake_web.faults["/page"] = fault
    with pytest.raises(Fault, match=cause):
        fetch(f"{fake_web.url}/page", seconds=0.3 if fault in ("hang", "drip") else 20)


def test_the_size_limit_holds_after_inflating(fetch, fake_web):
    fake_web.pages["/page"] = Response(
        gzip.compress(b"a" * 10 * MOST_BYTES), headers={"Content-Encoding": "gzip"}
    )
    assert len(fetch(f"{fake_web.url}/page").data) == MOST_BYTES
