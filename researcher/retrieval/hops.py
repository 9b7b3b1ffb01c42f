"""The entity graph as a signal: a name in a good passage leads to the passage that answers the rest."""

import math
from collections import Counter
from collections.abc import Collection as Many
from collections.abc import Iterator
from dataclasses import dataclass, replace

from researcher.core.evidence import Evidence
from researcher.knowledge.entity_keys import keys_within
from researcher.knowledge.links import parties_by_document
from researcher.language.questions import names_in
from researcher.language.sentences import split_sentences
from researcher.language.words import content_terms, terms
from researcher.resources import Resources
from researcher.retrieval.query import without
from researcher.retrieval.reranking import best_first, relevance, with_signal
from researcher.store import embeddings, entities, keywords, passages, vectors
from researcher.store.collection import Collection

_SEEDS, _HOPS = 2, 2
_MOST_NAMES, _MOST_HOLDERS, _READ, _KEPT = 25, 25, 5, 2
# What a link is worth: to a document that is about the name, and to a passage that mentions it.
_ABOUT, _MENTIONS = 0.35, 0.2
_ASIDE = 0.6  # for a name in a sentence that has nothing to do with the question
_COVER, _COSINE, _LOGIT, _BASE = 0.35, 0.3, 0.02, 0.35
_LEAST_UNSAID = 0.1


@dataclass(frozen=True, slots=True, order=True)
class _Link:
    strength: float
    name: str
    is_about: bool


def follow(
    resources: Resources,
    collection: Collection,
    question: str,
    ranked: list[Evidence],
    allowed: Many[int] | None,
) -> list[Evidence]:
    walk = _Walk(resources, collection, question, allowed)
    found = {evidence.passage_id: evidence for evidence in ranked}
    chains = [[seed] for seed in ranked[:_SEEDS]]
    for _ in range(_HOPS):
        longer = [[*chain, step] for chain in chains for step in walk.steps(chain)[:_KEPT]]
        for *_, step in longer:
            known = found.get(step.passage_id) or replace(step, score=0)
            if step.score > known.score:
                known = with_signal(
                    replace(known, role="hop", via=step.via), "entity", step.score - known.score
                )
            if step.about and not known.about and known is not ranked[0]:
                known = replace(known, role="hop", via=step.via, about=step.about, asked=None)
            found[step.passage_id] = known
        chains = sorted(longer, key=lambda chain: -chain[-1].score)[:1]
    return best_first(list(found.values()))


class _Walk:
    def __init__(
        self, resources: Resources, collection: Collection, question: str, allowed: Many[int] | None
    ) -> None:
        self._resources, self._collection, self._question, self._allowed = (
            resources,
            collection,
            question,
            allowed,
        )
        total = embeddings.count_passages(collection)
        self._rarity = {
            term: math.log((total + 1) / (keywords.frequency(collection, term) + 0.5))
            for term in content_terms(question)
        }

    def steps(self, chain: list[Evidence]) -> list[Evidence]:
        """The passages that could go on from the chain, best first. None outranks the one that led to it."""
        collection, last = self._collection, chain[-1]
        said = set(terms(" ".join(f"{evidence.title} {evidence.text}" for evidence in chain)))
        unsaid = {term: weight for term, weight in self._rarity.items() if term not in said}
        if sum(unsaid.values()) <= _LEAST_UNSAID * sum(self._rarity.values()):
            return []
        rest = without(self._question, said)
        links: dict[int, _Link] = {}
        for id, link in self._links(last, rest):
            links[id] = max(links.get(id, link), link)
        vector = self._resources.encoders.embedder_for(collection).embed_query(rest)
        cosines = {id: float(each @ vector) for id, each in vectors.of_passages(collection, links).items()}
        reached = ", ".join(n[0] for n in names_in(self._question) if set(content_terms(n[0])) <= said)
        steps = []
        for step in passages.as_evidence(collection, passages.by_id(collection, links).values()):
            if step.passage_id and all(step.document_id != earlier.document_id for earlier in chain):
                link = links[step.passage_id]
                covered = sum(unsaid.get(term, 0) for term in set(terms(f"{step.title} {step.text}")))
                score = (
                    link.strength
                    + _COVER * covered / sum(unsaid.values())
                    + _COSINE * cosines.get(step.passage_id, 0)
                )
                steps.append(
                    replace(step, score=score, via=link.name, about=reached if link.is_about else "")
                )
        steps = best_first(steps)[:_READ]
        logits = relevance(self._resources, [(f"{rest} {step.via}", step) for step in steps])
        shares = [_BASE + step.score + _LOGIT * logit for step, logit in zip(steps, logits, strict=True)]
        return best_first(
            [replace(s, score=last.score * min(x, 0.9 + x / 20)) for s, x in zip(steps, shares, strict=True)]
        )

    def _links(self, source: Evidence, rest: str) -> Iterator[tuple[int, _Link]]:
        collection, asked = self._collection, self._rarity.keys()
        mentions = entities.in_passages(collection, [source.passage_id or 0])
        names = {
            m.key: m.name for m in mentions if m.kind != "term" and not set(content_terms(m.key)) <= asked
        }
        to_the_point = " ".join(s for s in split_sentences(source.text) if asked & set(terms(s)))
        if " | " in source.text:  # a table's other rows are about other things
            rows = source.text.split("\n")
            to_the_point = max(
                rows, key=lambda row: sum(self._rarity.get(term, 0) for term in set(terms(row)))
            )
            names = {key: name for key, name in names.items() if name in to_the_point}
        for key, name in list(names.items())[:_MOST_NAMES]:
            weight = 1 if name in to_the_point or name == source.title else _ASIDE
            holders = keywords.search_phrases(
                collection, [" ".join(terms(key))], _MOST_HOLDERS + 1, self._allowed
            )
            rarity = 1 - math.log(len(holders) or 1) / math.log(2 * _MOST_HOLDERS)
            yield from (
                (id, _Link(weight * _MENTIONS * rarity, name, False)) for id, _ in holders[:_MOST_HOLDERS]
            )
            about = {
                id: weight * (1 if title == key else _ASIDE)
                for title, id in entities.documents_titled(collection, keys_within(key))
            }
            about |= {
                id: weight for id, party in collection.cached(_parties) if f"{party} ".startswith(f"{key} ")
            }
            about = {id: x for id, x in about.items() if self._allowed is None or id in self._allowed}
            for id, strength in about.items():
                inside = passages.ids_of(collection, [id])
                best = (
                    inside
                    if len(inside) <= 2
                    else [inside[0], *dict(keywords.search(collection, rest, 3, [id]))]
                )
                yield from ((each, _Link(strength * _ABOUT, name, True)) for each in best)


def _parties(collection: Collection) -> list[tuple[int, str]]:
    """Each document and its parties, less a party to most of them, which is the user."""
    pairs = {(id, party) for id, parties in parties_by_document(collection).items() for party in parties}
    documents, uses = {id for id, _ in pairs}, Counter(party for _, party in pairs)
    return sorted(pair for pair in pairs if uses[pair[1]] <= max(1, 0.7 * len(documents)))
