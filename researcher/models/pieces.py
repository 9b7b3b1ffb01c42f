"""A text as an encoder's tokens, each with its place in the text."""

import re
from functools import lru_cache
from typing import NamedTuple

from researcher.models.encoder import Encoder

_PIECE = re.compile(r" ?(?:\w{1,40}|\S)")
_MOST_CHARS = 3200


class Tokens(NamedTuple):
    """With the offsets of the word or sign that each is a part of."""

    ids: list[int]
    starts: list[int]
    ends: list[int]


class Pieces:
    def __init__(self, encoder: Encoder) -> None:
        self._ids = lru_cache(50_000)(encoder.token_ids)
        self._remembered = lru_cache(1024)(self._cut)  # one question reads a line several times

    def __call__(self, text: str) -> Tokens:
        return self._remembered(text)

    def _cut(self, text: str) -> Tokens:
        """Word by word, since the tokenizer gives no offsets."""
        found = Tokens([], [], [])
        for piece in _PIECE.finditer(f" {text[:_MOST_CHARS]}"):
            ids = self._ids(piece[0])
            found.ids.extend(ids)
            found.starts.extend([piece.start() + piece[0].startswith(" ") - 1] * len(ids))
            found.ends.extend([piece.end() - 1] * len(ids))
        return found
