"""Plain HTTP to a server that the user chose: a model server or a search provider."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec

from researcher.core.call import current_call
from researcher.net.addresses import shown
from researcher.net.bodies import MOST_BYTES, inflated, limited
from researcher.net.certificates import certificates
from researcher.net.deadline import Deadline
from researcher.net.faults import Fault, as_faults, status_fault
from researcher.net.proxies import proxy_for
from researcher.net.retries import with_retries
from researcher.net.surrogates import mended_json, mending_told

T = TypeVar("T")


@contextmanager
def client_options(
    url: str, deadline: Deadline, most_bytes: int = MOST_BYTES, proxy: str | None = None
) -> Iterator[dict[str, Any]]:
    """For any httpx client, to be used within the block. Each failure is then a `Fault`, as is any status
    but 200: a redirect would take a request somewhere that the door never saw.
    """

    def trace(event: str, info: Mapping[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            deadline.watch(info["return_value"].get_extra_info("socket"))

    def before(request: httpx.Request) -> None:
        request.extensions.update(trace=trace)
        request.headers["Accept-Encoding"] = "gzip"

    def after(response: httpx.Response) -> None:
        response.stream = _Limited(response, most_bytes)
        if response.status_code != 200:
            said = ""
            with suppress(Fault):  # the status says enough
                said = error_text(response.read())
            raise status_fault(response.status_code, said, response.headers)

    proxy = proxy_for(url, proxy)
    with as_faults(proxy):
        yield {
            "timeout": deadline.left,
            "follow_redirects": False,
            "trust_env": False,
            "proxy": proxy,
            "verify": certificates(url),
            "limits": httpx.Limits(max_keepalive_connections=0),
            "event_hooks": {"request": [before], "response": [after]},
        }


def request_json(
    method: str, url: str, shape: type[T], deadline: Deadline, proxy: str | None = None, **request: Any
) -> T:
    """The reply as a `shape`, or a `Fault`."""

    def attempt() -> T:
        with client_options(url, deadline, proxy=proxy) as options, httpx.Client(**options) as client:
            sent = client.request(method, url, **request).content.decode(errors="replace")
        if (text := mended_json(sent)) != sent:
            current_call().report.warn(mending_told(f"the server at {urlsplit(shown(url)).netloc}"))
        return msgspec.json.decode(text, type=shape)

    return with_retries(lambda: deadline.call(attempt), deadline)


def post_for_lines(
    url: str, body: object, headers: Mapping[str, str], deadline: Deadline, most_bytes: int = MOST_BYTES
) -> Generator[str]:
    with (
        client_options(url, deadline, most_bytes) as options,
        httpx.Client(**options) as client,
        client.stream("POST", url, json=body, headers=headers) as response,
    ):
        yield from response.iter_lines()


def error_text(body: bytes) -> str:
    """The message in a JSON error, however it is nested. An HTML error page says no more than its status."""
    try:
        said = msgspec.json.decode(mended_json(body.decode(errors="replace")))
    except ValueError:
        return ""
    while isinstance(said, dict):
        said = said.get("error") or said.get("detail") or said.get("message")
    return said if isinstance(said, str) and len(said) < 600 else ""


class _Limited(httpx.SyncByteStream):
    """Stands in for a reply's own stream, so the limit holds for whichever library reads it."""

    def __init__(self, response: httpx.Response, most_bytes: int) -> None:
        assert isinstance(response.stream, httpx.SyncByteStream)
        self._stream, self._most_bytes = response.stream, most_bytes
        self._encoding = response.headers.pop("content-encoding", "")

    def __iter__(self) -> Iterator[bytes]:
        return limited(inflated(self._stream, self._encoding), self._most_bytes)

    def close(self) -> None:
        self._stream.close()
