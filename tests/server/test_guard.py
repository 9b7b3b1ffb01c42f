import re
import socket

import httpx
import pytest

from researcher.server.app import PAGE, VIEWS
from tests.support.serving import TOKEN, Served


@pytest.fixture
def served(served_bakery):
    return served_bakery


@pytest.fixture
def browser(served):
    with httpx.Client(base_url=served.url, trust_env=False) as client:
        client.get(served.link())
        yield client


def every_route(served):
    described = served("GET /api/v1/openapi.json")["paths"]
    routes = [
        (x.upper(), re.sub(r"{\w+}", "1", path)) for path, methods in described.items() for x in methods
    ]
    files = [f"/static/{file.relative_to(PAGE).as_posix()}" for file in PAGE.rglob("*.*")]
    return routes + [("GET", path) for path in ("/", "/nowhere", *files, *(f"/{view}" for view in VIEWS))]


@pytest.mark.parametrize(
    "headers",
    [{}, {"Authorization": "Bearer"}, {"Authorization": f"Bearer {TOKEN}x"}, {"Cookie": "researcher=1"}],
)
def test_every_route_is_refused_without_the_token(served, headers):
    routes = every_route(served)
    assert len(routes) > 100 and ("DELETE", "/page/notes/1") in routes
    for method, path in routes:
        response = served.stranger.request(method, path, headers=headers | {"Origin": served.url})
        assert response.status_code == 401 and "research serve" in response.json()["error"], (method, path)


def test_a_link_works_once_and_becomes_a_cookie_that_scripts_cannot_read(served):
    link = served.link()
    with httpx.Client(trust_env=False) as first:
        cookie = first.get(link).headers["set-cookie"].lower()
        assert "httponly" in cookie and "samesite=strict" in cookie and link[-20:].lower() not in cookie
        assert first.get(f"{served.url}/page/library").status_code == 200
    assert served.stranger.get(link).status_code == 401
    assert served.stranger.get(f"/?token={TOKEN}").status_code == 401


def test_the_host_must_be_exact(served):
    port = served.url.rpartition(":")[2]
    for host in ("pages.example", f"pages.example:{port}", "127.0.0.1", f"127.0.0.1.pages.example:{port}"):
        assert served.http.get("/api/v1/collections", headers={"Host": host}).status_code == 403
    assert served.http.get("/api/v1/collections", headers={"Host": f"localhost:{port}"}).status_code == 200


def test_a_change_must_come_from_the_same_origin(served, browser):
    changes = [(method, path) for method, path in every_route(served) if method != "GET"]
    for headers in (
        {},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert {browser.request(*each, headers=headers).status_code for each in changes} == {403}
    own = browser.post("/page/terms/check", json={"text": "Harrowgill"}, headers={"Origin": served.url})
    assert own.json()["private"] and "access-control-allow-origin" not in own.headers


def test_every_reply_has_the_content_policy(served, browser):
    for response in (browser.get("/"), browser.get("/nowhere"), served.stranger.get("/")):
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "http" not in policy and "data:" not in policy
        assert response.headers["cache-control"] == "no-store"


def test_no_file_is_served_by_its_path(served):
    for path in (
        "/static/..%2fguard.py",
        "/static/%2e%2e/app.py",
        "/page/collections/documents/documents/99",
    ):
        assert served.http.get(path).status_code == 404
    (secret := served.cli.home.parent / "secret.md").write_text("# Not indexed")
    source = {"text": "Not indexed", "path": str(secret), "collection": "documents"}
    assert served.http.post("/page/places", json={"source": source}).status_code == 404
    for given in ({"playbook": str(secret)}, {"questions": str(secret)}, {"question": "Who?", "out": "x.md"}):
        assert served.http.post("/api/v1/each", json=given).status_code == 400


def test_what_is_too_large_is_refused_before_it_is_read(served):
    assert served.http.post("/api/v1/ask", content=iter([b" " * (1 << 20)] * 5)).status_code == 413
    host = served.url.removeprefix("http://")
    with socket.create_connection(("127.0.0.1", int(host.partition(":")[2]))) as connection:
        head = (
            f"PUT /page/collections/a/uploads?file=a.txt HTTP/1.1\r\nHost: {host}\r\nContent-Length: {10**10}"
        )
        connection.sendall(f"{head}\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_with_no_token_set_no_script_gets_in(cli):
    with Served(cli, {"RESEARCHER_TOKEN": ""}) as served:
        for given in ("Bearer", "Bearer None", f"Bearer {TOKEN}"):
            assert (
                served.stranger.get("/api/v1/collections", headers={"Authorization": given}).status_code
                == 401
            )


def test_a_port_that_is_taken_is_named(served, cli):
    refused = cli("serve", "--no-browser", "--port", served.url.rpartition(":")[2])
    assert refused.code == 2 and "--port 0" in refused.err
