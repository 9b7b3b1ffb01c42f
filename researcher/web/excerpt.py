"""Embedding is the slow step of a web answer, so a long page is cut down to what bears on the question."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from researcher.core.document import Paragraph, Table
from researcher.language.words import content_terms

_PIECE_CHARS = 1200


class _Piece(NamedTuple):
    text: str
    table: Table | None  # which it is a row of
    row: tuple[str, ...]


def excerpt(blocks: Sequence[Paragraph | Table], wanted: str, budget: int) -> list[Paragraph | Table]:
    """About `budget` characters of whole paragraphs and rows, in their own order."""
    pieces = [piece for block in blocks for piece in _pieces(block)]
    scores = _scores([piece.text for piece in pieces], set(content_terms(wanted)))
    kept = []
    for index in sorted(range(len(pieces)), key=lambda index: -scores[index]):
        if len(pieces[index].text) <= budget:
            budget -= len(pieces[index].text)
            kept.append(index)
    cut: list[Paragraph | Table] = []
    for table, group in groupby((pieces[index] for index in sorted(kept)), lambda piece: piece.table):
        if table:
            cut.append(replace(table, rows=tuple(piece.row for piece in group)))
        else:
            cut += (Paragraph(piece.text) for piece in group)
    return cut


def _pieces(block: Paragraph | Table) -> Iterator[_Piece]:
    """A row too long to be one piece can only be prose set in a table."""
    table = block if isinstance(block, Table) else None
    for row in block.rows if isinstance(block, Table) else [(block.text,)]:
        if len(line := " | ".join(row)) <= _PIECE_CHARS:
            yield _Piece(line, table, row)
        else:
            yield from (_Piece(part, None, ()) for part in textwrap.wrap(line, _PIECE_CHARS))


def _scores(texts: list[str], wanted: set[str]) -> list[float]:
    """Rare words count for more. A match lifts its neighbours, which often hold the figure itself."""
    shared = [wanted.intersection(content_terms(text)) for text in texts]
    counts = Counter(term for terms in shared for term in terms)
    own = [sum(math.log(1 + len(texts) / counts[term]) for term in terms) for terms in shared]
    return [score + max(own[max(0, index - 1) : index + 2]) / 2 for index, score in enumerate(own)]
