"""What Ollama and the OpenAI-compatible servers have in common: the door, and how a fault is told."""

import socket
from typing import Any, TypeVar
from urllib.parse import urlsplit

from researcher.core.errors import ModelError
from researcher.core.settings import Settings
from researcher.net.addresses import is_loopback, shown
from researcher.net.deadline import Deadline
from researcher.net.door import Door
from researcher.net.faults import Fault, as_faults
from researcher.net.keys import redacted

T = TypeVar("T")
_LOOKUP_SECONDS = 5.0


class ModelServer:
    title: str
    how_to_start: str

    def __init__(self, url: str, settings: Settings, door: Door) -> None:
        self.url = url
        self._settings = settings
        self._door = door

    def __str__(self) -> str:
        return f"{self.title} at {shown(self.url)}"

    def can_think(self, model: str) -> bool:
        return False

    def how_to_install(self, model: str) -> str:
        return "Load it there, or name another with --model."

    def missing(self, model: str) -> ModelError:
        return ModelError(f"{self} has no model named {model}. {self.how_to_install(model)}")

    def explained(self, fault: Fault, model: str | None) -> ModelError:
        if fault.status == 404 and model:
            return self.missing(model)
        if fault.fix:
            fix = fault.fix
        elif fault.kind == "unreachable":
            fix = self.how_to_start
        elif fault.kind == "timeout" and model:
            fix = "Raise RESEARCHER_MODEL_TIMEOUT, or use a smaller model."
        elif fault.status == 400 and "context" in str(fault).lower():
            fix = "The prompt is too long for the model: ask for less, or raise RESEARCHER_CONTEXT_TOKENS."
        elif fault.status in (401, 403):
            fix = "Check the key that it expects (RESEARCHER_OPENAI_KEY for an OpenAI-compatible server)."
        else:
            fix = "Check that server's log, then try again."
        return ModelError(redacted(f"{self} {fault}. {fix}", self._settings))

    def _look_up(self, path: str, shape: type[T], **request: Any) -> T:
        """A quick question about the server's models."""
        self._door.permit("model", self.url, path)
        deadline = Deadline(min(_LOOKUP_SECONDS, self._settings.model_timeout))
        if is_loopback(self.url):
            # Having no server is usual, and a bare connection finds that out before httpx has loaded.
            parts = urlsplit(self.url)
            port = parts.port or (443 if parts.scheme == "https" else 80)
            with as_faults():
                socket.create_connection((parts.hostname, port), deadline.left).close()
        from researcher.net.http import request_json

        return request_json(
            "POST" if "json" in request else "GET", self.url + path, shape, deadline, **request
        )
