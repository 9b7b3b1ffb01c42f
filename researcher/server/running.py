"""Listen on loopback, say where, and serve until the process is ended."""

import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import uvicorn

from researcher.core.call import Call
from researcher.core.errors import ResearcherError, UsageError
from researcher.server.app import application
from researcher.server.consents import Consents
from researcher.server.endpoints import Visit
from researcher.server.guard import ADDRESS, Guard
from researcher.server.indexing import catch_up
from researcher.server.jobs import Jobs
from researcher.service.use_cases import Service

_USUAL_PORT, _MOST_CONNECTIONS = 8437, 256


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C ends this command at once, as it does any other: every store is safe to kill."""
        yield


def serve(
    service: Service, call: Call, port: int | None, *, browser: bool, tell: Callable[[str], None]
) -> None:
    """`tell` is given the link, once requests are taken."""
    listening, visit = _listening(port), Visit(service, Jobs(service), Consents(), call)
    guard = Guard(
        application(visit),
        listening.getsockname()[1],
        service.desk.settings.token,
        lambda link: call.report.note(f"For another browser: {link}"),
    )
    config = uvicorn.Config(
        guard,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="critical",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_keep_alive=120,
    )
    try:
        with service.serving(call):
            catch_up(visit)
    except ResearcherError as error:
        call.report.warn(str(error))
    tell(guard.link())
    if browser:  # with a link of its own, so that the printed one stays good
        threading.Thread(target=webbrowser.open, args=[guard.link(renewed=False)], daemon=True).start()
    threading.Thread(target=_warm_up, args=[service], daemon=True).start()
    _Server(config).run([listening])


def _listening(port: int | None) -> socket.socket:
    try:
        listening = socket.create_server((ADDRESS, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = (error.strerror or "").partition(" (")[0]
        raise UsageError(f"cannot listen on port {port}: {cause}. Give another, or --port 0.") from None
    # Connections inherit it. Without it, a reply's second packet waits 40 ms for the first's receipt.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _warm_up(service: Service) -> None:
    with suppress(ResearcherError), service.serving(call := Call()):  # the first question will say why
        service.desk.easel.warm_up()
        service.warm_up(call)
