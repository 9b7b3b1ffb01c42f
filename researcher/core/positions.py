"""Where words stand: in a document's text, and on its pages.

A layout is stored, so its encoding is part of a collection's format. It is a series of printed lines
(in a table, each line of each cell) in the order of the text. All numbers are unsigned and little-endian.

    a line   8 bytes   the offset of its first word in the document's text (32 bits), its page (16),
                       and how many words follow (16)
    a word   8 bytes   from the lowest bit: whether a space comes before it, unless it is the first (1),
                       its length in characters (15), then its left, top, right and bottom (12 each),
                       in 4,095ths of the page as displayed
"""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

WORD_BYTES, EDGE_BITS, LONGEST_WORD = 8, 12, 0x7FFF
STEPS = (1 << EDGE_BITS) - 1
_LINE, _WORD = struct.Struct("<IHH"), struct.Struct("<H6s")
_LONGEST_LINE = 0xFFFF * WORD_BYTES

Word = tuple[int, int, bytes]  # its start and end in a text, and its edges, still packed


@dataclass(frozen=True, slots=True)
class Span:
    """Offsets into the text that `research show` gives."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Box:
    """Fractions of a PDF page as it is displayed, from its top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


def boxes_within(layout: bytes, span: Span) -> list[Box]:
    """One for each printed line, around those of its words that lie in the span."""
    boxes, at = [], 0
    while at < len(layout):
        offset, page, count = _LINE.unpack_from(layout, at)
        start, at = at + _LINE.size, at + _LINE.size + count * WORD_BYTES
        words = words_within(layout[start:at], span.start - offset, span.end - offset)
        edges = [_edges(packed) for _, _, packed in words]
        # A word that the page's crop cuts off has no area left.
        if seen := [edge for edge in edges if edge[0] < edge[2] and edge[1] < edge[3]]:
            lefts, tops, rights, bottoms = zip(*seen, strict=True)
            boxes.append(Box(page, min(lefts), min(tops), max(rights), max(bottoms)))
    return list(dict.fromkeys(boxes))  # a header over several columns is in the text once for each


def pack_line(offset: int, page: int, words: bytes) -> bytes:
    words = words[:_LONGEST_LINE]
    return _LINE.pack(offset, page, len(words) // WORD_BYTES) + words


def pack_words(words: Iterable[Word]) -> bytes:
    """The first is marked as after a space, so that adding two series of words puts one between them."""
    packed, before = [], None
    for start, end, edges in words:
        packed.append(_WORD.pack(2 * min(end - start, LONGEST_WORD) + (start != before), edges))
        before = end
    return b"".join(packed)


def unspaced(words: bytes) -> bytes:
    """The same words, to follow others with no space between."""
    return words and bytes([words[0] & ~1]) + words[1:]


def unpack_words(words: bytes) -> Iterator[Word]:
    """With offsets from the start of the first."""
    end = 0
    for size, edges in _WORD.iter_unpack(words):
        start = end and end + (size & 1)
        end = start + (size >> 1)
        yield start, end, edges


def words_within(words: bytes, start: int, end: int) -> list[Word]:
    """A word that lies partly inside is shortened, and keeps its whole box."""
    clipped = ((max(first, start), min(last, end), edges) for first, last, edges in unpack_words(words))
    return [word for word in clipped if word[0] < word[1]]


def _edges(packed: bytes) -> list[float]:
    bits = int.from_bytes(packed, "little")
    return [round((bits >> EDGE_BITS * n & STEPS) / STEPS, 4) for n in range(4)]
