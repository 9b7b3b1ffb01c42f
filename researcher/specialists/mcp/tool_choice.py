"""Choose the MCP tool for a question, and its arguments."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mcp.types import Tool

from researcher.core.errors import ModelError
from researcher.core.events import Reporter
from researcher.language.words import content_terms

if TYPE_CHECKING:
    from researcher.models.chat import ChatModel

_PICK = 'Pick the tool that answers the question, or "none" if none does. Reply in JSON.'
_FILL = "Give the arguments with which the tool answers the question. Reply in JSON."


@dataclass(frozen=True, slots=True)
class Call:
    tool: str
    arguments: dict[str, Any]


def choose_call(
    question: str, tools: Sequence[Tool], model: "ChatModel | None", report: Reporter
) -> Call | None:
    if not tools:
        return None
    if not model:
        return _without_a_model(question, tools, report)
    tool: Tool | None = tools[0]
    if len(tools) > 1:
        names = {"type": "string", "enum": [*(each.name for each in tools), "none"]}
        shape = {"type": "object", "properties": {"tool": names}, "required": ["tool"]}
        picked = _ask(model, _PICK, "\n".join(map(_described, tools)), question, shape, report).get("tool")
        tool = next((each for each in tools if each.name == picked), None)
    if not tool:
        return None
    if not (takes := tool.input_schema.get("properties")):
        return Call(tool.name, {})
    about = f"{_described(tool)}\nArguments: {json.dumps(takes)}"
    return Call(tool.name, _ask(model, _FILL, about, question, tool.input_schema, report))


def _without_a_model(question: str, tools: Sequence[Tool], report: Reporter) -> Call | None:
    """The tool described most like the question, if all that it needs is the question, or nothing."""
    wanted = set(content_terms(question))
    tool = max(tools, key=lambda each: len(wanted.intersection(content_terms(_described(each)))))
    takes, needs = tool.input_schema.get("properties", {}), tool.input_schema.get("required", [])
    if len(needs) > 1 or any(takes.get(name, {}).get("type") != "string" for name in needs):
        report.warn(f"the tool {tool.name} needs a chat model to write its arguments. See `research doctor`.")
        return None
    return Call(tool.name, dict.fromkeys(needs, question))


def _ask(
    model: "ChatModel", instructions: str, about: str, question: str, shape: dict[str, Any], report: Reporter
) -> dict[str, Any]:
    reply = model.complete(instructions, f"{about}\nQuestion: {question}", report, schema=shape).text
    try:
        return dict(json.loads(reply).items())
    except (ValueError, AttributeError):
        raise ModelError(f"{model.name} wrote no usable tool call. Try a larger model.") from None


def _described(tool: Tool) -> str:
    return f"{tool.name}: {' '.join((tool.description or '').split())[:400]}"
