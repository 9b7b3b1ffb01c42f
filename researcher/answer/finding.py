"""What was found for one side of a question."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from researcher.answer.read import Reading
from researcher.language.lines import Line


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    lines: Sequence[Line]  # that it rests on
    supported: bool = True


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
    is_list: bool = False  # every contract was read for it, so that no item is an answer too
    is_clause: bool = False  # together they are one clause, with its exceptions
    stands_alone: bool = False  # it needs no definitions and no other section
    is_spread: bool = False  # several documents each have an answer of their own
    result: Statement | None = None  # what was computed from the lines
    working: Sequence[Statement] = ()  # the steps to that
    unstated_in: str | None = None  # the file that was read whole, and has no such clause
    why_not: str = ""  # the figure that is missing, or what stops the sum
    nearest: Sequence[Line] = ()  # what came closest there

    @property
    def is_computed(self) -> bool:
        return bool(self.working) or any(line.source.kind == "table" for line in self.lines)

    @property
    def is_from_the_web(self) -> bool:
        return any(each.line.source.kind == "web" for each in self.skimmed[:1])
