"""The keys under which a mention is stored and looked up, the same however it is typed."""

import re
import unicodedata
from decimal import Decimal
from itertools import pairwise

from researcher.language.dates import YEAR
from researcher.language.quantities import every_reading
from researcher.language.words import fold

# Accents and invisible characters don't end a word.
WORD = re.compile(r"[^\W_](?:[^\W_]|[\u00ad\u0300-\u036f\u200b-\u200f\u2060\ufeff])*")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_TELLING_DIGITS = 6  # the end of a phone or account number, which is the same under any prefix


def key_of_word(word: str) -> str:
    return word.lower() if word.isascii() else fold(_INVISIBLE.sub("", word)).translate(_UNACCENTED)


def name_words(text: str) -> list[str]:
    return [key_of_word(word) for word in WORD.findall(text)]


def keys_of(text: str, kind: str) -> set[str]:
    """A name is found by each word, and by each pair run together, which is also how a domain spells it."""
    if kind == "amount":
        return {key for key, _, _ in number_keys(text)}
    words = name_words(text)
    whole = "".join(words)
    if kind in ("phone", "account"):
        return {whole[start:] for start in range(len(whole) - _TELLING_DIGITS + 1)}
    if kind == "identifier":
        return {whole, *(run for run in re.findall(r"\d{4,}", text) if not YEAR.fullmatch(run))}
    if kind in ("email", "domain"):
        return {"".join(name_words(label)) for label in text.rpartition("@")[2].split(".")[:-1]}
    return {key for key in (*words, *map("".join, pairwise(words))) if len(key) > 1}


def number_keys(text: str) -> set[tuple[str, int, int]]:
    """Each number with its span, in every way that it can be read: "1.250" is both 1250 and 1.25."""
    text = "".join(str(unicodedata.decimal(c, c)) for c in text) if not text.isascii() else text
    return {(_number_key(value), start, end) for value, start, end in every_reading(text)}


def _number_key(value: Decimal) -> str:
    return f"#{abs(value).normalize():f}"
