"""A server that speaks OpenAI's chat protocol: llama.cpp, LM Studio, vLLM, or Ollama's own /v1."""

import json
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from researcher.core.errors import UsageError
from researcher.core.settings import Settings
from researcher.models.chat import ChatRequest, Ending
from researcher.models.chat_server import ModelServer
from researcher.models.ollama import USUAL_MODEL, cloud_error, full_name, has_cloud_tag
from researcher.net.addresses import is_web_address
from researcher.net.deadline import Deadline
from researcher.net.door import Door
from researcher.net.faults import Fault
from researcher.net.keys import checked_key

_MOST_CHARS_A_TOKEN = 5  # English prose runs at about four, and everything else at fewer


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

    def choose(self, name: str | None) -> tuple[str, int] | None:
        if name and has_cloud_tag(name):
            raise cloud_error(name)
        served = self._look_up("/models", _Listing, headers=self._headers).data or []
        fitting = [each for each in served if full_name(each.id) == full_name(name or USUAL_MODEL)]
        if name and not fitting:
            raise self.missing(name)
        # The protocol doesn't say what a model is for, so its name is all there is to go by.
        fitting += [each for each in served if "embed" not in each.id.lower() and not has_cloud_tag(each.id)]
        if not fitting:
            return None
        window = min(filter(None, (self._settings.context_tokens, fitting[0].max_model_len)))
        return name or fitting[0].id, window

    def reply(self, request: ChatRequest, deadline: Deadline) -> Generator[str | Ending]:
        from researcher.net.http import error_text, post_for_lines

        # The protocol has no flag against silent truncation, so what can't fit is never sent.
        if (
            sum(len(text) for _, text in request.messages)
            > self._settings.context_tokens * _MOST_CHARS_A_TOKEN
        ):
            raise Fault("status", "cannot be sent a prompt that exceeds its context window", 400)
        self._door.permit("model", self.url, request.described)
        reason, ending = None, Ending(False, 0, 0)
        for line in post_for_lines(f"{self.url}/chat/completions", _body(request), self._headers, deadline):
            field, _, data = line.partition(":")
            if field != "data" or data.strip() == "[DONE]":
                continue
            if (event := json.loads(data)).get("error"):
                raise Fault("unreadable", f"failed in mid-reply ({error_text(data.encode())})")
            for choice in event.get("choices") or []:
                reason = choice.get("finish_reason") or reason
                if text := (choice.get("delta") or {}).get("content"):
                    yield str(text)
            if usage := event.get("usage"):
                ending = Ending(False, int(usage["prompt_tokens"]), int(usage["completion_tokens"]))
        if reason:
            yield replace(ending, finished=reason == "stop")


def _body(request: ChatRequest) -> dict[str, Any]:
    body = {
        "model": request.model,
        "messages": request.turns,
        "temperature": 0,
        "max_tokens": request.max_tokens,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if request.schema:
        shape = {"name": "reply", "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": shape}
    return body
