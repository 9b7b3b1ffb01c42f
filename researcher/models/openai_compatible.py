"""A server that speaks OpenAI's chat protocol: OpenAI's, llama.cpp, LM Studio, vLLM, or Ollama's /v1."""

import json
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from researcher.core.errors import UsageError
from researcher.core.settings import Settings
from researcher.models.chat import ChatRequest, Ending, Thought
from researcher.models.chat_server import ModelServer
from researcher.models.ollama import USUAL_MODEL, cloud_error, full_name, has_cloud_tag
from researcher.net.addresses import is_web_address
from researcher.net.deadline import Deadline
from researcher.net.door import Door
from researcher.net.faults import Fault
from researcher.net.keys import checked_key

_MOST_CHARS_A_TOKEN = 5  # English prose runs at about four, and everything else at fewer
_LEAST_BYTES_A_TOKEN = 2
# Servers and models differ over these. When a value is refused the next is tried, and at last none.
_USUAL: dict[str, list[object]] = {"temperature": [0], "stream_options": [{"include_usage": True}]}
_THINKING_OFF: dict[str, list[object]] = {
    "chat_template_kwargs": [{"enable_thinking": False}],
    "reasoning_effort": ["none", "low"],
}


@dataclass(frozen=True, slots=True)
class _Served:
    id: str
    max_model_len: int | None = None


@dataclass(frozen=True, slots=True)
class _Listing:
    data: list[_Served] | None


class OpenAiCompatible(ModelServer):
    title = "the model server"
    how_to_start = "Start it, or correct RESEARCHER_OPENAI_URL."

    def __init__(self, url: str, settings: Settings, door: Door) -> None:
        if not is_web_address(url):
            raise UsageError("RESEARCHER_OPENAI_URL is not a URL. Write it like http://127.0.0.1:8080/v1.")
        url = url.rstrip("/")
        super().__init__(url if urlsplit(url).path else f"{url}/v1", settings, door)
        key = settings.openai_key and checked_key(settings.openai_key, "RESEARCHER_OPENAI_KEY")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._windows: dict[str, int | None] = {}
        self._refusals: dict[str, list[str]] = {}  # for each model, a field's name each time it was refused

    def choose(self, name: str | None) -> tuple[str, int] | None:
        if name and has_cloud_tag(name):
            raise cloud_error(name)
        served = self._served()
        fitting = [each for each in served if full_name(each.id) == full_name(name or USUAL_MODEL)]
        if name and not fitting:
            raise self.missing(name)
        fitting += [each for each in served if _is_for_chat(each.id)]
        if not fitting:
            return None
        window = min(filter(None, (self._settings.context_tokens, fitting[0].max_model_len)))
        name = name or fitting[0].id
        self._windows[name] = fitting[0].max_model_len
        return name, window

    def offered(self) -> list[str]:
        return [each.id for each in self._served() if _is_for_chat(each.id)]

    def _served(self) -> list[_Served]:
        return self._look_up("/models", _Listing, headers=self._headers).data or []

    def reply(self, request: ChatRequest, deadline: Deadline) -> Generator[str | Thought | Ending]:
        from researcher.net.http import post_for_lines

        # The protocol has no flag against silent truncation, so what can't fit is never sent.
        if (
            sum(len(text) for _, text in request.messages)
            > self._settings.context_tokens * _MOST_CHARS_A_TOKEN
        ):
            raise Fault("status", "cannot be sent a prompt that exceeds its context window", 400)
        url, refusals = f"{self.url}/chat/completions", [*self._refusals.get(request.model, ())]
        while True:
            self._door.permit("model", self.url, request.described)
            body = _body(request, self._limit(request), refusals)
            try:
                for item in _items(post_for_lines(url, body, self._headers, deadline, request.most_bytes)):
                    self._refusals[request.model] = refusals
                    yield item
                return
            except Fault as fault:
                if not (refused := _refused(fault, body)):
                    raise
                refusals.append(refused)

    def _limit(self, request: ChatRequest) -> int:
        """vLLM refuses a limit that doesn't fit in its window beside the prompt."""
        wanted = request.max_tokens + request.thinking_tokens
        if not (window := self._windows.get(request.model)):
            return wanted
        prompt = sum(len(text.encode()) // _LEAST_BYTES_A_TOKEN + 16 for _, text in request.messages)
        return max(request.max_tokens, min(wanted, window - prompt))


def _body(request: ChatRequest, limit: int, refusals: list[str]) -> dict[str, Any]:
    body = {
        "model": request.model,
        "messages": request.turns,
        "max_completion_tokens" if "max_tokens" in refusals else "max_tokens": limit,
        "stream": True,
    }
    for name, values in (_USUAL | (_THINKING_OFF if request.thinking_tokens else {})).items():
        if left := values[refusals.count(name) :]:
            body[name] = left[0]
    if request.schema:
        shape = {"name": "reply", "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": shape}
    return body


def _refused(fault: Fault, body: dict[str, Any]) -> str | None:
    """The field to change: one that the error names, or else one that few servers know."""
    if fault.status not in (400, 422):
        return None
    named = [name for name in ("max_tokens", *_USUAL, *_THINKING_OFF) if name in str(fault)]
    return next((name for name in (*named, *_THINKING_OFF) if name in body), None)


def _items(lines: Generator[str]) -> Generator[str | Thought | Ending]:
    from researcher.net.http import error_text

    reason, ending = None, Ending(False, 0, 0)
    with closing(lines):
        for line in lines:
            field, _, data = line.partition(":")
            if field != "data" or data.strip() == "[DONE]":
                continue
            if (event := json.loads(data)).get("error"):
                raise Fault("unreadable", f"failed in mid-reply ({error_text(data.encode())})")
            for choice in event.get("choices") or []:
                reason = choice.get("finish_reason") or reason
                yield from _said(choice.get("delta") or {})
            if usage := event.get("usage"):
                ending = Ending(False, int(usage["prompt_tokens"]), int(usage["completion_tokens"]))
                # OpenAI shows no thought, and only counts it.
                hidden = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
                if hidden and reason == "length":
                    yield Thought()
    if reason:
        yield replace(ending, finished=reason == "stop")


def _said(delta: dict[str, Any]) -> Iterable[str | Thought]:
    if any(str(delta.get(name) or "").strip() for name in ("reasoning_content", "reasoning", "thinking")):
        yield Thought()
    content = delta.get("content") or []
    for part in content if isinstance(content, list) else [{"text": content}]:
        yield Thought() if "thinking" in part else str(part.get("text") or "")


def _is_for_chat(name: str) -> bool:
    """The protocol doesn't say what a model is for, so its name is all there is to go by."""
    return "embed" not in name.lower() and not has_cloud_tag(name)
