"""Drop near-duplicates, and prefer a passage that adds something (maximal marginal relevance)."""

from collections.abc import Sequence

from researcher.language.words import words
from researcher.retrieval.hits import Hit

_DUPLICATE = 0.9
_REDUNDANCY = 0.3


def varied(ranked: Sequence[Hit], k: int, *, mmr: bool) -> list[Hit]:
    """Likeness is shared wording, not meaning: two clauses on one topic are both wanted."""
    waiting = list(ranked[: 2 * k + 10])
    wording = {
        id(e): set(zip(said := words(e.source.text), said[1:], strict=False)) or {(e.source.text, "")}
        for e in waiting
    }
    numbers = {id(e): {word for word in words(e.source.text) if word[0].isdigit()} for e in waiting}
    repeated = dict.fromkeys(wording, 0.0)
    chosen: list[Hit] = []
    while waiting and len(chosen) < k:
        best = max(waiting, key=lambda e: e.score - (_REDUNDANCY * repeated[id(e)] if mmr else 0))
        chosen.append(best)
        remaining = []
        for other in waiting:
            shared = len(wording[id(other)] & wording[id(best)]) / len(wording[id(other)])
            repeated[id(other)] = max(repeated[id(other)], shared)
            # Near twins that differ in a figure are the very thing that a reader must see.
            if other is not best and not (
                shared >= _DUPLICATE
                and numbers[id(other)] <= numbers[id(best)]
                and (shared == 1 or other.document_id == best.document_id)
            ):
                remaining.append(other)
        waiting = remaining
    return chosen
