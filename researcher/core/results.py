"""What a question, a search or a check returns."""

from dataclasses import dataclass
from typing import Literal

from researcher.core.evidence import Evidence

Route = Literal["RAG", "WEB", "BOTH", "NONE"]
Status = Literal["answered", "not_found", "planned", "paused", "error"]
Mode = Literal["written", "quoted"]
Tier = Literal["fast", "standard", "reasoning"]


@dataclass(frozen=True, slots=True)
class Claim:
    """One sentence of an answer. `sources` are the numbers that it cites."""

    text: str
    sources: tuple[int, ...]
    supported: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """The synthesizer's work. `[n]` in `text` is `sources[n - 1]`, and every source is cited."""

    status: Status
    mode: Mode = "quoted"
    text: str = ""
    sources: tuple[Evidence, ...] = ()
    claims: tuple[Claim, ...] = ()
    closest: tuple[Evidence, ...] = ()
    highlights: tuple[str, ...] = ()  # the words of `text` that are the fact asked for


@dataclass(frozen=True, slots=True)
class Usage:
    seconds: float = 0.0
    model_calls: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """One answered question. `[n]` in `answer` is `sources[n - 1]`."""

    run: str
    question: str
    resolved_question: str | None = None  # a follow-up, as it was understood
    route: Route = "RAG"
    route_reason: str = ""
    status: Status
    mode: Mode = "quoted"
    answer: str = ""
    sources: tuple[Evidence, ...] = ()
    claims: tuple[Claim, ...] = ()
    closest: tuple[Evidence, ...] = ()
    highlights: tuple[str, ...] = ()
    web_queries: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    error: str | None = None
    usage: Usage = Usage()
    file: str | None = None  # the document answered for, in `each`


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """Whether evidence supports a claim, which is not whether it is true."""

    claim: str
    supported: bool
    score: float
    sources: tuple[Evidence, ...] = ()
    reason: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class IndexSummary:
    collection: str
    added: int = 0
    changed: int = 0
    moved: int = 0
    removed: int = 0
    unchanged: int = 0
    passages: int = 0  # in the collection after the run
    skipped: tuple[tuple[str, str], ...] = ()  # file, and why
    seconds: float = 0.0
