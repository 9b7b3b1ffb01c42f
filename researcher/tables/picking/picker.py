"""Which cells of one table a question wants, and what is to be done with them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import TypeVar

import numpy as np

from researcher.language.dates import years_in
from researcher.models.catalogue import PICKER
from researcher.models.encoder import Encoder, Vectors
from researcher.models.encoders import Encoders
from researcher.tables.cells import Cell, Cells
from researcher.tables.picking.channels import CHANNELS, CHOICES, OF_TWO
from researcher.tables.picking.views import Span, View, plain, question_view

K = TypeVar("K")
_BEAM, _UNLIKELY = 4, 0.02
Operand = tuple[float, tuple[Cell, ...]]  # with its chance


@dataclass(frozen=True, slots=True)
class Scores:
    """Of one question beside one view."""

    tokens: Vectors
    starts: tuple[int, int]  # of the question's tokens, and of the view's
    question: str
    words: dict[Span, Span]

    def of(self, channel: str, span: Span, *, in_question: bool = False) -> float:
        start = self.starts[not in_question]
        return float(self.tokens[start + span[0] : start + span[1], CHANNELS[channel]].mean())

    def whole(self, channel: str) -> float:
        return float(self.tokens[0, CHANNELS[channel]])

    def chances(self, choice: str) -> dict[str, float]:
        return softmax({option: self.whole(f"{choice} {option}") for option in CHOICES[choice]})

    @property
    def lacking(self) -> str:
        """The run of the question's words that most likely names what the table doesn't have."""
        spans = list(self.words)
        sums = np.cumsum([0, *(self.of("lacking", self.words[x], in_question=True) for x in spans)])
        runs = ((first, last) for last in range(len(spans)) for first in range(last + 1))
        first, last = max(runs, key=lambda run: sums[run[1] + 1] - sums[run[0]])
        return self.question[spans[first][0] : spans[last][1]].strip(" ?.,;:!")


@dataclass(frozen=True, slots=True)
class Pick:
    chance: float
    operation: str
    first: tuple[Cell, ...]
    second: tuple[Cell, ...] = ()
    averaged: bool = False


class Picker:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.tokenize = lru_cache(50_000)(encoder.token_ids)

    def score(self, question: str, views: Sequence[View]) -> list[Scores]:
        ids, words = question_view(self.tokenize, question)
        scored = self._encoder.score_pairs([(ids, view.ids) for view in views])
        return [Scores(tokens, starts, question, words) for tokens, starts in scored]


def picks(scores: Scores, view: View, source: Cells) -> list[Pick]:
    """The likeliest first. What is left of the chance is that the table doesn't answer."""
    operations, pooling = scores.chances("operation"), scores.chances("pooling")
    firsts, seconds = (list(_operands(scores, view, source, each)) for each in ("first", "second"))
    years, found = set(years_in(plain(scores.question))), []
    for operation in sorted(CHOICES["operation"][2:], key=lambda each: -operations[each])[:_BEAM]:
        options: dict[tuple[tuple[Cell, ...], tuple[Cell, ...]], float] = defaultdict(float)
        for (one, first), (other, second) in product(firsts, seconds if operation in OF_TWO else [(1.0, ())]):
            if _suits(operation, first, second):
                options[_later_first(operation, first, second)] += one * other
        # The model says how likely the operation is. Its operands are the likeliest that could be.
        total = sum(options.values()) + _UNLIKELY
        dated = {x: chance for x, chance in options.items() if _has_years(x[0] + x[1], years)}
        total = sum(dated.values()) + _UNLIKELY if dated else total
        found += [
            Pick(
                operations[operation] * chance / total,
                operation,
                *each,
                pooling["averaged"] > pooling["added"],
            )
            for each, chance in (dated or options).items()
        ]
    return sorted(found, key=lambda pick: -pick.chance)[: _BEAM * _BEAM]


def _suits(operation: str, first: tuple[Cell, ...], second: tuple[Cell, ...]) -> bool:
    if not second:
        return (len(first) == 1) == (operation == "cell")
    is_part = operation in ("share", "ratio") and set(first) < set(second)
    return is_part or (first != second and (len(first) == len(second) or not set(first) & set(second)))


def _later_first(
    operation: str, first: tuple[Cell, ...], second: tuple[Cell, ...]
) -> tuple[tuple[Cell, ...], tuple[Cell, ...]]:
    """A change over time runs forward, however the question orders the years."""
    is_backward = second and first[0].years and first[0].years < second[0].years
    return (
        (second, first) if is_backward and operation in ("difference", "growth", "cagr") else (first, second)
    )


def _has_years(cells: tuple[Cell, ...], years: set[int]) -> bool:
    return years <= {year for cell in cells for year in (*cell.years, *years_in(cell.name))}


def _operands(scores: Scores, view: View, source: Cells, channel: str) -> Iterator[Operand]:
    rows, columns = (
        _sets({n: scores.of(channel, span) for n, span in spans.items()})
        for spans in (view.rows, view.columns)
    )
    for (some, one), (others, other) in product(rows.items(), columns.items()):
        cells = tuple(filter(None, (source.cell(row, column) for row in some for column in others)))
        # Rows that were left out may belong with those that were picked.
        if cells and (view.is_whole or len(some) == 1):
            yield one * other, cells


def _sets(logits: Mapping[int, float]) -> dict[tuple[int, ...], float]:
    """The likeliest sets, where each member has its own log-odds, and there must be one."""
    ranked = sorted(logits, key=lambda n: -logits[n])
    sets = {(n,) for n in ranked[:_BEAM]} | {tuple(sorted(ranked[: n + 1])) for n in range(len(ranked))}
    chances = softmax({each: sum(logits[n] for n in each) for each in sorted(sets)})
    return {each: chances[each] for each in sorted(chances, key=lambda each: -chances[each])[:_BEAM]}


@lru_cache(1)
def _picker(encoder: Encoder) -> Picker:
    return Picker(encoder)


def picker_of(encoders: Encoders) -> Picker:
    return _picker(encoders.tuned("picker", PICKER))


def softmax(logits: Mapping[K, float]) -> dict[K, float]:
    top = max(logits.values(), default=0)
    odds = {key: math.exp(logit - top) for key, logit in logits.items()}
    total = sum(odds.values())
    return {key: each / total for key, each in odds.items()}
