"""The entity graph as a signal: a name in a good passage leads to the passage that answers the rest."""

import math
from collections.abc import Collection as Many
from dataclasses import replace

from researcher.core.evidence import Evidence
from researcher.knowledge.entity_keys import keys_within
from researcher.language.words import content_terms, terms
from researcher.resources import Resources
from researcher.retrieval.query import without
from researcher.retrieval.reranking import best_first, relevance, with_signal
from researcher.store import embeddings, entities, keywords, passages, vectors
from researcher.store.collection import Collection

_SEEDS, _HOPS = 2, 2
_MOST_NAMES, _MOST_HOLDERS, _READ, _KEPT = 25, 25, 5, 2
_ABOUT, _MENTIONS, _COVER, _COSINE, _LOGIT, _BASE = 0.35, 0.2, 0.35, 0.3, 0.02, 0.45
_LEAST_UNSAID = 0.1


def follow(
    resources: Resources,
    collection: Collection,
    question: str,
    ranked: list[Evidence],
    allowed: Many[int] | None,
) -> list[Evidence]:
    total = embeddings.count_passages(collection)
    rarity = {
        t: math.log((total + 1) / (keywords.frequency(collection, t) + 0.5)) for t in content_terms(question)
    }
    found = {evidence.passage_id: evidence for evidence in ranked}
    chains = [[seed] for seed in ranked[:_SEEDS]]
    for _ in range(_HOPS):
        steps = [
            (chain, step)
            for chain in chains
            for step in _steps(resources, collection, question, rarity, chain, allowed)[:_KEPT]
        ]
        for _, step in steps:
            known = found.get(step.passage_id)
            if not known or step.score > known.score:
                base = known or replace(step, score=0, signals=())
                found[step.passage_id] = with_signal(replace(base, role="hop", via=step.via, asked=step.asked), "entity", step.score - base.score)  # fmt: skip
            elif not known.via:
                found[step.passage_id] = (
                    replace(known, via=step.via, asked=step.asked) if known is not ranked[0] else known
                )
        chains = [[*chain, step] for chain, step in sorted(steps, key=lambda pair: -pair[1].score)[:1]]
    return best_first(list(found.values()))


def _steps(
    resources: Resources,
    collection: Collection,
    question: str,
    rarity: dict[str, float],
    chain: list[Evidence],
    allowed: Many[int] | None,
) -> list[Evidence]:
    said = set(terms(" ".join(f"{evidence.title} {evidence.text}" for evidence in chain)))
    unsaid = {term: weight for term, weight in rarity.items() if term not in said}
    if sum(unsaid.values()) <= _LEAST_UNSAID * sum(rarity.values()):
        return []
    links = _links(collection, question, chain[-1], allowed)
    rest = without(question, said)
    vector = resources.encoders.embedder_for(collection).embed_query(rest)
    cosines = {id: float(each @ vector) for id, each in vectors.of_passages(collection, links).items()}
    steps = []
    for step in passages.as_evidence(collection, passages.by_id(collection, links).values()):
        if step.passage_id and all(step.document_id != earlier.document_id for earlier in chain):
            strength, name = links[step.passage_id]
            covered = sum(unsaid.get(term, 0) for term in set(terms(f"{step.title} {step.text}")))
            score = (
                strength + _COVER * covered / sum(unsaid.values()) + _COSINE * cosines.get(step.passage_id, 0)
            )
            steps.append(replace(step, score=score, via=name, asked=f"{rest} {name}"))
    steps = best_first(steps)[:_READ]
    logits = relevance(resources, [(step.asked or rest, step) for step in steps])
    shares = [_BASE + step.score + _LOGIT * logit for step, logit in zip(steps, logits, strict=True)]
    return best_first(
        [replace(s, score=chain[-1].score * min(x, 0.9 + x / 20)) for s, x in zip(steps, shares, strict=True)]
    )


def _links(
    collection: Collection, question: str, source: Evidence, allowed: Many[int] | None
) -> dict[int, tuple[float, str]]:
    """The passages that share a name with `source`, each with the strength of the link and that name."""
    asked = set(terms(question))
    mentions = entities.in_passages(collection, [source.passage_id or 0])
    names = {m.key: m.name for m in mentions if m.kind != "term" and not set(content_terms(m.key)) <= asked}
    links: dict[int, tuple[float, str]] = {}

    def link(id: int, strength: float, name: str) -> None:
        links[id] = max(links.get(id, (0.0, "")), (strength, name))

    for key, name in list(names.items())[:_MOST_NAMES]:
        holders = keywords.search_phrases(collection, [" ".join(terms(key))], _MOST_HOLDERS + 1, allowed)
        for id, _ in holders[:_MOST_HOLDERS]:
            link(id, _MENTIONS * (1 - math.log(len(holders)) / math.log(2 * _MOST_HOLDERS)), name)
    within = {key: name for whole, name in names.items() for key in keys_within(whole)}
    for about in entities.titled(collection, within) if allowed is None else ():
        link(about.passage_id, _ABOUT * (1 if about.key in names else 0.6), names.get(about.key, about.key))
    return links
