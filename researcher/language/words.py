"""Text as comparable words. The keyword index stores `terms`, so a change here means indexing again."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

from researcher.language.digits import LOWERED, RAISED

# Scripts that put no space between words, or glue their particles on: Thai, kana, Han and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0970-\u0dff"  # their vowel signs are not letters to `\w`
_WORD = re.compile(
    rf"[{UNSPACED}]+|\d+(?:\.\d+)+|[a-z](?:\+\+|#)(?!\w)|[{_INDIC}]+|[^\W_{UNSPACED}{_INDIC}]+"
)
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_BEYOND_LATIN = re.compile(r"[^\W\d\u0000-\u024f\u1e00-\u1eff]")
_ACCENT = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u065f]")
# After a figure or a word, a raised digit is a power or a footnote's mark. In "m²" it is part of a unit.
_SHIFTED = re.compile(
    rf"(?<!(?<![^\W\d])m)(?<!(?<![^\W\d])(?:[kcmd]m|ft))(?<![{RAISED}])[{RAISED}]+|(?<=\d)[{LOWERED}ⁿ]+"
)
_ANY_SHIFTED = re.compile(f"[{RAISED}{LOWERED}ⁿ]")
_NUMBER_DRESSING = re.compile(r"(?<=\d)(?:,(?=\d{3}\b)|\.00\b(?!\.\d))")

CAPITAL = "A-Z" + "".join(c for c in map(chr, (*range(0xC0, 0x530), *range(0x1E00, 0x1F00))) if c.isupper())

STOP_WORDS = frozenset(
    """
    a about all also am an and any anyone anything are as at be been being both but by can could d did do
    does doing each for from get had has have having he her here him his how i if in into is it its just ll
    m many may me might much must my of on or our ours please re s shall she should so some someone
    something such t tell than that the their them then there these they this those to us ve was we were
    what when where whether which while who whom whose why will with would you your
    """.split()  # noqa: SIM905
)


class _Stemmer(threading.local):
    """Snowball's stemmer keeps a buffer, so each thread has its own."""

    def __init__(self) -> None:
        self.english = Stemmer.Stemmer("english", 50_000)


_STEMMER = _Stemmer()


def fold(text: str) -> str:
    """Without case, accents or width variants."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))


def marks_apart(text: str) -> str:
    """So that folding makes "10⁶" the two words 10 and 6, and leaves "rent²" its word."""
    return _SHIFTED.sub(r" \g<0> ", text) if not text.isascii() and _ANY_SHIFTED.search(text) else text


def words(text: str) -> list[str]:
    """Folded words in order. "16,750.00" is "16750", and unspaced scripts come as overlapping pairs."""
    folded = _NUMBER_DRESSING.sub("", fold(marks_apart(text)))
    found: list[str] = _WORD.findall(folded)
    if not is_unspaced(folded):
        return found
    return [piece for word in found for piece in (_pairs(word) if is_unspaced(word) else [word])]


def stems(folded_words: Iterable[str]) -> list[str]:
    stemmed: list[str] = _STEMMER.english.stemWords(folded_words)
    return stemmed


def terms(text: str) -> list[str]:
    """The stem of every word, in order."""
    return stems(words(text))


def content_terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return stems([word for word in words(text) if word not in STOP_WORDS])


def is_unspaced(text: str) -> bool:
    """Whether it has a letter of a script that is written without spaces."""
    return not text.isascii() and bool(_UNSPACED_LETTER.search(text))


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """With no word left in the spans, and every other word where it was."""
    for start, end in spans:
        text = text[:start] + "~" * (end - start) + text[end:]
    return text


def is_latin(text: str) -> bool:
    return text.isascii() or 2 * len(_BEYOND_LATIN.findall(text)) <= sum(map(str.isalpha, text))


def has_english_small_words(text: str) -> bool:
    """Text that is mostly figures or names has too few words to tell by, and passes."""
    found = [word for word in words(text) if word.isalpha() and word in text]
    small = sum(word in STOP_WORDS and len(word) > 1 for word in found)
    return is_latin(text) and (len(found) < 8 or small > len(found) / 10)


@lru_cache(256)
def is_english(text: str) -> bool:
    """Terse English has few small words, so other signs are asked too."""
    if has_english_small_words(text):
        return True
    accented = sum(word.islower() and word.isalpha() and not word.isascii() for word in text.split())
    if accented > 1 or not is_latin(text):
        return False
    import py3langid  # last, since it takes a second to load

    return bool(py3langid.classify(text)[0] == "en")
