"""Choose where a question goes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from researcher.core.events import Reporter
from researcher.core.results import Route
from researcher.resources import Resources
from researcher.store.collection import Collection

if TYPE_CHECKING:
    from researcher.models.chat import ChatModel


@dataclass(frozen=True, slots=True)
class Decision:
    route: Route
    reason: str
    own_affairs: bool  # a miss in the documents must not fall back to the web


def choose_route(
    resources: Resources,
    collections: Sequence[Collection],
    question: str,
    report: Reporter,
    get_model: Callable[[], "ChatModel | None"],
) -> Decision:
    if collections:
        return Decision("RAG", "your documents come first", True)
    return Decision("WEB", "nothing is indexed", False)
