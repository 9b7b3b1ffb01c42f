"""Read a whole document for one kind of clause: whether it has one, which lines, and how sure that is.

The word model goes through every line, the spotter through its shortlist, and weights that were fitted on
contracts which neither had seen make chances of their scores: `python -m training.clauses.fit`.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from researcher.clauses.kinds import LABELS, MARKS
from researcher.clauses.spotter import Spotted, Spotter, shortlist
from researcher.clauses.wording import LINES_FILE, line_features, load
from researcher.language.lines import Line
from researcher.models.encoder import Vectors
from researcher.models.weights import Features, chance_of, fitted, log_odds, weighed

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True, slots=True)
class Candidate:
    position: int  # among the document's lines
    line: Line
    by_words: Vectors
    spotted: Spotted
    chance: float = 0.0  # that it is of the kind

    def scores(self, label: str) -> Features:
        return {"words": float(self.by_words[LABELS[label]]), "spotter": self.spotted.log_odds(label)}


@dataclass(frozen=True, slots=True)
class Found:
    kind: str
    candidates: list[Candidate]  # the likeliest first
    chance: float  # that the document has such a clause at all

    @property
    def is_there(self) -> bool:
        return self.chance > 1 / 2

    @property
    def likely(self) -> list[Candidate]:
        """The best line, and the others that more likely are of the kind than not."""
        return [x for n, x in enumerate(self.candidates) if not n or x.chance > 1 / 2] * self.is_there


class Finder:
    """For one document. It remembers what it has read, so each further kind costs little."""

    def __init__(
        self,
        spotter: Spotter,
        lines: Sequence[Line],
        by_words: Vectors | None = None,
        weights: dict[str, Any] | None = None,
    ) -> None:
        self.lines, self._spotter = lines, spotter
        self.weights = fitted(WEIGHTS_FILE) if weights is None else weights
        features = (line_features(line, n) for n, line in enumerate(lines))
        self._by_words = load(LINES_FILE).log_odds(features) if by_words is None else by_words
        self._spotted: dict[int, Spotted] = {}

    def find(self, kind: str) -> Found:
        listed = self.read(shortlist(self._by_words[:, LABELS[kind]]))
        chances = [chance_of(weighed(self.weights["line"], x)) for x in line_evidence(kind, listed)]
        ranked = sorted(
            (
                Candidate(x.position, x.line, x.by_words, x.spotted, c)
                for x, c in zip(listed, chances, strict=True)
            ),
            key=lambda each: -each.chance,
        )
        if not ranked:
            return Found(kind, [], 0.0)
        return Found(kind, ranked, chance_of(weighed(self.weights["there"], self.presence(kind, ranked))))

    def read(self, positions: Iterable[int]) -> list[Candidate]:
        wanted = list(positions)
        new = [n for n in wanted if n not in self._spotted]
        self._spotted |= zip(new, self._spotter.read([self.lines[n] for n in new]), strict=True)
        return [Candidate(n, self.lines[n], self._by_words[n], self._spotted[n]) for n in wanted]

    def presence(self, kind: str, ranked: Sequence[Candidate]) -> Features:
        best, *others = ranked
        alone = word_evidence(self._by_words[:, LABELS[kind]])
        return {
            "": 1.0,
            kind: 1.0,
            "best line": log_odds(best.chance),
            "other lines": sum(each.chance for each in others),
            "spotter": max(each.spotted.log_odds(kind) for each in ranked),
            "words alone": weighed(self.weights["by words"][kind], alone),
            "length": alone["length"],
        }

    def holds(self, trait: str, lines: Sequence[Candidate]) -> float:
        """The chance of a trait, such as that the clause denies the statement, by its lines."""
        return chance_of(weighed(self.weights["trait"], trait_evidence(trait, lines)))

    def is_quoted_rightly(self, found: Found) -> float:
        """The chance that the likely lines hold the clause, if there is one."""
        return chance_of(weighed(self.weights["quoted"], quoting_evidence(found)))


def line_evidence(kind: str, listed: Sequence[Candidate]) -> list[Features]:
    scores = [x.scores(kind) | ({"value": x.spotted.peak(kind)} if kind in MARKS else {}) for x in listed]
    best = {name: max(each[name] for each in scores) for name in ("words", "spotter") if scores}
    return [
        {"": 1.0, kind: 1.0, **each, **{f"{name}, behind by": top - each[name] for name, top in best.items()}}
        for each in scores
    ]


def word_evidence(scores: Vectors) -> Features:
    """What the word model alone says of a document."""
    return {"": 1.0, "best": float(scores.max()), "length": math.log(len(scores))}


def trait_evidence(trait: str, lines: Sequence[Candidate]) -> Features:
    total = sum(each.chance for each in lines) or 1
    sort = "denial" if trait.endswith(" denied") else "detail"
    return {trait: 1.0} | {
        f"{name}, of a {sort}": sum(each.chance * each.scores(trait)[name] for each in lines) / total
        for name in ("words", "spotter")
    }


def quoting_evidence(found: Found) -> Features:
    rest = sum(each.chance for each in found.candidates[1:] if each.chance <= 1 / 2)
    missed = math.prod(1 - each.chance for each in found.likely)
    return {"": 1.0, "likely lines": log_odds(1 - missed), "lines left out": rest}
