"""Plain HTTP to a server that the user chose: a model server or a search provider."""

import ssl
from collections.abc import Callable, Generator, Mapping
from functools import cache
from typing import Any, TypeVar

import httpx
import msgspec

from researcher.net.addresses import is_loopback
from researcher.net.deadline import Deadline
from researcher.net.faults import Fault, status_fault
from researcher.net.retries import with_retries

T = TypeVar("T")
_MOST_BYTES = 64_000_000


def client_options(url: str, deadline: Deadline) -> dict[str, Any]:
    """For any httpx client. A redirect or a proxy would take a request somewhere that the door never saw."""
    return {
        "timeout": deadline.left,
        "follow_redirects": False,
        "trust_env": not is_loopback(url),
        "verify": certificates(),
        "limits": httpx.Limits(max_keepalive_connections=0),
        "event_hooks": {"request": [watched_by(deadline)]},
    }


def watched_by(deadline: Deadline) -> Callable[[httpx.Request], None]:
    """A hook that hands the request's socket to the deadline."""

    def trace(event: str, info: Mapping[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            deadline.watch(info["return_value"].get_extra_info("socket"))

    return lambda request: request.extensions.update(trace=trace)


@cache
def certificates() -> ssl.SSLContext:
    """Loaded once, since it takes longer than a loopback call."""
    return httpx.create_ssl_context()


def request_json(method: str, url: str, shape: type[T], deadline: Deadline, **request: Any) -> T:
    """The reply as a `shape`, or a `Fault`."""

    def attempt() -> T:
        with (
            httpx.Client(**client_options(url, deadline)) as client,
            client.stream(method, url, **request) as response,
        ):
            check_status(response, deadline)
            return msgspec.json.decode(_body(response, deadline), type=shape)

    return with_retries(lambda: deadline.call(attempt), deadline)


def post_for_lines(url: str, body: object, headers: Mapping[str, str], deadline: Deadline) -> Generator[str]:
    with (
        httpx.Client(**client_options(url, deadline)) as client,
        client.stream("POST", url, json=body, headers=headers) as response,
    ):
        check_status(response, deadline)
        yield from response.iter_lines()


def check_status(response: httpx.Response, deadline: Deadline) -> None:
    if response.status_code != 200:
        raise status_fault(response.status_code, error_text(_body(response, deadline)), response.headers)


def error_text(body: bytes) -> str:
    """The message in a JSON error, however it is nested. An HTML error page says no more than its status."""
    try:
        said = msgspec.json.decode(body)
    except ValueError:
        return ""
    while isinstance(said, dict):
        said = said.get("error") or said.get("detail") or said.get("message")
    return said if isinstance(said, str) and len(said) < 600 else ""


def _body(response: httpx.Response, deadline: Deadline) -> bytes:
    body = bytearray()
    for piece in response.iter_bytes():
        deadline.check()
        body += piece
        if len(body) > _MOST_BYTES:
            raise Fault("unreadable", "sent a reply that is far too large")
    return bytes(body)
