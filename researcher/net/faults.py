"""One description of a failed call, whichever library made it."""

import re
import socket
import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Literal

from researcher.core.errors import ResearcherError
from researcher.net.surrogates import mended

Kind = Literal["unreachable", "dropped", "timeout", "status", "unreadable", "refused"]
_ROOT_FIX = (
    "If your company has its own root certificate, add it to the system's store, "
    "or name its PEM file in SSL_CERT_FILE."
)
_PROXY_FIX = "Check that proxy and its password (HTTPS_PROXY, ALL_PROXY), or list the host in NO_PROXY."


class Fault(ResearcherError):
    """Its text is a clause with no subject: "did not answer within 10 s".

    Callers add who. They add the fix too, unless the cause is on this side and the fault has its own.
    """

    def __init__(
        self, kind: Kind, cause: str, status: int = 0, retry_after: float = 0.0, *, fix: str = ""
    ) -> None:
        super().__init__(mended(cause))
        self.fix = fix
        self.kind = kind
        self.status = status
        self.retry_after = retry_after

    @property
    def transient(self) -> bool:
        return self.kind in ("unreachable", "dropped") or self.status == 429 or self.status >= 500


def status_fault(status: int, said: str = "", headers: Mapping[str, str] | None = None) -> Fault:
    phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    detail = f" ({' '.join(said.split())})" if said.strip() else ""
    wait = (headers or {}).get("retry-after", "")
    return Fault(
        "status", f"answered {status}{phrase}{detail}", status, float(wait) if wait.isdecimal() else 0.0
    )


def unreadable() -> Fault:
    return Fault("unreadable", "sent a reply that cannot be read")


def too_long(limit: str) -> Fault:
    return Fault("unreadable", f"sent a reply that is far too long, and was cut off at {limit}")


def unusable_proxy(scheme: str) -> Fault:
    return Fault(
        "refused",
        f"cannot be reached through a {scheme}:// proxy",
        fix="Give ALL_PROXY and HTTPS_PROXY a socks5://, http:// or https:// address.",
    )


@contextmanager
def as_faults(proxy: str | None = None) -> Iterator[None]:
    """Around a library's call. Their errors share no root, and rubbish from a server raises anything."""
    try:
        yield
    except ResearcherError:
        raise
    except Exception as error:
        raise _described(error, proxy) from error


def _described(error: BaseException, proxy: str | None) -> Fault:
    """By the errors beneath it. Their own text may hold an address with a password, so none is shown."""
    chain = [error]
    while (beneath := chain[-1].__cause__ or chain[-1].__context__) and beneath not in chain:
        chain.append(beneath)
    names, texts = " ".join(type(link).__name__ for link in chain), " ".join(map(str, chain))
    # DuckDuckGo's client is not written in Python, and says so in words alone.
    if any(isinstance(link, ssl.SSLCertVerificationError) for link in chain) or "peer certificate" in texts:
        return Fault("refused", "has a certificate that cannot be verified", fix=_ROOT_FIX)
    if scheme := re.search(r"scheme for proxy URL URL\('(\w+):", texts):
        return unusable_proxy(scheme[1])
    through, fix = (f" through the proxy at {_host(proxy)}", _PROXY_FIX) if proxy else ("", "")
    if any(isinstance(link, socket.gaierror) for link in chain):
        return Fault("unreachable", f"cannot be reached{through} (its name was not found)", fix=fix)
    if any(isinstance(link, ConnectionRefusedError) for link in chain):
        return Fault("unreachable", f"cannot be reached{through} (connection refused)", fix=fix)
    if "Timeout" in names:
        return Fault("timeout", "did not answer in time")
    if any(word in names for word in ("ConnectError", "NewConnection", "Proxy")):
        return Fault("unreachable", f"cannot be reached{through}", fix=fix)
    if any(word in names for word in ("Protocol", "Connection", "ReadError", "WriteError", "RequestError")):
        return Fault("dropped", f"dropped the connection{through}", fix=fix)
    return unreadable()


def _host(url: str) -> str:
    return url.rpartition("://")[2].rpartition("@")[2].rstrip("/")
