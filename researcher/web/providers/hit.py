"""One search result, as every provider gives it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Hit:
    url: str
    title: str | None = None
    content: str | None = None
