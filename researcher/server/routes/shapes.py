"""The command line's JSON, as types for OpenAPI to describe. `core/json_forms.py` makes it."""

from typing import Any, Literal, NotRequired, TypedDict

from researcher.core.evidence import Coverage, Standing
from researcher.core.positions import Box, Span
from researcher.core.results import Claim, Mode, Route, Status, Usage, WorkingStep


class SourceJson(TypedDict):
    n: NotRequired[int]
    kind: str
    title: str
    collection: str | None
    file: str | None
    path: str | None
    url: str | None
    page: int | None
    section: str | None
    text: str
    score: float
    retrieved_at: str | None
    standing: Standing
    effective: str | None
    notes: list[str]
    read_by: str | None
    spans: list[Span]
    boxes: list[Box]


class AnswerJson(TypedDict):
    schema: int
    run: str
    id: Any
    question: str
    resolved_question: str | None
    route: Route
    route_reason: str
    status: Status
    mode: Mode
    answer: str
    short: str | None
    confidence: float | None
    working: list[WorkingStep]
    coverage: Coverage | None
    sources: list[SourceJson]
    claims: list[Claim]
    closest: list[SourceJson]
    web_queries: list[str]
    warnings: list[str]
    error: str | None
    usage: Usage
    file: NotRequired[str]
    column: NotRequired[str]


class SearchJson(TypedDict):
    schema: int
    id: Any
    question: str
    status: Literal["ok", "not_found"]
    results: list[SourceJson]
    error: None


class VerdictJson(TypedDict):
    schema: int
    id: Any
    claim: str
    status: Literal["ok", "not_found"]
    supported: bool
    score: float
    reason: str
    sources: list[SourceJson]
    error: None
