"""The searches and counts that a store takes in batches. `documents` confines one to those ids."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from researcher.language.words import content_terms, terms

Ranking = list[tuple[int, float]]  # passage ids with their scores, best first
MOST_PHRASES = 64  # of one search; the rest are left out
MOST_POSTINGS = 60_000  # BM25 scores every passage that holds a term, so a commoner one may be left out


@dataclass(frozen=True, slots=True)
class Keywords:
    """By BM25, the passages with any of the phrases, each of one or more terms joined by spaces."""

    phrases: tuple[str, ...]
    k: int
    documents: frozenset[int] | None = None

    @classmethod
    def of(cls, text: str, k: int, documents: Iterable[int] | None = None) -> Self:
        return cls(tuple(content_terms(text) or terms(text)), k, among(documents))


@dataclass(frozen=True, slots=True)
class Near:
    """By cosine. `vector` is in single precision."""

    vector: bytes
    k: int
    documents: frozenset[int] | None = None


@dataclass(frozen=True, slots=True)
class Count:
    """How many passages hold the phrase, up to `MOST_POSTINGS`.

    With `of_documents`, how many documents do, and one that is commoner than that is taken to be in all.
    """

    phrase: str
    documents: frozenset[int] | None = None
    of_documents: bool = False


def among(documents: Iterable[int] | None) -> frozenset[int] | None:
    return None if documents is None else frozenset(documents)
