"""The first ranking: vectors, keywords, codes and the document named, each from 0 to 1, added up."""

from collections.abc import Collection as Many

import numpy as np

from researcher.language.questions import Question
from researcher.models.encoders import Encoders
from researcher.retrieval.scope import Scope
from researcher.store.collection import Collection
from researcher.store.probes import Keywords, Near, among

Signals = dict[int, dict[str, float]]  # by passage, what each signal adds
WEIGHTS = {"vector": 0.55, "keyword": 0.45, "document": 1.0, "exact": 1.0}
_REST = 0.6  # inside a named document, the share of the rest of the question, against all of it
_RARE = 30  # passages; a phrase in more of them pins none down


def fuse(
    encoders: Encoders,
    collection: Collection,
    question: Question,
    scope: Scope,
    allowed: Many[int] | None,
    depth: int,
) -> Signals:
    def probes(text: str, documents: Many[int] | None) -> tuple[Keywords, Near]:
        vector = encoders.embedder_for(collection).embed_query(text)
        return Keywords.of(text, 4 * depth, documents), Near(vector.tobytes(), depth, among(documents))

    rest = scope.rest or question
    searches = [
        probes(question.text, allowed),
        *([probes(rest.text, scope.strength)] if scope.strength else []),
    ]
    exact = [Keywords((phrase,), _RARE + 1, among(allowed)) for phrase in rest.quotations + rest.codes]
    # Two calls to the store: every search, then every passage that they found.
    rankings = collection.rankings([*searches[0], *searches[-1], *exact])
    passages = collection.passages({id for hits in rankings.values() for id, _ in hits[:depth]})
    signals = _similar(collection, *searches[0])
    inside = _similar(collection, *searches[1]) if scope.strength else {}
    for hits in (rankings[probe] for probe in exact):
        for id, _ in hits if len(hits) <= _RARE else ():
            found = signals.setdefault(id, {})
            found["exact"] = found.get("exact", 0) + 1 / len(exact)
    fused: Signals = {}
    for id, stored in passages.items():
        if id not in signals and id not in inside:
            continue
        if allowed is not None and stored.document_id not in allowed:
            continue
        found = fused[id] = signals.get(id, {})
        if strength := scope.strength.get(stored.document_id):
            share = _REST if rest != question else 0
            for name in ("vector", "keyword"):
                found[name] = (1 - share) * found.get(name, 0) + share * inside.get(id, {}).get(name, 0)
            found["document"] = strength
    return {id: {name: WEIGHTS[name] * x for name, x in found.items() if x} for id, found in fused.items()}


def _similar(collection: Collection, keywords: Keywords, near: Near) -> Signals:
    by_keyword, cosines = map(dict, collection.rankings([keywords, near]).values())
    vector = np.frombuffer(near.vector, np.float32)
    others = [id for id in list(by_keyword)[: near.k] if id not in cosines]
    top, floor = max(cosines.values(), default=0), min(cosines.values(), default=0)
    # A fixed least spread, so that a handful of passages that are all alike aren't pulled apart.
    floor = min(floor, top - 0.25)
    cosines |= dict.fromkeys(others, floor)
    cosines |= {id: float(each @ vector) for id, each in collection.vectors(others).items()}
    best_keyword = max(by_keyword.values(), default=0) or 1
    return {
        id: {"vector": (cosine - floor) / (top - floor), "keyword": by_keyword.get(id, 0) / best_keyword}
        for id, cosine in cosines.items()
    }
