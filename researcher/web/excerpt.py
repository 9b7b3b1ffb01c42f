"""Embedding is the slow step of a web answer, so a long page is cut down to what bears on the question."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from researcher.core.document import Document, Paragraph, Table
from researcher.language.words import content_terms

Block = Paragraph | Table
_PIECE_CHARS = 1200
_PIECE_ROWS = 8


def excerpt(document: Document, wanted: str, budget: int) -> Document:
    """At most `budget` characters of whole paragraphs and rows, in their own order and sections."""
    pieces = [
        (position, piece)
        for position, section in enumerate(document.sections)
        for block in section.blocks
        for piece in _pieces(block)
    ]
    texts = [f"{document.sections[position].heading} {_text(piece)}" for position, piece in pieces]
    if sum(map(len, texts)) <= budget:
        return document
    scores = _scores(texts, set(content_terms(wanted)))
    kept = []
    for index in sorted(range(len(pieces)), key=lambda index: -scores[index]):
        if len(texts[index]) <= budget:
            budget -= len(texts[index])
            kept.append(index)
    blocks: dict[int, list[Block]] = {}
    for position, piece in (pieces[index] for index in sorted(kept)):
        blocks.setdefault(position, []).append(piece)
    return replace(document, sections=[replace(document.sections[n], blocks=blocks[n]) for n in blocks])


def _scores(texts: list[str], wanted: set[str]) -> list[float]:
    """Rare words count for more, and so do the neighbours, which often hold the figure itself."""
    shared = [wanted.intersection(content_terms(text)) for text in texts]
    counts = Counter(term for terms in shared for term in terms)
    own = [sum(math.log(1 + len(texts) / counts[term]) for term in terms) for terms in shared]
    return [score + max(own[max(0, index - 1) : index + 2]) / 2 for index, score in enumerate(own)]


def _pieces(block: Block) -> Iterator[Block]:
    if isinstance(block, Table):
        for start in range(0, len(block.rows), _PIECE_ROWS):
            yield replace(block, rows=block.rows[start : start + _PIECE_ROWS])
    elif len(block.text) <= _PIECE_CHARS:
        yield block
    else:
        yield from map(Paragraph, textwrap.wrap(block.text, _PIECE_CHARS, break_on_hyphens=False))


def _text(block: Block) -> str:
    if isinstance(block, Paragraph):
        return block.text
    return "\n".join(" | ".join(row) for row in (block.header, *block.rows))
