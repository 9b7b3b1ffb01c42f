"""The second ranking: the cross-encoder reads the question beside each of the best passages."""

from collections.abc import Sequence
from dataclasses import replace

from researcher.core.evidence import Evidence
from researcher.language.sentences import split_sentences
from researcher.language.words import content_terms
from researcher.resources import Resources
from researcher.retrieval.query import Query
from researcher.retrieval.scope import Scope

_LEAST_READ, _MOST_READ = 20, 50  # passages; between them, as many as are asked for
_WEIGHT = 0.07  # for each unit of its logit, which runs from about -11 to 10
_LOWEST = -11.5
_PLAIN = 4.0
_SURELY_NAMED = 0.7  # only then does a document stand in for the words that name it
_FOCUS_CHARS = 1000


def with_signal(evidence: Evidence, name: str, value: float) -> Evidence:
    return replace(evidence, score=evidence.score + value, signals=(*evidence.signals, (name, value)))


def best_first(found: Sequence[Evidence]) -> list[Evidence]:
    return sorted(found, key=lambda evidence: -evidence.score)


def rerank(resources: Resources, query: Query, scope: Scope, found: Sequence[Evidence]) -> list[Evidence]:
    ranked, depth = best_first(found), min(max(_LEAST_READ, query.k), _MOST_READ)
    named = {id for id, strength in scope.strength.items() if strength > _SURELY_NAMED}
    asked = [scope.rest if e.document_id in named else query.text for e in ranked[:depth]]
    logits = relevance(resources, list(zip(asked, ranked, strict=False)))
    scored = [
        with_signal(replace(e, asked=text), "reranker", _WEIGHT * (logit - _LOWEST))
        for e, text, logit in zip(ranked, asked, logits, strict=False)
    ]
    return best_first(scored) + ranked[depth:]


def relevance(resources: Resources, pairs: Sequence[tuple[str, Evidence]]) -> list[float]:
    read = [(asked, f"{_context(e, asked)}\n{_focus(e.text, asked)}") for asked, e in pairs]
    return [float(logit) for logit in resources.encoders.reranker.score(read)[:, 0]]


def _context(evidence: Evidence, question: str) -> str:
    about = [name for name in evidence.about.split(", ") if name in question and name not in evidence.title]
    return ". ".join(
        part[:100]
        for part in dict.fromkeys([*about, evidence.title, evidence.heading])
        if not evidence.text.startswith(part)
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


def plainly_answering(resources: Resources, question: str, found: Sequence[Evidence]) -> list[Evidence]:
    """Those that leave no doubt, with their other versions."""
    logits = relevance(resources, [(question, evidence) for evidence in found])
    plain = [evidence for evidence, logit in zip(found, logits, strict=True) if logit >= _PLAIN]
    return [e for e in found if e in plain or e.clause in {p.clause for p in plain} - {None}]
