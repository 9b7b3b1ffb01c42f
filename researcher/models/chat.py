"""A chat model, whichever server runs it."""

import base64
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

from researcher.core.errors import ModelError
from researcher.core.events import ModelUsed, Reporter, Token
from researcher.core.settings import Settings
from researcher.models.thinking import Draft
from researcher.net.deadline import Deadline
from researcher.net.faults import Fault, too_long
from researcher.net.surrogates import mended_json, mending_told

THINKING_TOKENS = 4096
_MOST_CHARS_A_TOKEN, _MOST_BYTES_A_TOKEN = 16, 1000  # of text; and of the JSON in which a token is sent
_SPARE_TOKENS = 256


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
    thinking_tokens: int = 0  # allowed beside `max_tokens`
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

    @property
    def most_bytes(self) -> int:
        """A server that sends more is not keeping to the limit."""
        return (self.max_tokens + self.thinking_tokens + _SPARE_TOKENS) * _MOST_BYTES_A_TOKEN


class Thought:
    """Stands for a piece of thinking that the server keeps apart from the text."""


@dataclass(frozen=True, slots=True)
class Ending:
    """The last item of a reply that the server says is whole."""

    finished: bool
    prompt_tokens: int
    output_tokens: int


class ChatServer(Protocol):
    def choose(self, name: str | None) -> tuple[str, int] | None:
        """The model to use and its window in tokens. None only if none is named and none is installed."""

    def can_think(self, model: str) -> bool:
        """Whether the server says so of a model that it has chosen. Not every server knows."""

    def reply(self, request: ChatRequest, deadline: Deadline) -> Generator[str | Thought | Ending]: ...

    def explained(self, fault: Fault, model: str | None) -> ModelError: ...


class ChatModel:
    def __init__(self, name: str, context_tokens: int, server: ChatServer, settings: Settings) -> None:
        self.name = name
        self.context_tokens = context_tokens
        self._server = server
        self._settings = settings
        self._thinks: bool | None = server.can_think(name) or None  # None until a reply shows
        self._opens_thoughts: bool | None = None  # as opposed to only closing them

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
        """`examples` are earlier turns, each a prompt and its reply. `timeout` is for the whole call.

        `max_tokens` is for the answer. A model that thinks first gets more, and its thought is left out.
        """
        messages: list[tuple[Literal["system", "user", "assistant"], str]] = [("system", system)]
        for asked, answered in examples:
            messages += [("user", asked), ("assistant", answered)]
        room = THINKING_TOKENS if self._thinks else 0
        request = ChatRequest(self.name, [*messages, ("user", prompt)], max_tokens, schema, room, image)
        deadline = Deadline(timeout or self._settings.model_timeout)
        try:
            draft, finished = self._ask(request, deadline, report, stream=stream)
            if not (room or finished) and self._was_thinking(draft, deadline, report):
                request = replace(request, thinking_tokens=THINKING_TOKENS)
                draft, finished = self._ask(request, deadline, report, stream=stream)
        except Fault as fault:
            if fault.kind == "timeout" and self._thinks:
                fault.fix = "Raise RESEARCHER_MODEL_TIMEOUT, or use a model that is smaller or doesn't think."
            raise self._server.explained(fault, self.name) from fault
        if request.thinking_tokens and not finished and (draft.held or not draft.text):
            raise ModelError(
                f"{self.name} was still thinking when it ran out of tokens. "
                "Name a model that thinks less, or not at all, with --model."
            )
        text = mended_json(draft.text) if schema else draft.text
        if draft.mended or text != draft.text:
            report.warn(mending_told(self.name))
        return Completion(text, finished)

    def _was_thinking(self, draft: Draft, deadline: Deadline, report: Reporter) -> bool:
        """Of a reply that was cut short. If its text gives no sign, the reply to something trivial will."""
        if draft.thought or not draft.text:
            self._thinks = True
        elif self._thinks is None:
            trivial = ChatRequest(self.name, [("user", "Reply with the one word OK.")], 512, None)
            self._thinks = self._ask(trivial, deadline, report, stream=False)[0].thought
        return bool(self._thinks)

    def _ask(
        self, request: ChatRequest, deadline: Deadline, report: Reporter, *, stream: bool
    ) -> tuple[Draft, bool]:
        """The reply, and whether it is whole. With no room to think, it is given up at the first thought."""
        from researcher.net.retries import with_retries

        started, shown = time.monotonic(), False
        most = (request.max_tokens + _SPARE_TOKENS) * _MOST_CHARS_A_TOKEN

        def show(text: str) -> None:
            nonlocal shown
            if stream and text:
                shown = True
                report.emit(Token(text))

        def attempt() -> tuple[Draft, Ending]:
            draft = Draft(held=bool(request.thinking_tokens) and not self._opens_thoughts)
            with closing(deadline.stream(self._server.reply(request, deadline))) as items:
                for item in items:
                    if isinstance(item, Ending):
                        return draft, item
                    if isinstance(item, Thought):
                        draft.add_thought()
                    new = draft.add(item) if isinstance(item, str) else ""
                    if draft.thought and not request.thinking_tokens:
                        return draft, Ending(False, 0, 0)
                    if len(draft.text) > most + draft.held * request.thinking_tokens * _MOST_CHARS_A_TOKEN:
                        raise too_long(f"{len(draft.text):,} characters")
                    show(new)
            raise Fault("unreadable", "stopped before the end of its reply")

        draft, ending = with_retries(attempt, deadline, safe=lambda: not shown)
        rest = draft.end()
        if ending.finished:
            show(rest)
        if draft.unopened or (ending.finished and not request.schema and self._opens_thoughts is None):
            self._opens_thoughts = not draft.unopened
        seconds = round(time.monotonic() - started, 3)
        report.emit(ModelUsed(report.step_id, self.name, ending.prompt_tokens, ending.output_tokens, seconds))
        return draft, ending.finished
