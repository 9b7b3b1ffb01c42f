"""The part that each word plays in a question, in the languages of `word_parts.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from researcher.knowledge.mentions.lookup_keys import key_of_word

Part = Literal["filler", "own", "vague", "subject"]
_CLOSED: tuple[Part, ...] = ("own", "filler")
_LONGEST_ENDING = 5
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
    language = _languages()[language_of(question)]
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


def language_of(question: str) -> str:
    """By its small words. One language's filler is another's subject: "war", "die", "son"."""
    keys, known = [key_of_word(word) for word in _WORD.findall(question)], _languages()
    return max(known, key=lambda name: sum(key in known[name][part] for key in keys for part in _CLOSED))


def _part(key: str, language: dict[str, frozenset[str]]) -> Part:
    stems = {key[: len(key) - cut] for cut in range(min(_LONGEST_ENDING, len(key) // 2) + 1)}
    closed = (part for part in _CLOSED if key in language[part])
    return next(closed, "vague" if stems & language["vague"] else "subject")


@cache
def _languages() -> dict[str, dict[str, frozenset[str]]]:
    stored = tomllib.loads(Path(__file__).with_name("word_parts.toml").read_text("utf-8"))
    return {
        name: {part: frozenset(words.split()) for part, words in parts.items()}
        for name, parts in stored.items()
    }
