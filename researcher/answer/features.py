"""What is known of a line before it is read closely: the skimmer's score, the search's, and the words."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from researcher.language.lines import Line
from researcher.language.questions import Question
from researcher.language.words import content_terms, terms
from researcher.models.line_model import Judgement
from researcher.models.weights import Features, log_total

_SIGNALS = ("vector", "keyword", "document")


class Passage(NamedTuple):
    heading: str
    lines: list[tuple[Line, Judgement]]  # those that can be quoted; at least one


def skim_features(question: Question, passages: Sequence[Passage]) -> list[list[Features]]:
    """The passages come in the search's order."""
    sources = [passage.lines[0][0].source for passage in passages]
    signals = [dict(source.signals) for source in sources]
    best_signals = {name: max((each.get(name, 0.0) for each in signals), default=0) for name in _SIGNALS}
    # A section that was asked for has no signals, and is behind nothing.
    signals = [best_signals if x.role == "section" else own for x, own in zip(sources, signals, strict=True)]
    total = log_total(judged.answers for passage in passages for _, judged in passage.lines)
    wording = [[set(terms(f"{x.introduction} {x.plain}")) for x, _ in passage.lines] for passage in passages]
    headings = [
        set(terms(f"{x.heading} {source.about}")) for x, source in zip(passages, sources, strict=True)
    ]
    asked, names = set(question.terms), [set(content_terms(name.text)) for name in question.names]
    holders = Counter(
        term
        for lines, heading in zip(wording, headings, strict=True)
        for x in lines
        for term in asked & (x | heading)
    )
    count = sum(map(len, wording))
    rarity = {term: math.log((count + 2) / (holders[term] + 1)) for term in asked}

    def covered(said: set[str]) -> float:
        return sum(rarity[term] for term in asked & said) / (sum(rarity.values()) or 1)

    def codes_missing(said: set[str]) -> float:
        return sum(not set(code.split()) <= said for code in question.codes)

    found = []
    for rank, (passage, lines, heading) in enumerate(zip(passages, wording, headings, strict=True)):
        around = heading.union(*lines)
        shared = {
            "": 1.0,
            "rank": math.log(1 + rank),
            "passage's share": math.log(sum(math.exp(min(x.answers, 30)) for _, x in passage.lines)) - total,
            "words in the passage": covered(around),
            "names missing": sum(not name <= around for name in names) / max(1, len(names)),
            "codes missing": codes_missing(around),
        } | {f"{name}, behind by": best - signals[rank].get(name, 0.0) for name, best in best_signals.items()}
        found.append(
            [
                shared
                | {
                    "skimmer": judged.answers,
                    "skimmer's margin": judged.margin,
                    "skimmer's share": judged.answers - total,
                    "words in the line": covered(own),
                    "words with the heading": covered(own | heading),
                    "codes missing from the line": codes_missing(own | heading),
                    "codes in the line": float(bool(question.codes) and not codes_missing(own | heading)),
                    "length": math.log(1 + len(own)),
                }
                for (_, judged), own in zip(passage.lines, lines, strict=True)
            ]
        )
    most = max((each["words with the heading"] for lines in found for each in lines), default=0)
    return [[x | {"words, behind by": most - x["words with the heading"]} for x in lines] for lines in found]
