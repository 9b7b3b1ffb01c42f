"""The questions that `each` puts to every document."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    question: str
    kind: str | None = None  # of clause; None leaves it to the question's meaning


@dataclass(frozen=True, slots=True)
class Playbook:
    title: str  # empty for a single question
    columns: tuple[Column, ...]
