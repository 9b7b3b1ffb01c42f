"""The second ranking: the cross-encoder reads the question beside each of the best passages."""

from collections.abc import Sequence
from dataclasses import replace

from researcher.core.evidence import Evidence
from researcher.core.results import SURE
from researcher.language.sentences import split_sentences
from researcher.language.words import content_terms
from researcher.models.encoders import Encoders
from researcher.models.weights import log_odds
from researcher.retrieval.hits import Hit, best_first
from researcher.retrieval.query import Query
from researcher.retrieval.scope import Scope

_LEAST_READ, _MOST_READ = 20, 50  # passages; between them, as many as are asked for
_WEIGHT = 0.07  # for each unit of its logit, which runs from about -11 to 10
_LOWEST = -11.5
SURELY_NAMED = 0.7  # only then does a document stand in for the words that name it
_FOCUS_CHARS = 1000


def rerank(encoders: Encoders, query: Query, scope: Scope, found: Sequence[Hit]) -> list[Hit]:
    """It reads as many as are asked for, and more only while it is sure of none of them."""
    ranked, depth = best_first(found), min(max(_LEAST_READ, query.k), _MOST_READ)
    named = {id for id, strength in scope.strength.items() if strength > SURELY_NAMED}
    rest = (scope.rest or query.question).text
    read = [replace(hit, asked=rest if hit.document_id in named else query.text) for hit in ranked[:depth]]
    logits = relevance(encoders, read[: query.k])
    if max(logits, default=0) < log_odds(SURE):
        logits += relevance(encoders, read[query.k :])
    scored = zip(read, logits, strict=False)
    return (
        best_first(hit.plus("reranker", _WEIGHT * (logit - _LOWEST)) for hit, logit in scored)
        + ranked[len(logits) :]
    )


def relevance(encoders: Encoders, hits: Sequence[Hit]) -> list[float]:
    """How well each answers what it is `asked`."""
    read = [
        (asked, f"{_context(h.source)}\n{_focus(h.source.text, asked)}")
        for h in hits
        for asked in [h.asked or ""]
    ]
    return [float(logit) for logit in encoders.reranker.score(read)[:, 0]]


def _context(source: Evidence) -> str:
    return ". ".join(
        part[:100]
        for part in dict.fromkeys([source.title, source.heading])
        if not source.text.startswith(part)
    )


def _focus(text: str, question: str) -> str:
    """A long passage cut down to its first line and the sentences or rows that share most with
    the question.
    """
    if len(text) <= _FOCUS_CHARS:
        return text
    asked, pieces = set(content_terms(question)), split_sentences(text)
    shared = [len(asked.intersection(content_terms(piece))) for piece in pieces]
    kept, room = [], _FOCUS_CHARS
    for n in sorted(range(len(pieces)), key=lambda n: (n > 0, -shared[n])):
        if room > 0:
            kept.append(n)
            room -= len(pieces[n])
    return " ".join(pieces[n] for n in sorted(kept))
