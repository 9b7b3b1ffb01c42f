"""What a specialist declares, and what it is given. Plug-ins are written against this file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any, Literal

from researcher.core.errors import Refused
from researcher.core.events import SILENT, Reporter
from researcher.core.evidence import Evidence
from researcher.core.results import Tier

if TYPE_CHECKING:
    from researcher.core.settings import Settings
    from researcher.language.questions import Question
    from researcher.models.chat import ChatModel
    from researcher.models.encoders import Encoders
    from researcher.specialists.outbox import Outbox
    from researcher.store.collection import Collection
    from researcher.store.interface import History
    from researcher.store.library import Library

Tool = Literal["search", "model", "call", "workspace", "outbox", "history"]
Worker = Callable[["Task"], Sequence[Evidence]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Specialist:
    """It is picked for a question that matches `cues`, or, with none, that is near its
    description or examples.
    """

    name: str
    description: str
    build: Callable[[], Worker]  # called on first use, so heavy imports belong inside it
    examples: tuple[str, ...] = ()
    cues: str | None = None  # a regular expression, matched in any letter case
    tools: tuple[Tool, ...] = ()
    tier: Tier = "standard"
    outside: bool = False  # if so, its question is cleared of private terms, and needs the user's consent


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    """One question for one specialist, with the tools that it declared and no others."""

    question: str
    as_of: date | None = None
    within: tuple[str, ...] = ()  # the user's `--in` globs
    report: Reporter = SILENT
    _analysed: "Question | None" = field(default=None, repr=False)
    _is_called: bool = field(default=False, repr=False)  # by another specialist
    _tools: Mapping[Tool, Any] = field(default_factory=dict, repr=False)

    def search(self, question: str) -> list[Evidence]:
        """The tool "search": passages from the collections in play."""
        return list(self._tool("search")(question))

    def call(self, specialist: str, question: str) -> list[Evidence]:
        """The tool "call": another specialist's findings."""
        return list(self._tool("call")(specialist, question))

    def write(self, instructions: str, prompt: str) -> str | None:
        """The tool "model": the chat model's reply, or None where there is no model."""
        model = self._tool("model")()
        return model.complete(instructions, prompt, self.report).text if model else None

    def _tool(self, name: Tool) -> Any:
        if name not in self._tools:
            raise Refused(f'it used the tool "{name}", which it did not declare. Add that to its `tools`.')
        return self._tools[name]


# What follows is for the built-in specialists, and no part of the public API.


def question_of(task: Task) -> "Question":
    from researcher.language.questions import Question

    return task._analysed or Question.of(task.question)


def chat_model(task: Task) -> "ChatModel | None":
    """The tool "model", in full."""
    model: ChatModel | None = task._tool("model")()
    return model


@dataclass(frozen=True, slots=True)
class Workspace:
    """What it takes to read the user's documents."""

    settings: "Settings"
    encoders: "Encoders"
    library: "Library"
    collections: Sequence["Collection"]  # those in play


def workspace(task: Task) -> Workspace:
    opened: Workspace = task._tool("workspace")
    return opened


def history_of(task: Task) -> "History":
    history: History = task._tool("history")()
    return history


def outbox_of(task: Task) -> "Outbox":
    outbox: Outbox = task._tool("outbox")
    return outbox
