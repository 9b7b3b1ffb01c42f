"""Which words of a text are which printed words, once the text has been joined, mended and tidied.

Reading only ever drops characters, changes the spacing, or makes a line-end hyphen a real one. So the
printed lines need only travel with their text, in its order, and are matched to it here.
"""

import re
from collections.abc import Iterator

from researcher.core.document import Printed
from researcher.core.positions import Word, pack_words, unpack_words, words_within

_SPACING = re.compile(r"(?: \| |[ \n])*")  # what reading puts between lines and cells


def fitted(text: str, printed: Printed) -> Iterator[tuple[int, int, int, bytes]]:
    """The start and end in `text` of each line, its page, and its words as `text` spells them."""
    end = 0
    for line, page, words in printed:
        start = _SPACING.match(text, end).end()  # type: ignore[union-attr]
        if text.startswith(line, start):
            end = start + len(line)
            yield start, end, page, words
        elif kept := list(_respelled(text, start, line, words)):
            end = kept[-1][1]
            yield kept[0][0], end, page, pack_words(kept)


def _respelled(text: str, end: int, line: str, words: bytes) -> Iterator[Word]:
    for first, last, box in unpack_words(words):
        start = stop = end + text.startswith(" ", end)
        if text.startswith(word := line[first:last], start):
            stop += len(word)
        else:
            for character in word:
                stop += text.startswith((character, "-") if character == "\u00ad" else character, stop)
        if stop > start:
            end = stop
            yield start, stop, box


def between(text: str, printed: Printed, start: int, end: int) -> Printed:
    """The lines of `text[start:end]`."""
    if start == 0 and end >= len(text):
        return printed
    kept = []
    for first, last, page, words in fitted(text, printed):
        if first >= end:
            break
        if start <= first and last <= end:
            kept.append((text[first:last], page, words))
        elif last > start and (part := words_within(words, start - first, end - first)):
            kept.append((text[first + part[0][0] : first + part[-1][1]], page, pack_words(part)))
    return tuple(kept)
