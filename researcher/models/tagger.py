"""An encoder tuned to read a question: what kind it is, and which of its words play what part."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from researcher.language.words import UNSPACED
from researcher.models.encoder import Encoder, Vectors

Span = tuple[int, int]
CHOICES = {
    "route": ("RAG", "WEB", "BOTH", "NONE"),
    "count": ("one", "many"),  # of documents that each hold an item
    "steps": ("direct", "chain"),
    "split": ("whole", "parts"),
    # After the question before it:
    "leaning": ("alone", "swap", "fill", "join", "earlier", "later", "other"),
    "joiner": ("", "'s", "for", "of", "in", "with", "under", "at", "about", "on", "from", "to"),
    # After its own short answer: whether that is a post, and whether its holder's name is wanted.
    "holder": ("final", "post", "named"),
}
Mark = Literal["private", "needed", "item"]
Stretch = Literal["inner", "wanted", "kind", "cut"]
_NAMES = [
    *(f"{choice} {option}" for choice, options in CHOICES.items() for option in options),
    *("private", "needed", "item"),
    *(f"{stretch} {edge}" for stretch in ("inner", "wanted", "kind", "cut") for edge in ("start", "stop")),
]
CHANNELS = {name: n for n, name in enumerate(_NAMES)}  # what it scores each token for
# An amount, a code or an address is one word, so that no stretch can end inside it.
_LETTERS = rf"[^\W{UNSPACED}]+"
_WORD = re.compile(
    rf"['’]s\b|[£$€¥#]?{_LETTERS}(?:(?:[-./:&@]|(?<=\d),(?=\d)|['’](?!s\b)){_LETTERS})*[%+#]*|\S"
)
_MOST_WORDS, _MOST_PIECES, _MOST_TOKENS = 120, 8, 250  # of a text; of a word; of a text


class Words(NamedTuple):
    text: str
    spans: list[Span]  # the last is empty, and stands for the end
    ids: list[int]
    firsts: list[int]  # each word's first token; the end's is the token after them all


@dataclass(frozen=True, slots=True)
class Tagged:
    """One text of the two that were read."""

    text: str
    spans: list[Span]
    scores: Vectors  # a row for each of those

    def chances(self, mark: Mark) -> dict[Span, float]:
        chances = 1 / (1 + np.exp(-self.scores[:-1, CHANNELS[mark]]))
        return dict(zip(self.spans, chances.tolist(), strict=False))

    def marked(self, mark: Mark) -> list[Span]:
        """The runs of words that more likely have the mark than not."""
        runs = groupby(self.chances(mark).items(), lambda pair: pair[1] > 0.5)
        found = ([span for span, _ in run] for has_it, run in runs if has_it)
        return [(run[0][0], run[-1][1]) for run in found]

    def stretches(self, name: Stretch) -> Iterator[tuple[float, Span]]:
        """Each with its chance, the likeliest first. An empty one is a place between two words."""
        starts, stops = (_softmax(self.scores[:, CHANNELS[f"{name} {edge}"]]) for edge in ("start", "stop"))
        chances = np.triu(np.outer(starts, stops))
        for flat in np.argsort(-chances, axis=None, kind="stable")[: len(starts)]:
            first, stop = divmod(int(flat), len(starts))
            end = self.spans[stop - 1][1] if stop else 0
            yield float(chances[first, stop]), (self.spans[first][0] if first < stop else end, end)

    def likeliest(self, name: Stretch) -> str:
        return self.text[slice(*next(self.stretches(name))[1])]


@dataclass(frozen=True, slots=True)
class Tags:
    context: Tagged
    question: Tagged
    whole: Vectors

    def chances(self, choice: str) -> dict[str, float]:
        logits = self.whole[[CHANNELS[f"{choice} {option}"] for option in CHOICES[choice]]]
        return dict(zip(CHOICES[choice], _softmax(logits).tolist(), strict=True))

    def choice(self, choice: str) -> str:
        chances = self.chances(choice)
        return max(chances, key=chances.__getitem__)


class Tagger:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._ids = lru_cache(50_000)(encoder.token_ids)
        self.read = lru_cache(256)(self._read)

    def words(self, text: str) -> Words:
        """Of a long text, those at its two ends."""
        found = [match.span() for match in _WORD.finditer(text)]
        found = found if len(found) <= _MOST_WORDS else found[: _MOST_WORDS // 2] + found[-_MOST_WORDS // 2 :]
        words = Words(text, [], [], [])
        for start, end in found:
            if (ids := self._ids(text[start:end][:100])[:_MOST_PIECES]) and len(words.ids) < _MOST_TOKENS - 9:
                words.spans.append((start, end))
                words.firsts.append(len(words.ids))
                words.ids.extend(ids)
        words.spans.append((len(text), len(text)))
        words.firsts.append(len(words.ids))
        return words

    def _read(self, question: str, context: str = "") -> Tags:
        first, second = self.words(context), self.words(question)
        scores, starts = self._encoder.score_both(first.ids, second.ids)
        context_, question_ = (
            Tagged(words.text, words.spans, scores[np.add(words.firsts, start)])
            for words, start in zip((first, second), starts, strict=True)
        )
        return Tags(context_, question_, scores.mean(axis=0))


def turn_context(question: str, short: str) -> str:
    """The turn before, as it is read beside a follow-up."""
    return f"{question} | {short}"


def _softmax(logits: Vectors) -> Vectors:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())
