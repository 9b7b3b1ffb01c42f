"""The one decision: which line answers, whether any does, and how sure that is.

Its weights are fitted by `python -m training.reading.fit`, on scores that the two models gave to
organisations which they were not tuned on.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any

from researcher.answer.read import DECISION_FILE, Read, Reading
from researcher.core.results import SURE
from researcher.language.lines import Line
from researcher.language.numbering import canonical
from researcher.language.questions import Question
from researcher.language.references import find_references
from researcher.language.words import terms
from researcher.models.weights import Features, chance_of, fitted, log_odds, log_total, weighed
from researcher.retrieval.timeline import MAY_APPLY

_MOST_QUOTED = 3
Ranked = list[tuple[float, Reading]]  # each with its chance, the likeliest first


@dataclass(frozen=True, slots=True)
class Decided:
    ranked: Ranked  # by the chance that it answers
    link: tuple[float, Reading] | None  # a line that more likely leads to the answer than any gives it
    leads: Ranked  # the lines that likely enough do either
    quoted: list[Reading]  # empty for a refusal
    short: str | None = None
    confidence: float = 0.0  # that the first line answers, and that `short` is right
    exception: Reading | None = None
    held: float = 0.0  # the chance that one of the quoted lines answers

    @property
    def is_spread(self) -> bool:
        """Some line more likely answers than not, but no one document has half of that chance."""
        by_document: dict[str | None, float] = defaultdict(float)
        for chance, reading in self.ranked:
            by_document[reading.line.source.path] += chance
        return sum(by_document.values()) > max(1 / 2, 2 * max(by_document.values(), default=0))


def decide(
    question: Question, read: Read, *, in_part: bool = False, weights: dict[str, Any] | None = None
) -> Decided:
    """`in_part` says that no line is expected to answer all of the question, so one need only stand out."""
    weights = weights or fitted(DECISION_FILE)[read.by]
    eligible = [_has_references(question, each.found) for each in read.best]
    answering, linking = (
        [
            (math.exp(weighed(weights["line"], features)), each)
            for features, each in compress(
                zip(line_features(read, as_link=as_link), read.best, strict=True), eligible
            )
        ]
        for as_link in (False, True)
    )
    total = 1 + sum(odds for odds, _ in answering + linking)
    ranked, links = (
        sorted(((odds / total, each) for odds, each in options), key=lambda pair: -pair[0])
        for options in (answering, linking)
    )
    link = links[0] if links and links[0][0] > max(ranked[0][0], weights["least link"]) else None
    either = [((a + b) / total, each) for (a, each), (b, _) in zip(answering, linking, strict=True)]
    leads = sorted((pair for pair in either if pair[0] > weights["least link"]), key=lambda pair: -pair[0])
    needed = weights["least"] * (sum(chance for chance, _ in ranked) if in_part else 1)
    # What is not in force is an answer only where nothing in force is.
    in_force = [pair for pair in ranked if pair[1].line.source.standing in MAY_APPLY]
    shown = _until_sure(in_force, needed) or _until_sure(ranked, needed)
    if not shown:
        return Decided(ranked, link, leads, [])
    chance, first = shown[0]
    return Decided(
        ranked,
        link,
        leads,
        quoted=[reading for _, reading in shown],
        short=_short_of(first, weights),
        confidence=chance_of(weighed(weights["short"], short_features(chance, first, weights))),
        exception=_exception_to(first, read),
        held=sum(chance for chance, _ in shown),
    )


def line_features(read: Read, *, as_link: bool) -> list[Features]:
    """For each line that was read closely: as the answer, or as a link to it."""
    promised = log_total(each.promise for each in read.skimmed)
    close_total = log_total(each.close.answers for each in read.best)
    sign = 1 if as_link else -1
    return [
        each.features
        | {
            "promise's share": each.promise - promised,
            "reader": each.close.answers,
            "reader's share": each.close.answers - close_total,
            "margin": each.close.margin,
            "skimmer's role": math.log(chance_of(sign * each.skim.bridges)),
            "reader's role": math.log(chance_of(sign * each.close.bridges)),
            "link": float(as_link),
            "link's words": as_link * each.features["words with the heading"],
        }
        for each in read.best
    ]


def verdict_features(reading: Reading) -> Features:
    leaning = (math.log((each.yes + 1e-4) / (each.no + 1e-4)) for each in (reading.close, reading.skim))
    return {"": 1.0, "checker": reading.affirms or 0.0} | dict(
        zip(("reader", "skimmer"), leaning, strict=True)
    )


def short_features(chance: float, reading: Reading, weights: dict[str, Any]) -> Features:
    features = {"": 1.0, "line": log_odds(chance), "line's log": math.log(chance)}
    if reading.is_yes_or_no:
        clear = abs(weighed(weights["verdict"], verdict_features(reading)))
        return features | {"yes or no": 1.0, "verdict": math.log(chance_of(clear))}
    skimmed, short = set(terms(reading.found.text[slice(*reading.skim.span)])), set(terms(reading.span))
    agreement = len(skimmed & short) / max(1, len(skimmed | short))
    return features | {"span": math.log(reading.close.span_chance + 1e-6), "spans agree": agreement}


def _short_of(reading: Reading, weights: dict[str, Any]) -> str | None:
    """Without the checker, a yes or a no would be little more than a guess, so none is given."""
    if not reading.is_yes_or_no:
        return reading.span or None
    if reading.affirms is None:
        return None
    return "Yes" if weighed(weights["verdict"], verdict_features(reading)) > 0 else "No"


def _until_sure(ranked: Ranked, needed: float) -> Ranked:
    """The fewest lines that surely hold the answer, if any does. None unless they reach the chance needed."""
    shown, total = Ranked(), sum(chance for chance, _ in ranked)
    for pair in ranked[:_MOST_QUOTED]:
        if sum(chance for chance, _ in shown) < SURE * total:
            shown.append(pair)
    return shown if sum(chance for chance, _ in shown) >= needed else []


def _exception_to(reading: Reading, read: Read) -> Reading | None:
    """The line of the same document that likely qualifies a yes or a no, or else the rest of its clause."""
    if not reading.is_yes_or_no:
        return None
    own = reading.found
    others = [x for x in read.skimmed if x.line.source.path == own.source.path and x.line.text != own.text]
    qualifying = sorted((x for x in others if x.skim.qualifies > 0), key=lambda x: -x.skim.qualifies)
    following = (x for x in others if f"{own.text} {x.line.text}" in own.source.text)
    return next(chain(qualifying, following), None)


def _has_references(question: Question, line: Line) -> bool:
    """A numbered part that is asked about, and is no section here, must at least be spoken of."""
    source = line.source
    if not question.references or source.url:
        return True
    own = {each.label for each in find_references(f"{source.title}\n{source.section}\n{source.text}")}
    own |= {canonical(paragraph.partition(" ")[0]) for paragraph in source.text.split("\n")}
    return any(reference.label in own for reference in question.references)
