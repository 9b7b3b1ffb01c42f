"""A stretch of a long list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from researcher.language.words import fold

T = TypeVar("T")
AT_ONCE = 50


@dataclass(frozen=True)
class Listing(Generic[T]):
    items: list[T]
    total: int
    goes_on: bool = False  # beyond the total, which is then only what was counted


def listing(items: Iterable[T], offset: int, query: str, text_of: Callable[[T], str]) -> Listing[T]:
    """Of those whose text has every word of the query."""
    wanted = fold(query).split()
    kept = [x for x in items if all(map(fold(text_of(x)).__contains__, wanted))] if wanted else list(items)
    return Listing(kept[offset : offset + AT_ONCE], len(kept))
