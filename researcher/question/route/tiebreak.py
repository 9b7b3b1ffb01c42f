"""Ask a chat model for a route, in one word."""

from researcher.core.errors import ModelError
from researcher.core.events import Reporter
from researcher.core.results import Route
from researcher.models.chat import ChatModel

_SECONDS = 10.0
_SYSTEM = """Classify the message. Reply with one word.
RAG: the asker's own documents answer it
WEB: public information answers it
BOTH: it needs their own documents and public information
NONE: it needs no sources"""
_EXAMPLES: list[tuple[str, Route]] = [
    ("When does our lease end?", "RAG"),
    ("What is the minimum wage in Ontario?", "WEB"),
    ("Is our rent above the market rate?", "BOTH"),
    ("Thanks, that helped", "NONE"),
]
_TRIAL: list[tuple[str, Route]] = [
    ("Does the notice period in my contract satisfy Danish law?", "BOTH"),
    ("Who approved the budget at last week's meeting?", "RAG"),
    ("We fly to Oslo tomorrow. Will it snow there?", "WEB"),
    ("Make this shorter: the contract is now at an end", "NONE"),
]


def ask_model(model: ChatModel, question: str, report: Reporter) -> Route | None:
    """None for a reply that is late, or is anything but a route."""
    try:
        reply = model.complete(_SYSTEM, question, report, max_tokens=6, timeout=_SECONDS, examples=_EXAMPLES)
    except ModelError:
        return None
    word = reply.text.strip(" \n.*`\"'").upper()
    return next((route for _, route in _EXAMPLES if route == word), None)


def can_route(model: ChatModel, report: Reporter) -> bool:
    """A small model guesses, and would spoil as many near ties as it mends. It fails this at once."""
    return all(ask_model(model, question, report) == route for question, route in _TRIAL)
