"""Start an MCP server, call one of its listed tools, and stop it."""

import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters, stdio_client
from mcp.types import CallToolResult, TextContent, Tool

from researcher.core.errors import Refused, ResearcherError
from researcher.core.evidence import Evidence
from researcher.core.settings import McpServer
from researcher.net.faults import Fault
from researcher.net.piped_json import limited_encoding
from researcher.net.surrogates import mending_told
from researcher.specialists.contract import Task, chat_model, outbox_of, workspace
from researcher.specialists.mcp.tool_choice import Call, choose_call
from researcher.specialists.outbox import Outbox

_MOST_CHARS = 4000
_SECONDS_TO_START = 60.0


class ToolFailed(ResearcherError):
    """An MCP server, or its tool, failed."""


def ask_server(name: str, server: McpServer, task: Task) -> list[Evidence]:
    if not server.local:
        outbox_of(task).door.permit("tool", name, "start the server")  # which may itself reach outside
    try:
        with limited_encoding(lambda: task.report.warn(mending_told(f"the MCP server {name}"))) as encoding:
            return anyio.run(_ask, name, server, task, encoding)
    except Exception as error:
        raise _explained(name, error) from error


async def _ask(name: str, server: McpServer, task: Task, encoding: str) -> list[Evidence]:
    settings = workspace(task).settings
    program, *arguments = server.command or [""]
    folder = settings.home if settings.home.is_dir() else None
    command = StdioServerParameters(
        command=program, args=arguments, env=server.env, cwd=folder, encoding=encoding
    )
    seconds = settings.specialist_timeout
    end = anyio.current_time() + seconds
    # Its stderr may hold its keys, and would run through the answer.
    with Path(os.devnull).open("w") as nowhere, anyio.fail_after(min(seconds, _SECONDS_TO_START)) as limit:
        async with Client(stdio_client(command, nowhere)) as client:
            tools = await _listed_tools(client, name, server, task)
            limit.deadline = end
            call = await anyio.to_thread.run_sync(
                lambda: choose_call(task.question, tools, chat_model(task), task.report),
                abandon_on_cancel=True,
            )
            if not call:
                return []
            if not server.local:
                _clear(outbox_of(task), name, call)
            with task.report.step(call.tool, _shown(call)):
                return _evidence(name, server, call, await client.call_tool(call.tool, call.arguments))


async def _listed_tools(client: Client, name: str, server: McpServer, task: Task) -> list[Tool]:
    pages = [await client.list_tools()]
    while pages[-1].next_cursor:
        pages.append(await client.list_tools(cursor=pages[-1].next_cursor))
    offered = {tool.name: tool for page in pages for tool in page.tools}
    if absent := [tool for tool in server.tools if tool not in offered]:
        task.report.warn(
            f"the MCP server {name} has no tool {', '.join(absent)}. It has {', '.join(offered) or 'none'}: "
            f"correct `mcp_servers.{name}.tools`."
        )
    return [offered[tool] for tool in server.tools if tool in offered]


def _clear(outbox: Outbox, name: str, call: Call) -> None:
    if private := [term for text in _texts(call.arguments) for term in outbox.guard.terms_in(text)]:
        raise Refused(
            f"{call.tool} was not called, as it would be sent {', '.join(dict.fromkeys(private))}. "
            f"If that server keeps everything on this machine, set `mcp_servers.{name}.local = true`."
        )
    outbox.door.permit("tool", f"{name}/{call.tool}", _shown(call))


def _texts(value: object) -> Iterator[str]:
    """One by one, since JSON's escapes would hide a term from the guard."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        yield from (text for item in value for text in _texts(item))
    else:
        yield str(value)


def _evidence(name: str, server: McpServer, call: Call, result: CallToolResult) -> list[Evidence]:
    text = "\n".join(part.text for part in result.content if isinstance(part, TextContent)).strip()
    if not text and result.structured_content:
        text = json.dumps(result.structured_content, ensure_ascii=False)
    if result.is_error:
        for secret in (value for value in server.env.values() if len(value) >= 8):
            text = text.replace(secret, "[key]")
        raise ToolFailed(f"the tool {call.tool} failed ({' '.join(text.split())[:300]}). Try other words.")
    cut = [f"the first {_MOST_CHARS:,} of {len(text):,} characters"] * (len(text) > _MOST_CHARS)
    found = Evidence(
        kind="tool",
        role="result",
        text=text[:_MOST_CHARS],
        title=f"{name}: {call.tool}",
        score=1.0,
        retrieved_at=datetime.now(UTC).isoformat(timespec="seconds"),
        notes=(f"called with {_shown(call)[:200]}", *cut),
    )
    return [found] if text else []


def _shown(call: Call) -> str:
    return json.dumps(call.arguments, ensure_ascii=False)


def _explained(name: str, error: BaseException) -> ResearcherError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, Fault):
        cause = str(error)
    elif isinstance(error, ResearcherError):
        return error
    elif isinstance(error, TimeoutError):
        cause = "did not answer in time"
    elif isinstance(error, OSError):
        cause = f"cannot be started ({error.strerror})"
    else:
        cause = f"failed ({str(error)[:200] or type(error).__name__})"
    return ToolFailed(f"the MCP server {name} {cause}. Run `mcp_servers.{name}.command` by hand to see why.")
