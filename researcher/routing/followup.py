"""Turn a follow-up into a question that stands alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from researcher.core.evidence import Evidence
from researcher.resources import Resources
from researcher.store.collection import Collection


@dataclass(frozen=True, slots=True)
class Turn:
    question: str
    resolved: str
    answer: str
    sources: tuple[Evidence, ...]
    typed: str = ""  # that turn's `Resolved.typed`
    as_of: date | None = None  # the date that it was answered for, if not today


@dataclass(frozen=True, slots=True)
class Resolved:
    question: str
    typed: str  # built from the user's own words alone: all that may become a web query
    as_of: date | None = None


def resolve(
    resources: Resources, collections: Sequence[Collection], question: str, turns: Sequence[Turn]
) -> Resolved:
    return Resolved(question, question)
