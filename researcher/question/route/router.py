"""Choose where a question goes: by its wording, the private terms in it, and a look at the collections."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, get_args

from researcher.core.events import Reporter
from researcher.core.results import Route
from researcher.language.questions import Question
from researcher.privacy.guard.private_spans import Guard
from researcher.question.route import wording
from researcher.question.route.coverage import Look, look
from researcher.store.collection import Collection

if TYPE_CHECKING:
    from researcher.models.chat import ChatModel

ROUTES: tuple[Route, ...] = get_args(Route)
# All in log-odds.
_STAY_LOCAL = 0.4  # a search can't be taken back, so leaving must be half as likely again as staying
_NEAR_TIE = 0.2
_LEAST_FOR_DOCUMENTS = -3.0


@dataclass(frozen=True, slots=True)
class Decision:
    route: Route
    reason: str
    own_affairs: bool  # a miss in the documents must not fall back to the web


def choose_route(
    guard: Guard,
    collections: Sequence[Collection],
    asked: Question,
    report: Reporter,
    get_model: Callable[[], "ChatModel | None"],
) -> Decision:
    question = asked.text
    private = guard.spans(question)
    worded = wording.read(guard.encoders, question, private)
    seen = look(guard.encoders, collections, question)
    scores = _scores(worded, seen) if collections else _scores_without_documents(worded)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    route = ranked[0]
    reason = _reason(route, [question[start:end] for start, end in private], worded, seen, bool(collections))

    always = guard.settings.router == "llm"
    offered = ranked if always else _near_tie(ranked, scores)
    if offered and (model := get_model()):
        from researcher.question.route.tiebreak import ask_model, can_route

        chosen = ask_model(model, question, report)
        if chosen and chosen != route and chosen in offered and (always or can_route(model, report)):
            route, reason = chosen, f"{model.name} chose it"
    if route == "NONE" and collections and _asks_for_a_fact(asked):
        return Decision("RAG", "it asks for a fact, so your documents are tried", own_affairs=True)
    return Decision(route, reason, bool(private) or worded.own_affairs)


def _asks_for_a_fact(question: Question) -> bool:
    """Unlike a sum, which has two figures of its own, or a remark to the listener."""
    text = question.text
    is_sum = len(re.findall(r"\b(?!1\d{3}|20\d\d)\d+", text)) > 1 and len(question.terms) < 6
    return (
        text.endswith("?") and len(text.split()) > 5 and not is_sum and not re.search(r"(?i)\byour?\b", text)
    )


def _scores(worded: wording.Wording, seen: Look) -> dict[Route, float]:
    scores = {route: math.log(worded.chances[route] + 1e-9) for route in ROUTES}
    # No wording rules the documents out: they may be an encyclopedia, or a shelf of papers.
    scores["RAG"] = max(scores["RAG"], _LEAST_FOR_DOCUMENTS)
    scores["RAG"] += seen.total + _STAY_LOCAL
    # The public half of a comparison is in no document, so only the topic speaks for or against it.
    scores["BOTH"] += seen.on_topic
    return scores


def _scores_without_documents(worded: wording.Wording) -> dict[Route, float]:
    chances = worded.chances
    possible: dict[Route, float] = {"WEB": chances["WEB"] + chances["BOTH"], "NONE": chances["NONE"]}
    if worded.own_affairs:
        possible["RAG"] = chances["RAG"]
    else:
        possible["WEB"] += chances["RAG"] * (chances["RAG"] > chances["NONE"])
    return {route: math.log(chance + 1e-9) for route, chance in possible.items()}


def _near_tie(ranked: list[Route], scores: dict[Route, float]) -> list[Route]:
    """The top two, if as good as equal. No model may undo staying local."""
    first, second = ranked[:2]
    would_leave = first in ("RAG", "NONE") and second in ("WEB", "BOTH")
    return [first, second] if scores[first] - scores[second] < _NEAR_TIE and not would_leave else []


def _reason(
    route: Route, private: list[str], worded: wording.Wording, seen: Look, has_documents: bool
) -> str:
    if route == "NONE":
        return "it needs no sources"
    if route == "WEB":
        return "it asks for public information" if has_documents else "no documents are indexed"
    if private:
        inside = f"it names {private[0]}, which is private"
    elif seen.total > 1:
        inside = "your documents cover it"
    elif worded.own_affairs:
        inside = "it is about your own affairs"
    else:
        inside = "your documents may cover it"
    return inside if route == "RAG" else f"{inside}, and it also needs public information"
