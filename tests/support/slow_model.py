"""A model server that keeps some callers waiting, and sees when they hang up."""

import json
import select
import threading
from contextlib import suppress

import pytest

from tests.support.servers import FakeOllama, _Handler

PATIENCE = 60  # seconds that a test waits for what should come at once
_WORD = json.dumps({"message": {"role": "assistant", "content": " and"}, "done": False}).encode() + b"\n"


class _Holding(_Handler):
    def _send(self, response):
        if response is not None:
            return super()._send(response)
        fake = self.server.fake
        fake.held.release()
        with suppress(ConnectionError):
            if fake.writes:
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: application/x-ndjson\r\n\r\n")
            # The request was read whole, so the connection is readable only once it is closed.
            while not select.select([self.connection], [], [], 0.05)[0]:
                if fake.closing.is_set():
                    return None
                if fake.writes:
                    self.wfile.write(_WORD)
        return fake.hung_up.release()


class SlowOllama(FakeOllama):
    """It never finishes its reply to a request that has the word `slow_word`. Others are answered at once."""

    def __init__(self):
        super().__init__()
        self._server.RequestHandlerClass = _Holding
        self.slow_word = "eventually"
        self.writes = True  # or is silent, like a model that still reads its prompt
        self.held, self.hung_up = threading.Semaphore(0), threading.Semaphore(0)

    def respond(self, request):
        return None if self.slow_word in json.dumps(request.body) else super().respond(request)


@pytest.fixture
def slow_ollama():
    with SlowOllama() as server:
        server.default = "The kiln is fired every Tuesday [1]."
        yield server
