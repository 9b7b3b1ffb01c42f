"""The one place where a question's route is decided, and changed.

The weights are fitted by `python -m training.asking.fit_route`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from researcher.core.events import Reporter
from researcher.core.requests import Options
from researcher.core.results import Route
from researcher.language.questions import Question
from researcher.models.weights import Features, fitted, weighed
from researcher.privacy.guard.private_spans import Guard
from researcher.question.probing import Probe
from researcher.tables.calculator import calculated

if TYPE_CHECKING:
    from researcher.models.chat import ChatModel

ROUTES: tuple[Route, ...] = get_args(Route)
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_EVEN = 0.5


@dataclass(frozen=True, slots=True)
class Decision:
    route: Route
    reason: str
    own_affairs: bool  # a miss in the documents must not fall back to the web
    reads_documents: bool = True
    prefers_web: bool = False  # the documents join in only with a sure answer, or where the web gives none


FALLING_BACK = Decision(
    "WEB", "your documents don't say, and it is a public question", False, prefers_web=True
)


@dataclass(frozen=True, slots=True)
class Circumstances:
    options: Options
    search: Callable[[], Probe] | None  # None with nothing indexed
    get_model: Callable[[], "ChatModel | None"]
    names_a_file: bool = False
    recalls: bool = False  # it asks about earlier research
    sifts: bool = False  # it asks which of the contracts here have some clause
    web_is_open: bool = True


def choose_route(guard: Guard, asked: Question, given: Circumstances, report: Reporter) -> Decision:
    options, question = given.options, asked.text
    if route := options.route:
        reads = route != "NONE" and (route != "WEB" or not given.web_is_open)
        return Decision(route, "chosen with --route", own_affairs=True, reads_documents=reads)
    if given.recalls:
        return Decision("RAG", "it asks about earlier research", own_affairs=True)
    if given.sifts:
        return Decision("RAG", "it asks about each of your contracts", own_affairs=True)
    if (sum_ := calculated(question)) and not sum_.is_ambiguous:
        return Decision("NONE", "it can be worked out", own_affairs=True, reads_documents=False)
    worded, private = guard.encoders.tagger.read(question).chances("route"), guard.terms_in(question)
    own_affairs = bool(private) or worded["RAG"] + worded["BOTH"] > _EVEN
    found = given.search().features if given.search else {}
    if found:
        features = route_features(worded, found, names_private=bool(private))
        chances = route_chances(fitted(WEIGHTS_FILE), features)
    else:
        chances = {"RAG": worded["RAG"], "WEB": worded["WEB"] + worded["BOTH"], "NONE": worded["NONE"]}
    route, reason = _with_a_model(guard, question, chances, given, report)
    is_small_talk = route == "NONE" and (not asked.terms or found.get("words nowhere", 1) >= _EVEN)
    is_named = given.names_a_file or ((options.collections or options.within) and not is_small_talk)
    if route in ("WEB", "NONE") and found and is_named:
        return Decision("RAG", "you named where to look", own_affairs)
    reason = reason or _reason(route, private, own_affairs, has_documents=bool(given.search))
    return Decision(route, reason, own_affairs, reads_documents=route != "NONE", prefers_web=route == "WEB")


def route_features(
    worded: dict[str, float], found: Features, *, names_private: bool
) -> dict[Route, Features]:
    """Of each route against staying local."""
    shared = found | {"": 1.0, "private": float(names_private)}
    return {
        route: {f"{route} {name}".strip(): value for name, value in shared.items()}
        | {f"{route} wording": math.log(worded[route] / worded["RAG"])}
        for route in ROUTES
        if route != "RAG"
    }


def route_chances(weights: Features, features: dict[Route, Features]) -> dict[Route, float]:
    odds: dict[Route, float] = {"RAG": 1.0}
    odds |= {route: math.exp(weighed(weights, own)) for route, own in features.items()}
    return {route: each / sum(odds.values()) for route, each in odds.items()}


def _with_a_model(
    guard: Guard, question: str, chances: dict[Route, float], given: Circumstances, report: Reporter
) -> tuple[Route, str]:
    """It is asked where no route has even odds, and may not turn a local one into a search."""
    first, second, *_ = ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    always = guard.settings.router == "llm"
    would_leave = first in ("RAG", "NONE") and second in ("WEB", "BOTH")
    if (always or (chances[first] < _EVEN and not would_leave)) and (model := given.get_model()):
        from researcher.question.route.tiebreak import ask_model, can_route

        chosen = ask_model(model, question, report)
        if chosen and chosen in (ranked[1:] if always else [second]) and (always or can_route(model, report)):
            return chosen, f"{model.name} chose it"
    return first, ""


def _reason(route: Route, private: list[str], own_affairs: bool, *, has_documents: bool) -> str:
    if route == "NONE":
        return "it needs no sources"
    if route == "WEB":
        return "it asks for public information" if has_documents else "no documents are indexed"
    inside = "it is about your own affairs" if own_affairs else "your documents seem to cover it"
    inside = f"it names {private[0]}, which is private" if private else inside
    return inside if route == "RAG" else f"{inside}, and it also needs public information"
