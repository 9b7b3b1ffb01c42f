"""An encoder that we have tuned to read a passage beside a question, and to judge each line of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from researcher.models.encoder import Encoder, Vectors
from researcher.models.pieces import Pieces, Tokens

ANSWERS, START, END, BRIDGES, QUALIFIES, YES, NO = range(7)  # what it scores each token for
MOST_TOKENS, MOST_QUESTION_TOKENS, MOST_SPAN_TOKENS = 400, 100, 45
_FRAME_TOKENS, _MOST_RUN = 4, 512  # a line that is longer than all the room may overrun it this far
_SPANS = np.tril(np.triu(np.ones((_MOST_RUN, _MOST_RUN), bool)), MOST_SPAN_TOKENS)  # by start and end


@dataclass(frozen=True, slots=True)
class Judgement:
    """Of one line, in log-odds against there being no such line at all."""

    answers: float  # or leads to the answer
    qualifies: float  # it is an exception to the line that answers
    bridges: float  # against its answering outright: it gives a name to look the answer up by
    yes: float  # chances, which leave the rest to a question that is not a yes-or-no one
    no: float
    span: tuple[int, int]  # the few words that answer, as offsets
    span_chance: float  # among this line's spans
    margin: float  # of that span over none


class LineModel:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.tokens = Pieces(encoder)

    def judge(self, readings: Sequence[tuple[str, Sequence[str]]]) -> list[list[Judgement | None]]:
        """Each reading is a question, a heading and some lines. An empty line gets None.

        Lines that don't fit together are read in several goes, each under the heading.
        """
        goes: list[tuple[int, list[int], list[Tokens]]] = []
        for n, (question, texts) in enumerate(readings):
            asked = self.tokens(question[-MOST_QUESTION_TOKENS * 8 :]).ids[-MOST_QUESTION_TOKENS:]
            heading, *rest = map(self.tokens, texts)
            goes.append((n, asked, [heading]))
            room = whole = MOST_TOKENS - _FRAME_TOKENS - len(asked) - len(heading.ids)
            for line in rest:
                if len(line.ids) > room and room < whole:
                    goes.append((n, asked, [heading]))
                    room = whole
                goes[-1][2].append(line)
                room -= len(line.ids)
        pairs = [(asked, [id for line in lines for id in line.ids]) for _, asked, lines in goes]
        judged: list[list[Judgement | None]] = [[None] for _ in readings]
        for (n, _, lines), (first, scores) in zip(
            goes, self._encoder.score_tokens(pairs, _MOST_RUN), strict=True
        ):
            parts = np.split(scores, np.cumsum([len(line.ids) for line in lines]))[1:-1]
            null = float(first[START] + first[END])
            judged[n] += [
                _judged(x, line, null) if len(x) else None for x, line in zip(parts, lines[1:], strict=True)
            ]
        return judged


def _judged(scores: Vectors, tokens: Tokens, null: float) -> Judgement:
    pooled = np.logaddexp.reduce(scores, axis=0)
    verdict = np.exp([0, *scores[:, [YES, NO]].mean(axis=0)])
    spans = np.exp(scores[:, START, None] + scores[None, :, END] - pooled[START] - pooled[END])
    spans *= _SPANS[: len(spans), : len(spans)]
    start, end = np.unravel_index(spans.argmax(), spans.shape)
    return Judgement(
        answers=float(pooled[ANSWERS]),
        qualifies=float(pooled[QUALIFIES]),
        bridges=float(scores[:, BRIDGES].mean()),
        yes=float(verdict[1] / verdict.sum()),
        no=float(verdict[2] / verdict.sum()),
        span=(tokens.starts[start], tokens.ends[end]),
        span_chance=float(spans[start, end]),
        margin=float(scores[start, START] + scores[end, END]) - null,
    )
