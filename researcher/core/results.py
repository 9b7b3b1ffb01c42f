"""What a question, a search or a check returns."""

import textwrap
from dataclasses import dataclass
from typing import Literal

from researcher.core.evidence import Coverage, Evidence

Route = Literal["RAG", "WEB", "BOTH", "NONE"]
Status = Literal["answered", "not_found", "planned", "paused", "error"]
Mode = Literal["written", "quoted"]
Tier = Literal["fast", "standard", "reasoning"]
SURE = 0.8  # the confidence from which an answer is shown as sure
UNCHECKED = 1 / 2  # the most confidence in a vision model's words
_CELL_CHARS = 160


@dataclass(frozen=True, slots=True)
class Claim:
    """One sentence of an answer. `sources` are the numbers that it cites."""

    text: str
    sources: tuple[int, ...]
    supported: bool


@dataclass(frozen=True, slots=True)
class WorkingStep:
    """A link of a chain. `sources` are the numbers that it cites."""

    text: str
    sources: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """The synthesizer's work. `[n]` in `text` is `sources[n - 1]`, and every source is cited."""

    status: Status
    mode: Mode = "quoted"
    text: str = ""
    short: str | None = None
    confidence: float | None = None
    working: tuple[WorkingStep, ...] = ()
    coverage: Coverage | None = None
    sources: tuple[Evidence, ...] = ()
    claims: tuple[Claim, ...] = ()
    closest: tuple[Evidence, ...] = ()
    highlights: tuple[str, ...] = ()  # the words of `text` that are the fact asked for

    def __post_init__(self) -> None:
        """Nothing checks what a vision model says it saw, so what rests on that is never sure."""
        grounds = self.sources or (self.closest if self.confidence is not None else ())
        if any(source.read_by for source in grounds):
            own = 1 if self.confidence is None else self.confidence
            object.__setattr__(self, "confidence", min(own, UNCHECKED))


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
    short: str | None = None  # the answer in a few words
    confidence: float | None = None  # the chance that it is right; None for what was looked up or computed
    working: tuple[WorkingStep, ...] = ()
    coverage: Coverage | None = None
    sources: tuple[Evidence, ...] = ()
    claims: tuple[Claim, ...] = ()
    closest: tuple[Evidence, ...] = ()
    highlights: tuple[str, ...] = ()
    web_queries: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    error: str | None = None
    usage: Usage = Usage()
    file: str | None = None  # the document answered for, in `each`
    column: str | None = None  # the name of the question, where `each` has several

    @property
    def is_unsure(self) -> bool:
        return self.confidence is not None and self.confidence < SURE

    @property
    def value(self) -> str:
        """For a cell of a table: the short answer, or else how the answer begins."""
        if self.short or not self.claims:
            return self.short or "Not stated"
        return textwrap.shorten(self.claims[0].text, _CELL_CHARS, placeholder=" …")

    @property
    def headline(self) -> str:
        """What a person is shown first: the short answer, and any doubt in words. It may be empty."""
        if not self.is_unsure:
            return self.short or ""
        doubt = f"Unsure ({int(100 * (self.confidence or 0))}% likely)"
        return f"{doubt}: {self.short}" if self.short else f"{doubt}. Check the source."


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
