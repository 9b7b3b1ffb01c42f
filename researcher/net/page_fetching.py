"""Fetch a page that someone else named, from a public address only."""

import socket
from contextlib import ExitStack
from dataclasses import dataclass

import httpx

from researcher.core.settings import Settings
from researcher.net.addresses import is_public, is_web_address
from researcher.net.bodies import inflated
from researcher.net.certificates import certificates
from researcher.net.deadline import Deadline
from researcher.net.door import Door
from researcher.net.faults import Fault, as_faults, status_fault
from researcher.net.proxies import proxy_for

MOST_BYTES = 2_000_000
_MOST_REDIRECTS = 5
_TEXT_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "text/markdown")
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; researcher)",
    "Accept": ", ".join(_TEXT_TYPES),
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True, slots=True)
class Fetched:
    data: bytes  # at most the first MOST_BYTES
    charset: str | None
    is_html: bool


def fetch_page(url: str, settings: Settings, door: Door, deadline: Deadline) -> Fetched:
    """Run it under `deadline`, which turns every failure into a `Fault`."""
    for _ in range(_MOST_REDIRECTS + 1):
        deadline.check()
        if not is_web_address(url) or (target := httpx.URL(url)).userinfo:
            raise Fault("refused", "is not a plain http or https address")
        door.permit("page", url)  # before the name look-up, which leaves the machine too
        proxy = proxy_for(str(target))
        addresses = _checked_addresses(target, settings, proxied=bool(proxy))
        with as_faults(proxy), ExitStack() as stack:
            response = _open(target, addresses, proxy, deadline, stack)
            if not response.has_redirect_location:
                return _read(response, deadline)
            url = str(target.join(response.headers["location"]))
    raise Fault("refused", "redirects too many times")


def _checked_addresses(url: httpx.URL, settings: Settings, *, proxied: bool) -> list[str]:
    allowed = {host.lower() for host in settings.allow_page_hosts} & {url.host, url.netloc.decode()}
    if allowed and proxied:
        return []
    try:
        found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except socket.gaierror:
        if not proxied:
            raise
        raise Fault("refused", "may not be public, since only the proxy can look its name up") from None
    addresses = list(dict.fromkeys(str(address[0]) for *_, address in found))
    if private := not allowed and next((address for address in addresses if not is_public(address)), None):
        raise Fault("refused", f"is not at a public address ({private})")
    return addresses


def _open(
    url: httpx.URL, addresses: list[str], proxy: str | None, deadline: Deadline, stack: ExitStack
) -> httpx.Response:
    """Connects to an address that was checked, since a second look-up of the name could give another."""
    # Unlike a client, a transport keeps no cookies, reads no .netrc and never looks at a redirect.
    transport = stack.enter_context(httpx.HTTPTransport(verify=certificates(str(url)), proxy=proxy))
    headers = _HEADERS | {"Host": url.netloc.decode()}
    # A proxy makes the connection itself, and wants the name.
    *earlier, last = [url] if proxy else [url.copy_with(host=address) for address in addresses[:3]]

    def send(target: httpx.URL, connect_seconds: float) -> httpx.Response:
        timeout = httpx.Timeout(deadline.left, connect=connect_seconds).as_dict()
        extensions = {"timeout": timeout} | ({} if proxy else {"sni_hostname": url.raw_host.decode()})
        return transport.handle_request(httpx.Request("GET", target, headers=headers, extensions=extensions))

    for target in earlier:
        try:
            return send(target, deadline.left / 3)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            continue
    return send(last, deadline.left)


def _read(response: httpx.Response, deadline: Deadline) -> Fetched:
    if response.status_code != 200:
        raise status_fault(response.status_code)
    kind = response.headers.get("content-type", "text/html").partition(";")[0].strip().lower()
    encoding = response.headers.get("content-encoding", "identity").lower()
    if kind not in _TEXT_TYPES or encoding not in ("identity", "gzip"):
        raise Fault("refused", "is not a page of text")
    data = bytearray()
    for piece in inflated(response.iter_raw(), encoding):
        deadline.check()
        data += piece
        if len(data) >= MOST_BYTES:
            break
    return Fetched(bytes(data[:MOST_BYTES]), response.charset_encoding, "html" in kind)
