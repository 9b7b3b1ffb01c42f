"""The entity graph as a signal: a name in a good passage leads to the passage that answers the rest."""

import math
from collections.abc import Collection as Many
from collections.abc import Iterator
from dataclasses import dataclass, replace

from researcher.knowledge.entity_keys import keys_within
from researcher.language.questions import Question
from researcher.language.sentences import split_sentences
from researcher.language.words import content_terms, terms
from researcher.models.encoders import Encoders
from researcher.retrieval.hits import Hit, best_first
from researcher.retrieval.query import without
from researcher.retrieval.reranking import relevance
from researcher.store.collection import Collection
from researcher.store.probes import Keywords, among

_SEEDS, _HOPS = 2, 2
_MOST_NAMES, _MOST_HOLDERS, _READ, _KEPT = 25, 25, 5, 2
# What a link is worth: to a document that is about the name, and to a passage that mentions it.
_ABOUT, _MENTIONS = 0.35, 0.2
_ASIDE = 0.6  # for a name in a sentence that has nothing to do with the question
_COSINE, _LOGIT, _BASE = 0.3, 0.02, 0.45


@dataclass(frozen=True, slots=True, order=True)
class _Link:
    strength: float
    name: str
    is_about: bool


def follow(
    encoders: Encoders,
    collection: Collection,
    question: Question,
    ranked: list[Hit],
    allowed: Many[int] | None,
) -> list[Hit]:
    walk = _Walk(encoders, collection, question, allowed)
    found = {hit.id: hit for hit in ranked}
    chains = [[seed] for seed in ranked[:_SEEDS]]
    for _ in range(_HOPS):
        longer = walk.lengthened(chains)
        for *_, step in longer:
            known = found.get(step.id) or replace(step, score=0)
            if step.score > known.score:
                known = replace(known, role="hop", via=step.via).plus("entity", step.score - known.score)
            if step.about and not known.about and known is not ranked[0]:
                known = replace(known, role="hop", via=step.via, about=step.about, asked=None)
            found[step.id] = known
        chains = sorted(longer, key=lambda chain: -chain[-1].score)[:1]
    return best_first(found.values())


@dataclass(frozen=True, slots=True)
class _Lead:
    """A name in the last passage of a chain, and the searches that follow it up."""

    name: str
    weight: float
    holders: Keywords
    about: dict[int, float]  # the documents that are about it, and how surely
    inside: dict[int, Keywords]  # for the rest of the question, in the longer of those


class _Walk:
    def __init__(
        self, encoders: Encoders, collection: Collection, question: Question, allowed: Many[int] | None
    ) -> None:
        self._encoders, self._collection = encoders, collection
        self._question, self._allowed = question, among(allowed)
        self._asked = set(question.terms)

    def lengthened(self, chains: list[list[Hit]]) -> list[list[Hit]]:
        """Each chain with each of its best next steps. The store is asked for all the chains at once."""
        collection = self._collection
        chains = [chain for chain in chains if self._asked - _said(chain)]
        collection.entities_in(chain[-1].id for chain in chains)
        leads = [list(self._leads(chain[-1], without(self._question.text, _said(chain)))) for chain in chains]
        collection.rankings(
            p for each in leads for lead in each for p in (lead.holders, *lead.inside.values())
        )
        links = [self._links(each) for each in leads]
        collection.passages(id for each in links for id in each)
        return [
            [*chain, step]
            for chain, own in zip(chains, links, strict=True)
            for step in self._steps(chain, own)[:_KEPT]
        ]

    def _steps(self, chain: list[Hit], links: dict[int, _Link]) -> list[Hit]:
        """The passages that could go on from the chain, best first. None outranks the one that led to it."""
        collection, said = self._collection, _said(chain)
        rest = without(self._question.text, said)
        vector = self._encoders.embedder_for(collection).embed_query(rest)
        cosines = {id: float(each @ vector) for id, each in collection.vectors(links).items()}
        reached = ", ".join(n.text for n in self._question.names if set(content_terms(n.text)) <= said)
        steps = []
        for step in map(Hit, collection.evidence(links)):
            if all(step.document_id != earlier.document_id for earlier in chain):
                link = links[step.id]
                score = link.strength + _COSINE * cosines.get(step.id, 0)
                steps.append(
                    replace(step, score=score, via=link.name, about=reached if link.is_about else "")
                )
        steps = best_first(steps)[:_READ]
        logits = relevance(self._encoders, [replace(step, asked=f"{rest} {step.via}") for step in steps])
        shares = [_BASE + step.score + _LOGIT * logit for step, logit in zip(steps, logits, strict=True)]
        return best_first(
            replace(s, score=chain[-1].score * min(x, 0.9 + x / 20))
            for s, x in zip(steps, shares, strict=True)
        )

    def _leads(self, last: Hit, rest: str) -> Iterator[_Lead]:
        collection, source, asked = self._collection, last.source, self._asked
        mentions = collection.entities_in([last.id]).get(last.id, [])
        names = {
            m.key: m.name for m in mentions if m.kind != "term" and not set(content_terms(m.key)) <= asked
        }
        to_the_point = " ".join(s for s in split_sentences(source.text) if asked & set(terms(s)))
        for key, name in list(names.items())[:_MOST_NAMES]:
            weight = 1 if name in to_the_point or name == source.title else _ASIDE
            about = {
                id: weight * (1 if title == key else _ASIDE)
                for title in sorted(keys_within(key))
                for id in collection.catalogue.titled.get(title, ())
            }
            about = {id: x for id, x in about.items() if self._allowed is None or id in self._allowed}
            inside = {
                id: Keywords.of(rest, 3, [id])
                for id in about
                if len(collection.documents[id].passage_ids) > 2
            }
            holders = Keywords((" ".join(terms(key)),), _MOST_HOLDERS + 1, self._allowed)
            yield _Lead(name, weight, holders, about, inside)

    def _links(self, leads: list[_Lead]) -> dict[int, _Link]:
        """The strongest link to each passage."""
        found: list[tuple[_Link, int]] = []
        for lead in leads:
            rankings = self._collection.rankings([lead.holders, *lead.inside.values()])
            holders = rankings[lead.holders]
            rarity = 1 - math.log(len(holders) or 1) / math.log(2 * _MOST_HOLDERS)
            mention = _Link(lead.weight * _MENTIONS * rarity, lead.name, False)
            found += [(mention, id) for id, _ in holders[:_MOST_HOLDERS]]
            for id, strength in lead.about.items():
                own = self._collection.documents[id].passage_ids
                best = [own[0], *dict(rankings[lead.inside[id]])] if id in lead.inside else own
                found += [(_Link(strength * _ABOUT, lead.name, True), each) for each in best]
        return {id: link for link, id in sorted(found)}


def _said(chain: list[Hit]) -> set[str]:
    return set(terms(" ".join(f"{hit.source.title} {hit.source.text}" for hit in chain)))
