"""Embedding is the slow step of a web answer, so a long page is cut down to what bears on the question."""

import math
import textwrap
from collections import Counter

from researcher.language.words import content_terms

_PIECE_CHARS = 1200


def excerpt(text: str, wanted: str, budget: int) -> list[str]:
    """At most `budget` characters of whole paragraphs, in their own order."""
    pieces = [
        piece
        for line in filter(None, map(str.strip, text.splitlines()))
        for piece in ([line] if len(line) <= _PIECE_CHARS else textwrap.wrap(line, _PIECE_CHARS))
    ]
    scores = _scores(pieces, set(content_terms(wanted)))
    kept = []
    for index in sorted(range(len(pieces)), key=lambda index: -scores[index]):
        if len(pieces[index]) <= budget:
            budget -= len(pieces[index])
            kept.append(index)
    return [pieces[index] for index in sorted(kept)]


def _scores(texts: list[str], wanted: set[str]) -> list[float]:
    """Rare words count for more. A match lifts its neighbours, which often hold the figure itself."""
    shared = [wanted.intersection(content_terms(text)) for text in texts]
    counts = Counter(term for terms in shared for term in terms)
    own = [sum(math.log(1 + len(texts) / counts[term]) for term in terms) for terms in shared]
    return [score + max(own[max(0, index - 1) : index + 2]) / 2 for index, score in enumerate(own)]
