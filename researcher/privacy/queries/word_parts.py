"""The part that each word plays in a question, in the languages of `word_parts.toml`."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from researcher.knowledge.mentions.lookup_keys import key_of_word

Part = Literal["filler", "own", "pivot", "outside", "vague", "subject"]
_CLOSED: tuple[Part, ...] = ("own", "pivot", "filler")
_BY_STEM: tuple[Part, ...] = ("outside", "vague")
_LONGEST_ENDING = 5
_CLAUSE_BREAK = re.compile(r"[,;:?!—–()]|\.\s|\s-\s")
# "C++", "3.12", "node.js" and "e-bike" are one word each; an apostrophe divides.
_LETTERS = r"[\w\u00ad\u0300-\u036f\u0900-\u0dff\u200b-\u200f\u2060\ufeff]+"
_WORD = re.compile(rf"[$€£¥]?{_LETTERS}(?:(?:[-./&@]|(?<=\d)[,:](?=\d)){_LETTERS})*[+#%]*")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    end: int
    part: Part
    capital: bool  # and not because a sentence begins


def read_words(question: str) -> list[Word]:
    matches = list(_WORD.finditer(question))
    keys = [key_of_word(match[0]) for match in matches]
    # One language's filler is another's subject: "war", "die", "son".
    language = max(_languages(), key=lambda each: sum(key in each[p] for key in keys for p in _CLOSED))
    words = []
    for match, key in zip(matches, keys, strict=True):
        opens = question[: match.start()].rstrip(" \"“'(¿¡")[-1:] in ".!?:"
        is_acronym = len(key) > 1 and match[0].isupper() and not question.isupper()  # "US", "WHO", "IT"
        capital = is_acronym or (
            match[0][0].isupper() and not opens and len(key) > 1 and not question.isupper()
        )
        words.append(
            Word(match[0], *match.span(), "subject" if is_acronym else _part(key, language), capital)
        )
    return words


def clauses(question: str, words: list[Word]) -> Iterator[list[Word]]:
    clause: list[Word] = []
    for word in words:
        if clause and (word.part == "pivot" or _CLAUSE_BREAK.search(question, clause[-1].end, word.start)):
            yield clause
            clause = []
        clause.append(word)
    yield clause


def _part(key: str, language: dict[str, frozenset[str]]) -> Part:
    stems = {key[: len(key) - cut] for cut in range(min(_LONGEST_ENDING, len(key) // 2) + 1)}
    closed = (part for part in _CLOSED if key in language[part])
    by_stem = (part for part in _BY_STEM if stems & language[part])
    return next(closed, None) or next(by_stem, "subject")


@cache
def _languages() -> list[dict[str, frozenset[str]]]:
    stored = tomllib.loads(Path(__file__).with_name("word_parts.toml").read_text("utf-8"))
    return [{part: frozenset(words.split()) for part, words in parts.items()} for parts in stored.values()]
