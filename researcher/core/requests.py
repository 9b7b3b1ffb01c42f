"""Checks on what a user types, the same from the command line and from Python."""

from datetime import date

from researcher.core.errors import UsageError

MAX_QUESTION_CHARS = 4000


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
