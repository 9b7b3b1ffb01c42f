"""A chat model, whichever server runs it."""

import base64
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from researcher.core.errors import ModelError
from researcher.core.events import ModelUsed, Reporter, Token
from researcher.core.settings import Settings
from researcher.net.deadline import Deadline
from researcher.net.faults import Fault


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    finished: bool  # False when the token limit cut it short


@dataclass(frozen=True, slots=True)
class ChatRequest:
    model: str
    messages: Sequence[tuple[Literal["system", "user", "assistant"], str]]
    max_tokens: int
    schema: dict[str, Any] | None
    image: bytes | None = None  # a PNG, shown with the last message

    @property
    def turns(self) -> list[dict[str, Any]]:
        """In OpenAI's form, which langchain takes too."""
        turns: list[dict[str, Any]] = [{"role": role, "content": text} for role, text in self.messages]
        if self.image:
            url = f"data:image/png;base64,{base64.b64encode(self.image).decode()}"
            shown = {"type": "image_url", "image_url": {"url": url}}
            turns[-1]["content"] = [shown, {"type": "text", "text": turns[-1]["content"]}]
        return turns

    @property
    def described(self) -> str:
        """For the log of what left."""
        return f"{'the picture of a page, to' if self.image else 'chat with'} {self.model}"


@dataclass(frozen=True, slots=True)
class Ending:
    """The last item of a reply that the server says is whole."""

    finished: bool
    prompt_tokens: int
    output_tokens: int


class ChatServer(Protocol):
    def choose(self, name: str | None) -> tuple[str, int] | None:
        """The model to use and its window in tokens. None only if none is named and none is installed."""

    def reply(self, request: ChatRequest, deadline: Deadline) -> Generator[str | Ending]: ...

    def explained(self, fault: Fault, model: str | None) -> ModelError: ...


class ChatModel:
    def __init__(self, name: str, context_tokens: int, server: ChatServer, settings: Settings) -> None:
        self.name = name
        self.context_tokens = context_tokens
        self._server = server
        self._settings = settings

    def complete(
        self,
        system: str,
        prompt: str,
        report: Reporter,
        *,
        max_tokens: int = 300,
        stream: bool = False,
        timeout: float | None = None,
        schema: dict[str, Any] | None = None,
        examples: Sequence[tuple[str, str]] = (),
        image: bytes | None = None,
    ) -> Completion:
        """`examples` are earlier turns, each a prompt and its reply. `timeout` is for the whole call."""
        from researcher.net.retries import with_retries

        messages: list[tuple[Literal["system", "user", "assistant"], str]] = [("system", system)]
        for asked, answered in examples:
            messages += [("user", asked), ("assistant", answered)]
        request = ChatRequest(self.name, [*messages, ("user", prompt)], max_tokens, schema, image)
        started, deadline = time.monotonic(), Deadline(timeout or self._settings.model_timeout)
        pieces: list[str] = []

        def attempt() -> Ending:
            pieces.clear()
            with closing(deadline.stream(self._server.reply(request, deadline))) as items:
                for item in items:
                    if isinstance(item, Ending):
                        return item
                    pieces.append(item)
                    if stream:
                        report.emit(Token(item))
            raise Fault("unreadable", "stopped before the end of its reply")

        try:
            ending = with_retries(attempt, deadline, safe=lambda: not (stream and pieces))
        except Fault as fault:
            raise self._server.explained(fault, self.name) from fault
        seconds = round(time.monotonic() - started, 3)
        report.emit(ModelUsed(report.step_id, self.name, ending.prompt_tokens, ending.output_tokens, seconds))
        return Completion("".join(pieces), ending.finished)
