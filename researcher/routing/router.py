"""Choose where a question goes: by its wording, the private terms in it, and a look at the collections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, get_args

from researcher.core.events import Reporter
from researcher.core.results import Route
from researcher.resources import Resources
from researcher.routing import wording
from researcher.store.collection import Collection
from researcher.web.guard import private_spans

if TYPE_CHECKING:
    from researcher.models.chat import ChatModel

ROUTES: tuple[Route, ...] = get_args(Route)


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
    from researcher.models import linear

    private = private_spans(resources, question)
    text = wording.masked(question, private)
    signs = wording.signs(text, names_private=bool(private))
    vector = resources.encoders.general.embed_query(text)
    worded = linear.load(wording.WEIGHTS_FILE).chances(vector, signs | wording.word_cues(text))
    route = max(ROUTES, key=worded.__getitem__)
    return Decision(route, "by its wording", route == "RAG")
