"""The keys that the words of a text could be spellings of."""

import string
from collections.abc import Iterator
from dataclasses import dataclass

from researcher.knowledge.mentions.lookup_keys import WORD, key_of_word
from researcher.language.words import is_unspaced

Span = tuple[int, int]
_MOST_JOINED = 10  # an account number, typed in groups
_SHORTEST_PART, _SHORTEST_SLIP, _LONGEST_WORD = 5, 6, 64


@dataclass(frozen=True, slots=True)
class Spelling:
    key: str
    span: Span
    capital: bool  # typed with one, where no sentence begins
    words: int = 1


def as_typed(text: str) -> Iterator[Spelling]:
    """Each word, and each run of words joined up: "AB 12-34" is "ab1234"."""
    found = [(key_of_word(text[start:end]), start, end) for start, end in _word_spans(text)]
    for first, (_, start, _) in enumerate(found):
        opens = text[:start].rstrip(" \"“'(¿¡")[-1:] in ".!?\n"
        key = ""
        for count, (word, last_start, end) in enumerate(found[first : first + _MOST_JOINED], 1):
            key += word
            capital = text[start].isupper() and text[last_start].isupper() and (count > 1 or not opens)
            yield Spelling(key, (start, end), capital, count)


def parts_of(word: str) -> set[str]:
    """What a domain, a plural or a compound could be made from."""
    word = word[:_LONGEST_WORD]
    return {word[a:b] for a in range(len(word)) for b in range(a + _SHORTEST_PART, len(word) + 1)}


def slips_of(word: str) -> set[str]:
    """The words that are one slip of the finger away, or that have an umlaut where this has "ue"."""
    if not _SHORTEST_SLIP <= len(word) <= _LONGEST_WORD // 2:
        return set()
    found = {word.replace("ae", "a").replace("oe", "o").replace("ue", "u")}
    for cut in range(1, len(word) + 1):
        head, tail = word[:cut], word[cut:]
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + letter + rest for letter in string.ascii_lowercase for rest in (tail, tail[1:])}
    return {each for each in found if len(each) >= _SHORTEST_SLIP}


def _word_spans(text: str) -> Iterator[Span]:
    """In a script without spaces, any letter may begin a word."""
    for match in WORD.finditer(text):
        start = match.start()
        if is_unspaced(match[0]):
            for position in range(start + 1, match.end()):
                if is_unspaced(text[position - 1 : position + 1]):
                    yield start, position
                    start = position
        yield start, match.end()
