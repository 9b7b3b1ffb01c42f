"""An encoder tuned to say what each word of a question is to a formula, if anything."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

import numpy as np

from researcher.models.encoder import Encoder, Vectors
from researcher.models.encoders import Encoders
from researcher.models.pieces import Pieces

FUNCTIONS = ("average", "sum", "change", "growth", "cagr")
CHOICES = {
    "kind": ("other", "stated", "computed"),  # of the whole question; the rest are of each word
    "role": (
        *("", "item", "more", "owner", "period", "number", "open", "close", "group"),
        *("plus", "minus", "times", "over", "percent", "percent of", *FUNCTIONS),
    ),
    "part": ("asked", "name", "definition"),
    "reach": ("near", "whole"),  # of a function: the item beside it, or all that is asked
}
_NAMES = [f"{choice} {option}" for choice, options in CHOICES.items() for option in options]
CHANNELS = {name: n for n, name in enumerate(_NAMES)}
MOST_TOKENS = 300


@dataclass(frozen=True, slots=True)
class Token:
    role: str
    text: str
    part: str = "asked"
    is_whole: bool = False
    before: str = ""  # the word before it


@dataclass(frozen=True, slots=True)
class Tagged:
    kinds: dict[str, float]
    tokens: tuple[Token, ...]
    chance: float  # of the least sure word's role


class FormulaTagger:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._pieces = encoder, Pieces(encoder)
        self.read = lru_cache(256)(self._read)

    def words(self, text: str) -> tuple[list[int], dict[tuple[int, int], int]]:
        """Its tokens, and for each word's place in the text, its first token."""
        pieces = self._pieces(text)
        places = list(zip(pieces.starts, pieces.ends, strict=True))[:MOST_TOKENS]
        firsts = {place: n for n, place in reversed(list(enumerate(places)))}
        return pieces.ids[:MOST_TOKENS], dict(sorted(firsts.items()))

    def _read(self, question: str) -> Tagged:
        ids, firsts = self.words(question)
        scores, (_, start) = self._encoder.score_both([], ids)
        rows = scores[[start + n for n in firsts.values()]]
        roles = _chances(rows, "role")
        tags = zip(*(_likeliest(rows, choice) for choice in ("role", "part", "reach")), strict=True)
        kinds = dict(zip(CHOICES["kind"], _chances(scores[:1], "kind")[0].tolist(), strict=True))
        tokens = _joined(question, list(zip(firsts, tags, strict=True)))
        return Tagged(kinds, tokens, float(roles.max(axis=1).min(initial=1)))


@lru_cache(1)
def _tagger(encoder: Encoder) -> FormulaTagger:
    return FormulaTagger(encoder)


def tagger_of(encoders: Encoders) -> FormulaTagger:
    return _tagger(encoders.tuned("formulas"))


def _chances(rows: Vectors, choice: str) -> Vectors:
    logits = rows[:, [CHANNELS[f"{choice} {option}"] for option in CHOICES[choice]]]
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _likeliest(rows: Vectors, choice: str) -> list[str]:
    return [CHOICES[choice][n] for n in _chances(rows, choice).argmax(axis=1)]


def _joined(question: str, words: Sequence[tuple[tuple[int, int], tuple[str, ...]]]) -> tuple[Token, ...]:
    """Each run of words with one role. An item goes on past a remark in the middle of it."""
    tokens: list[Token] = []
    end = 0
    for role, group in groupby(words, lambda word: word[1][0]):
        run = list(group)
        (start, _), (_, part, reach) = run[0]
        text, gap, end = question[start : run[-1][0][1]], question[end:start], run[-1][0][1] if role else end
        if role == "more" and tokens and tokens[-1].role == "item":
            tokens[-1] = replace(tokens[-1], text=tokens[-1].text + (gap and " ") + text)
        elif role in ("open", "close"):
            tokens += [Token(role, question[slice(*place)], part) for place, _ in run]
        elif role:
            before = question[:start].rstrip().rpartition(" ")[2]
            tokens.append(Token("item" if role == "more" else role, text, part, reach == "whole", before))
    return tuple(tokens)
