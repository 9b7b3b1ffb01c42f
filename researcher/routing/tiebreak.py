"""Ask a chat model to choose among routes, in one word."""

from collections.abc import Sequence

from researcher.core.errors import ModelError
from researcher.core.events import Reporter
from researcher.core.results import Route
from researcher.models.chat import ChatModel

_SECONDS = 10.0
_MEANINGS: dict[Route, tuple[str, str]] = {
    "RAG": ("the asker's own documents answer it", "When does our lease end?"),
    "WEB": ("public information answers it", "What is the minimum wage in Ontario?"),
    "BOTH": ("it needs their own documents and public information", "Is our rent above the market rate?"),
    "NONE": ("it needs no sources", "Thanks, that helped"),
}


def ask_model(model: ChatModel, question: str, routes: Sequence[Route], report: Reporter) -> Route | None:
    """None for a reply that is late, or is anything but one of `routes`."""
    offered = [route for route in _MEANINGS if route in routes]
    system = "Classify the message. Reply with one word.\n" + "\n".join(
        f"{r}: {_MEANINGS[r][0]}" for r in offered
    )
    examples = [(_MEANINGS[route][1], str(route)) for route in offered]
    try:
        reply = model.complete(system, question, report, max_tokens=6, timeout=_SECONDS, examples=examples)
    except ModelError:
        return None
    word = reply.text.strip(" \n.*`\"'").upper()
    return next((route for route in offered if route == word), None)
