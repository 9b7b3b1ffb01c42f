"""The first ranking: vectors, keywords and structure, each on a scale from 0 to 1, added up."""

from collections import defaultdict
from collections.abc import Collection as Many
from itertools import pairwise

import numpy as np

from researcher.knowledge.entity_keys import keys_within
from researcher.language.questions import Question
from researcher.language.words import content_terms
from researcher.models.encoders import Encoders
from researcher.retrieval.scope import Scope
from researcher.store.collection import Collection
from researcher.store.probes import Keywords, Near, among

Signals = dict[int, dict[str, float]]  # by passage, what each signal adds
WEIGHTS = {"vector": 0.55, "keyword": 0.45, "document": 1.0, "exact": 0.8, "heading": 0.2, "title": 0.3}
_REST = 0.6  # inside a named document, the share of the rest of the question, against all of it
_PHRASE = 1.5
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
    asked, titled = list(rest.terms), _titled(collection, question.text)
    searches = [
        probes(question.text, allowed),
        *([probes(rest.text, scope.strength)] if scope.strength else []),
    ]
    exact = [Keywords((phrase,), _RARE + 1, among(allowed)) for phrase in rest.quotations + rest.codes]
    pairs = tuple(" ".join(pair) for pair in pairwise(asked)) if scope.strength else ()
    headed = Keywords(pairs, depth, among(scope.strength), in_headings=True)
    # Two calls to the store: every search, then every passage that they found.
    rankings = collection.rankings([*searches[0], *searches[-1], *exact, headed])
    passages = collection.passages({*titled, *(id for hits in rankings.values() for id, _ in hits[:depth])})
    signals = _similar(collection, *searches[0])
    inside = _similar(collection, *searches[1]) if scope.strength else {}
    for hits in (rankings[probe] for probe in exact):
        for id, _ in hits if len(hits) <= _RARE else ():
            found = signals.setdefault(id, {})
            found["exact"] = found.get("exact", 0) + 1 / len(exact) / len(hits) ** 0.25
    for id, share in titled.items():
        signals.setdefault(id, {})["title"] = share
    for id, _ in rankings[headed]:
        inside.setdefault(id, {})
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
        found["heading"] = max((_named(heading, asked) for heading in stored.passage.headings), default=0)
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


def _titled(collection: Collection, question: str) -> dict[int, float]:
    """The passages of each short document whose whole title the question spells out, within no
    longer title.
    """
    spans = keys_within(question)
    by_span: dict[tuple[int, int], list[int]] = defaultdict(list)
    for key, span in spans.items():
        if key in collection.catalogue.titled and content_terms(key):
            by_span[span] += collection.catalogue.titled[key]
    return {
        passage_id: 1 / len(ids) ** 0.5
        for (start, end), ids in by_span.items()
        if not any(a <= start and end <= b and b - a > end - start for a, b in by_span)
        for id in ids
        if len(own := collection.documents[id].passage_ids) <= 2
        for passage_id in own
    }


def _named(heading: str, asked: list[str]) -> float:
    """The share of the heading that the question says, which counts for more where it says it as a phrase."""
    own = [
        term for term in content_terms(heading) if not term[0].isdigit() and term not in ("articl", "section")
    ]
    share = sum(term in asked for term in own) / len(own) if own else 0
    return share * (_PHRASE if set(pairwise(own)) & set(pairwise(asked)) else share)
