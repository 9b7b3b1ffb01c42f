"""The close model: an encoder that says which kinds of clause a line is, and which words are its values."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from researcher.clauses.kinds import LABELS, MARKS
from researcher.clauses.wording import heading_over, lead_to
from researcher.language.lines import Line
from researcher.models.encoder import Encoder, Vectors
from researcher.models.pieces import Pieces, Tokens

_MOST_CONTEXT, _MOST_TOKENS = 48, 220  # tokens
_SHORTLIST = 5  # lines of a document, for each kind; a labelled one is among so many 97 times in 100
_HOPELESS = -4.5  # the word model's log-odds, below which only the best line is read


@dataclass(frozen=True, slots=True)
class Spotted:
    tokens: Tokens
    whole: Vectors
    scores: Vectors  # a row for each token

    def log_odds(self, label: str) -> float:
        return float(self.whole[LABELS[label]])

    def peak(self, mark: str) -> float:
        """The log-odds of the word that most likely has the mark."""
        return float(self.scores[:, MARKS[mark]].max(initial=-30))

    def marked(self, mark: str) -> list[tuple[float, int, int]]:
        """The runs of words that more likely have it than not, each with its best word's log-odds."""
        own = zip(self.scores[:, MARKS[mark]].tolist(), self.tokens.starts, self.tokens.ends, strict=False)
        words = [max(pieces) for _, pieces in groupby(own, lambda each: each[1])]
        runs = (list(run) for has_it, run in groupby(words, lambda each: each[0] > 0) if has_it)
        return [(max(run)[0], run[0][1], run[-1][2]) for run in runs]

    def within(self, mark: str, start: int, end: int) -> float:
        """The mean log-odds of the words between two offsets."""
        own = [n for n, begins in enumerate(self.tokens.starts) if start <= begins < end]
        return float(self.scores[own, MARKS[mark]].mean()) if own else -30.0


class Spotter:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._pieces = encoder, Pieces(encoder)

    def tokens(self, line: Line) -> tuple[list[int], Tokens]:
        context = self._pieces(f"{heading_over(line)}: {lead_to(line)}").ids[:_MOST_CONTEXT]
        return context, Tokens(*(each[:_MOST_TOKENS] for each in self._pieces(line.plain)))

    def read(self, lines: Sequence[Line]) -> list[Spotted]:
        pairs = [self.tokens(line) for line in lines]
        scored = self._encoder.score_pairs([(context, tokens.ids) for context, tokens in pairs])
        return [
            Spotted(tokens, scores.mean(axis=0), scores[start:-1])
            for (_, tokens), (scores, (_, start)) in zip(pairs, scored, strict=True)
        ]


def shortlist(scores: Vectors) -> list[int]:
    """The lines that are worth a close reading, by the word model's scores for one kind."""
    best = np.argsort(-scores, kind="stable")[:_SHORTLIST].tolist()
    return [n for rank, n in enumerate(best) if not rank or scores[n] > _HOPELESS]
