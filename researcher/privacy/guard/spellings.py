"""What the words and figures of a text could be spellings of."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from researcher.knowledge.mentions.lookup_keys import WORD, key_of_word
from researcher.language.words import is_unspaced

Span = tuple[int, int]
_MOST_JOINED = 10  # an account number, typed in groups
_SHORTEST_PART, _SHORTEST_SLIP, _LONGEST_WORD = 5, 5, 64
_MOST_GROUPED = 12  # digits; a longer number is known by its end
_SOUNDING_ALIKE = (("ph", "f"), ("ee", "i"), ("ie", "y"), ("oo", "u"), ("ou", "o"), ("ck", "k"), ("ch", "k"))
_RUSSIAN_ENDINGS = "аеиоуыья"


@dataclass(frozen=True, slots=True)
class Spelling:
    key: str
    span: Span
    capital: bool  # typed with one, where no sentence begins
    words: int = 1


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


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


def near_spellings(word: str) -> set[str]:
    """What a rare word may be a slip, a compound or another case of, or be spelled by ear."""
    endings = _RUSSIAN_ENDINGS if "а" <= word[-1] <= "я" else ""
    declined = {word[:-cut] + ending for cut in (1, 2) for ending in endings if len(word) > _SHORTEST_PART}
    heard = {word.replace(*way) for pair in _SOUNDING_ALIKE for way in (pair, pair[::-1])}
    return parts_of(word) | slips_of(word) | declined | heard


def groupings_of(figure: str) -> set[str]:
    """As typed, run together, and with its digits in other groups: "204577" may be "20-45-77"."""

    def grouped(digits: str) -> Iterator[str]:
        if len(digits) > 1:
            yield digits
        for size in range(2, min(6, len(digits) - 1)):
            yield from (f"{digits[:size]} {rest}" for rest in grouped(digits[size:]))

    digits = re.sub(r"\D", "", figure)
    found = {figure, " ".join(re.findall(r"\d+|[^\W\d_]+", figure))}
    if not re.fullmatch(r"\d+\.\d+", figure):  # 1.25 is not 125
        found.add("".join(WORD.findall(figure)))
    return found | set(grouped(digits[-_MOST_GROUPED:]) if len(digits) > 5 else ())


def spellings_of_day(day: date) -> set[str]:
    days = {str(day.day), f"{day:%d}", *(f"{day.day}{ending}" for ending in ("st", "nd", "rd", "th"))}
    months = {str(day.month), f"{day:%m}", f"{day:%b}", f"{day:%B}"}
    found = {
        f"{day:%Y %m %d}",
        f"{day:%d %m %y}",
        f"{day:%m %d %y}",
        f"{day:%d.%m.%Y}",
        f"{day.day}.{day.month}.{day.year}",
    }
    return found | {f"{a} {b} {day.year}" for d in days for m in months for a, b in ((d, m), (m, d))}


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
