"""One streamed reply from Ollama, through langchain-ollama. Importing this takes a second."""

import json
from collections.abc import Generator

import httpx
from langchain_core.messages import convert_to_messages
from langchain_ollama import ChatOllama
from ollama import ResponseError

from researcher.models.chat import ChatRequest, Ending
from researcher.net.deadline import Deadline
from researcher.net.faults import Fault
from researcher.net.http import client_options


def reply(
    url: str, request: ChatRequest, window: int, think: bool | str, deadline: Deadline
) -> Generator[str | Ending]:
    with client_options(url, deadline, request.most_bytes) as options:
        model = ChatOllama(
            base_url=url,
            model=request.model,
            temperature=0,
            num_ctx=window,
            num_predict=request.max_tokens + request.thinking_tokens,
            reasoning=think,
            format=request.schema,
            client_kwargs=options,
            sync_client_kwargs={"auth": _forbid_truncation},
        )
        try:
            for chunk in model.stream(convert_to_messages(request.turns)):
                if chunk.text:
                    yield str(chunk.text)
                if (facts := chunk.response_metadata).get("done"):
                    counts = facts.get("prompt_eval_count") or 0, facts.get("eval_count") or 0
                    yield Ending(facts.get("done_reason") == "stop", *counts)
        except ResponseError as error:
            raise Fault("unreadable", f"failed in mid-reply ({str(error.error)[:300]})") from error


def _forbid_truncation(request: httpx.Request) -> httpx.Request:
    """Ollama silently drops the start of a prompt that is overlong, or that a long thought crowds out.

    Its client rejects the flags against that, and `auth` is the one hook of httpx that may replace a request.
    """
    headers = {name: value for name, value in request.headers.items() if name != "content-length"}
    body = json.loads(request.content) | {"truncate": False, "shift": False}
    return httpx.Request(
        request.method, request.url, headers=headers, json=body, extensions=request.extensions
    )
