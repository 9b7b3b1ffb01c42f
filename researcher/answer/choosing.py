"""Rank what could be quoted by how well it answers the question."""

import re
from collections.abc import Sequence
from dataclasses import replace

from researcher.answer.facts import facts_in
from researcher.answer.quotes import Quote, quotes_of
from researcher.core.evidence import Evidence
from researcher.language.questions import wanted_kind
from researcher.language.values import find_values
from researcher.language.words import content_terms
from researcher.models.encoders import Encoders

_READ = 24
_PASSAGE, _LIKENESS, _FACT, _COVER = 20.0, 6.0, 3.0, 6.0  # in the cross-encoder's logits
_SUBSTANCE = 5.0
_ON_A_TOPIC = re.compile(r"\b(?:says?|states?) (?:about|on|regarding)\b", re.IGNORECASE)
_LONGEST = 1200


def ranked_quotes(encoders: Encoders, question: str, evidence: Sequence[Evidence]) -> list[Quote]:
    wanted = wanted_kind(question)
    best_passage = max((source.score for source in evidence), default=0)
    quotes = []
    for quote in {(q.text, q.source.path): q for e in reversed(evidence) for q in quotes_of(e)}.values():
        facts = facts_in(quote.text, wanted, question)
        asked = set(content_terms(quote.source.asked or question))
        # Its own words, since the sentences under one heading all share that.
        covered = len(asked.intersection(content_terms(quote.text))) / max(1, len(asked))
        score = _PASSAGE * (quote.source.score - best_passage) + _FACT * bool(facts) + _COVER * covered
        if not wanted and _ON_A_TOPIC.search(question):
            # What a document says on a topic is in its rules and figures, not in its lines about itself.
            score += _SUBSTANCE * (
                any(v.kind != "date" for v in find_values(quote.text)) - (not quote.heading)
            )
        quotes.append(replace(quote, facts=facts, score=score))
    quotes = sorted(quotes, key=lambda quote: -quote.score)[:_READ]
    if not quotes:
        return []
    pairs = [(quote.source.asked or question, _in_context(quote, question)) for quote in quotes]
    logits = encoders.reranker.score(pairs)[:, 0]
    vectors = encoders.general.embed_passages([text for _, text in pairs])
    scored = []
    for quote, (asked_text, _), logit, vector in zip(quotes, pairs, logits, vectors, strict=True):
        likeness = float(vector @ encoders.general.embed_query(asked_text))
        score = quote.score + float(logit) + _LIKENESS * likeness
        scored.append(replace(quote, score=score, relevance=float(logit), likeness=likeness))
    return sorted(scored, key=lambda quote: -quote.score)


def _in_context(quote: Quote, question: str) -> str:
    """A contract's clauses say "the Provider", so the names that its title or a hop gives it
    are put in front.
    """
    source = quote.source
    asked = source.asked or question
    about = "".join(
        f"{name}. " for name in source.about.split(", ") if name and name in asked and name not in quote.text
    )
    heading = re.sub(r"^[\d.\s]+", "", quote.heading) or quote.source.title
    return f"{about}{heading[:100]}: {quote.lead[:300]} {quote.text[:_LONGEST]}"
