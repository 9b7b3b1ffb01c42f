"""The specialists that come with researcher. Each one's code is imported when it is first called."""

import importlib
from collections.abc import Callable

from researcher.specialists.contract import Specialist, Worker


def _from(module: str) -> Callable[[], Worker]:
    def build() -> Worker:
        worker: Worker = importlib.import_module(f"researcher.specialists.{module}").gather
        return worker

    return build


RAG = Specialist(
    name="rag", description="Finds passages in the user's documents", build=_from("rag"), tools=("workspace",)
)
WEB = Specialist(
    name="web",
    description="Searches the web, and reads the pages",
    build=_from("web"),
    tools=("workspace", "outbox"),
    outside=True,
)
READER = Specialist(
    name="reader",
    description="Goes through one document, to summarise it or to find where it deals with something",
    build=_from("reader"),
    cues=(
        r"\b(?:summar(?:y|i[sz]e)|overview|outline|main points|where (?:in|"
        r"does) .*\b(?:deal|discuss|cover|mention|address|talk))|\babout\W*$"
    ),
    tools=("workspace",),
)
EVERY = Specialist(
    name="every",
    description="Asks each document in turn, for questions that want an item from many",
    build=_from("every"),
    tools=("workspace",),
)
GRAPH = Specialist(
    name="graph",
    description="Follows the links between people, organisations, projects and documents",
    build=_from("connections"),
    cues=(
        r"\b(?:connect(?:ed|ion|s)|related|relation(?:ship)? between|"
        r"link(?:ed)? (?:to|between)|to do with)\b"
    ),
    tools=("workspace",),
)
MEMORY = Specialist(
    name="memory",
    description="Recalls earlier questions and their answers",
    build=_from("memory"),
    cues=r"\b(?:did (?:I|you) (?:find|ask|learn|say|tell|look up)|(?:I|you) (?:found|asked|looked up|told me)"
    r"|(?:my|your) (?:earlier|previous|last) (?:answer|question|research|search))\b",
    tools=("workspace", "history"),
)
