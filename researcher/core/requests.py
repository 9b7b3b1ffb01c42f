"""Checks on what a user types, the same from the command line and from Python."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, get_args

from researcher.core.errors import UsageError
from researcher.core.results import Route
from researcher.core.settings import Consent

MAX_QUESTION_CHARS = 4000


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """How one question is to be answered."""

    collections: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    route: Route | None = None
    model: str | None = None
    quotes: bool = False
    web: Consent | None = None
    refresh: bool = False
    dry_run: bool = False
    as_of: date | None = None
    supported_only: bool = False
    thread: str | None = None
    deep: bool = False
    review: bool = False
    recorded: bool = True  # in the history


def checked_question(text: str, what: str = "question") -> str:
    if len(text) > MAX_QUESTION_CHARS:
        raise UsageError(
            f"the {what} has {len(text):,} characters, and the limit is {MAX_QUESTION_CHARS:,}. "
            "To ask about a long text, save it as a file and pass --docs FILE."
        )
    cleaned = " ".join(text.encode(errors="replace").decode().replace("\0", " ").split())
    if not any(character.isalnum() for character in cleaned):
        raise UsageError(f"the {what} has no words in it. Type one, in quotes.")
    return cleaned


def checked_date(value: str | date | None) -> date | None:
    if not isinstance(value, str):
        return value
    try:
        return date.fromisoformat(value.strip())
    except ValueError:
        raise UsageError(
            f"cannot read {value!r} as a date. Write it as YYYY-MM-DD, like 2026-03-01."
        ) from None


def checked_choice(name: str, value: str | None, choices: Any) -> Any:
    """`choices` is a `Literal` type. Letter case doesn't matter."""
    known = {choice.lower(): choice for choice in get_args(choices)}
    if value is not None and value.lower() not in known:
        raise UsageError(f"{name} can't be {value!r}. Use one of: {', '.join(known)}.")
    return value and known[value.lower()]


def listed(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
