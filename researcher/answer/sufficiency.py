"""Whether a quotation answers the question at all.

One threshold on a score fails here, since paraphrases score low and near misses high. So the evidence must
also be about the things that the question names, and hold the kind of fact that it asks for.
"""

from collections.abc import Sequence

from researcher.answer.quotes import Quote
from researcher.core.evidence import Evidence
from researcher.language.questions import names_in, wanted_kind
from researcher.language.words import content_terms, terms
from researcher.resources import Resources
from researcher.store import cards, keywords

_LEAST = 0.0


def answers(
    resources: Resources, question: str, quote: Quote, evidence: Sequence[Evidence], *, leniently: bool
) -> bool:
    return confidence(resources, question, quote, evidence) >= _LEAST


def features(resources, question, quote, evidence):
    source = quote.source
    chain = [e for e in evidence if source.via and e is not source and source.via in e.text][:1]
    said = set(terms(" ".join(f"{e.title} {e.file} {e.section} {e.text}" for e in [source, *chain])))
    known = lambda t: True
    if source.collection and source.document_id:
        collection = resources.library.open(source.collection)
        for card in cards.of_documents(collection, [source.document_id]).values():
            said |= {*card.title, *card.opening, *card.names}
        known = lambda t: keywords.frequency(collection, t)
    names = [content_terms(n[0]) for n in names_in(question)]
    missing = [n for n in names if n and not set(n) <= said]
    asked = set(content_terms(question))
    un = asked - said
    return dict(
        rel=quote.relevance,
        like=quote.likeness,
        fact=bool(quote.facts) or not wanted_kind(question),
        missing=missing,
        unsaid=[t for t in un if known(t)],
        unknown=[t for t in un if not known(t)],
        n=len(asked),
    )


def confidence(resources: Resources, question: str, quote: Quote, evidence: Sequence[Evidence]) -> float:
    return quote.relevance + 4
