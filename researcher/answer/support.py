"""Whether evidence supports a claim: its figures must be there, and the checker must find that it follows.

The weights are fitted by `python -m training.reading.fit_support`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from researcher.core.events import SILENT, Reporter
from researcher.language.lines import Line, premise
from researcher.language.questions import Question
from researcher.language.values import Value, find_values
from researcher.language.words import content_terms, terms
from researcher.models.encoders import Encoders
from researcher.models.weights import Features, chance_of, fitted, weighed

SUPPORT_FILE = Path(__file__).with_name("support.json")
_MOST_PREMISES = 6
_NEGATIONS = frozenset(terms("not no never neither nor cannot t without none"))


@dataclass(frozen=True, slots=True)
class Support:
    score: float  # the chance that the claim is supported
    lines: tuple[Line, ...]
    reason: str

    @property
    def supported(self) -> bool:
        return self.score >= 0.5


class Checker:
    def __init__(self, encoders: Encoders, report: Reporter = SILENT) -> None:
        self._entailer = encoders.checker(report)

    def check(self, claim: str, lines: Sequence[Line], given: str = "") -> Support:
        """`given` is the question: an answer may repeat its words without support."""
        premises, features = self.weigh(claim, lines, given)
        if not premises:
            return Support(0.0, (), "the evidence shares no word with it")
        if wrong := _unstated(claim, premises, given, dates=False):
            return Support(0.0, premises, f"the evidence doesn't give {wrong[0]}")
        if not self._entailer and _is_negated(claim) != _is_negated(premises[0].plain):
            return Support(0.0, premises, "only the words were checked, and one side is negated")
        score = chance_of(weighed(fitted(SUPPORT_FILE)["checker" if self._entailer else "words"], features))
        reason = "the evidence says so" if score >= 0.5 else "the evidence doesn't say that"
        return Support(score, premises, reason if self._entailer else "only the words were checked")

    def weigh(self, claim: str, lines: Sequence[Line], given: str = "") -> tuple[tuple[Line, ...], Features]:
        """The lines that bear on the claim, the fullest first, and how far they go."""
        asked, wording = Question.of(claim, divided=False), [set(terms(_in_context(line))) for line in lines]
        claimed = set(asked.terms)
        if not (chosen := _covering(claimed, wording)):
            return (), {}
        known, anywhere = set(terms(given)).union(*(wording[n] for n in chosen)), set().union(*wording)
        names = [set(content_terms(name.text)) for name in asked.names]
        features = {
            "": 1.0,
            "words": len(claimed & known) / len(claimed),
            "names missing": math.log(1 + sum(not name & (known | anywhere) for name in names)),
            "dates missing": float(bool(_unstated(claim, lines, given, dates=True))),
        }
        if self._entailer:
            together = " ".join(premise(lines[n]) for n in sorted(chosen))
            texts = list(dict.fromkeys([premise(lines[chosen[0]]), together]))
            odds = self._entailer.follows([(text, claim) for text in texts])
            features |= {"follows from all": odds[-1], "follows at best": max(odds)}
            if odds[0] >= max(0, odds[-1]) and not _unstated(claim, [lines[chosen[0]]], given, dates=False):
                chosen = chosen[:1]  # the others add nothing, so they are not cited
        return tuple(lines[n] for n in chosen), features


def _is_negated(text: str) -> bool:
    return not _NEGATIONS.isdisjoint(terms(text))


def _unstated(claim: str, lines: Sequence[Line], given: str, *, dates: bool) -> list[str]:
    """Its figures, or its dates, that the lines don't give."""
    stated = find_values("\n".join(map(_in_context, lines))) + find_values(given)
    own = (value for value in find_values(claim) if (value.kind == "date") == dates)
    return [claim[value.start : value.end] for value in own if not _is_stated(value, stated)]


def _covering(claimed: set[str], wording: Sequence[set[str]]) -> list[int]:
    """The fewest sentences that hold the most of the claim's words, the fullest first."""
    left, chosen = set(claimed), list[int]()
    while wording and len(chosen) < _MOST_PREMISES:
        best = max(
            range(len(wording)),
            key=lambda n: (len(left & wording[n]), len(claimed & wording[n]), -len(wording[n])),
        )
        if not left & wording[best]:
            break
        chosen.append(best)
        left -= wording[best]
    return chosen


def _is_stated(value: Value, stated: Sequence[Value]) -> bool:
    """A date may be less exact than the evidence's, and a figure may go without its unit on either side."""
    if value.kind == "date":
        digits = {"year": slice(4), "month": slice(7), "yearless": slice(5, 10)}.get(value.unit, slice(10))
        return any(str(other.value)[digits] == str(value.value)[digits] for other in stated)
    return (value.kind == "number" and value.value == 1) or any(
        other.value == value.value
        and ("number" in (value.kind, other.kind) or value.unit.split()[-1:] == other.unit.split()[-1:])
        for other in stated
    )


def _in_context(line: Line) -> str:
    source = line.source
    return "\n".join(filter(None, (line.introduction, line.plain, source.title, source.section, source.file)))
