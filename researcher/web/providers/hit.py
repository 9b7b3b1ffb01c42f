"""One search result, as every provider gives it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Hit:
    url: str
    title: str | None = None
    content: str | None = None


@dataclass(frozen=True, slots=True)
class Result:
    """As Tavily and SearXNG send one. An answer box has no address."""

    url: str | None = None
    title: str | None = None
    content: str | None = None


def hits_of(results: list[Result]) -> list[Hit]:
    return [Hit(result.url, result.title, result.content) for result in results if result.url]
