"""What a person makes in the page: notes, review tables and their corrections."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from researcher.core.evidence import Evidence
from researcher.core.playbook import Column
from researcher.core.results import Answer

PAGE_DATA = "page_data"  # the workspace's folder for these, and for uploads


@dataclass(frozen=True, slots=True)
class Note:
    """Of an answer or of a passage."""

    id: int
    at: str
    remark: str
    answer: Answer | None = None
    passage: Evidence | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewPlan:
    title: str
    columns: tuple[Column, ...]
    collections: tuple[str, ...]
    within: tuple[str, ...] = ()
    as_of: date | None = None
    model: str | None = None
    ran_on: date


class Row(NamedTuple):
    id: int
    collection: str
    document_id: int
    path: str
    file: str


class Cell(NamedTuple):
    """As much as the table shows."""

    row: int
    column: str
    value: str
    confidence: float | None
    is_stated: bool
    unit: str | None  # with `size`, what it sorts by
    size: float | None
    basis: str  # stands for the value and the clause
    digest: str  # of the file that it was read from


@dataclass(frozen=True, slots=True)
class Mark:
    """A correction or, with no value, a tick."""

    row: int
    column: str
    value: str | None
    remark: str
    at: str
    digest: str  # of the file, and
    basis: str  # of the cell, as they were then
