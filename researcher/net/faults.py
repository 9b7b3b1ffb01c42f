"""One description of a failed call, whichever library made it."""

import socket
import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Literal

from researcher.core.errors import ResearcherError

Kind = Literal["unreachable", "dropped", "timeout", "status", "unreadable", "refused"]


class Fault(ResearcherError):
    """Its text is a clause with no subject: "did not answer within 10 s". Callers add who, and the fix."""

    def __init__(self, kind: Kind, cause: str, status: int = 0, retry_after: float = 0.0) -> None:
        super().__init__(cause)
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


@contextmanager
def as_faults() -> Iterator[None]:
    """Around a library's call. Their errors share no root, and rubbish from a server raises anything."""
    try:
        yield
    except ResearcherError:
        raise
    except Exception as error:
        raise _described(error) from error


def _described(error: BaseException) -> Fault:
    """By the errors beneath it. Their own text may hold an address with a password, so none is shown."""
    chain = [error]
    while (beneath := chain[-1].__cause__ or chain[-1].__context__) and beneath not in chain:
        chain.append(beneath)
    names = " ".join(type(link).__name__ for link in chain)
    if any(isinstance(link, ssl.SSLCertVerificationError) for link in chain):
        return Fault("refused", "has a certificate that cannot be verified")
    if any(isinstance(link, socket.gaierror) for link in chain):
        return Fault("unreachable", "cannot be reached (its name was not found)")
    if any(isinstance(link, ConnectionRefusedError) for link in chain):
        return Fault("unreachable", "cannot be reached (connection refused)")
    if "Timeout" in names:
        return Fault("timeout", "did not answer in time")
    if any(word in names for word in ("ConnectError", "NewConnection", "Proxy")):
        return Fault("unreachable", "cannot be reached")
    if any(word in names for word in ("Protocol", "Connection", "ReadError", "WriteError", "RequestError")):
        return Fault("dropped", "dropped the connection")
    return unreadable()
