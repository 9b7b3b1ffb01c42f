"""What was found for one side of a question."""

from dataclasses import dataclass, field

from researcher.answer.lines import Line
from researcher.answer.read import Reading


@dataclass(frozen=True, slots=True)
class Finding:
    lines: list[Line] = field(default_factory=list)  # the likeliest first; empty where nothing answers
    links: list[Line] = field(default_factory=list)  # that lead from the question to the first of them
    exception: Line | None = None
    short: str | None = None
    confidence: float | None = None  # None for what was looked up or computed, not judged
    chances: dict[str, float] = field(default_factory=dict)  # that a line answers, by its text
    skimmed: list[Reading] = field(default_factory=list)  # all that was read, the best first
    is_whole: bool = False  # each line is a whole section or a result, to be given as it stands
    is_spread: bool = False  # several documents each have an answer of their own

    @property
    def is_from_the_web(self) -> bool:
        return any(each.line.source.kind == "web" for each in self.skimmed[:1])
