"""A first search for a question, and how well what it finds seems to answer."""

import math
from dataclasses import dataclass

from researcher.answer.decide import decide
from researcher.answer.read import Reader, Reading
from researcher.core.events import SILENT, Reporter
from researcher.core.evidence import Evidence
from researcher.language.words import content_terms
from researcher.models.encoders import Encoders
from researcher.models.weights import Features
from researcher.retrieval.gathering import gather
from researcher.retrieval.query import Query
from researcher.retrieval.timeline import Timeline

_SKIMMED, _READ = 5, 12  # passages


@dataclass(frozen=True, slots=True)
class Probe:
    evidence: list[Evidence]
    best: Reading | None
    features: Features


def probe(encoders: Encoders, timeline: Timeline, query: Query, report: Reporter = SILENT) -> Probe:
    question, evidence = query.question, gather(encoders, timeline.collections, query, report)
    first = sorted(evidence, key=lambda source: -source.score)[:_SKIMMED]
    readings = [
        reading
        for reader, own in Reader.skimming(encoders, timeline).by_language(question, first)
        for reading in reader.skim(question.text, question, own)
    ]
    if not (best := max(readings, key=lambda reading: reading.promise, default=None)):
        return Probe(evidence, None, {"nothing found": 1.0})
    cosines = [
        float(vector @ encoders.embedder_for(collection).embed_query(question.text))
        for collection in timeline.collections
        for vector in collection.vectors(
            x.passage_id or 0 for x in first if x.collection == collection.name
        ).values()
    ]
    said = set(content_terms(" ".join(f"{x.title} {x.file} {x.section or ''} {x.text}" for x in evidence)))
    unsaid = set(question.terms) - said
    return Probe(
        evidence,
        best,
        {
            "cosine": max(cosines, default=0),
            "promise": math.tanh(best.promise / 8),
            "words in the passage": best.features["words in the passage"],
            "words nowhere": len(unsaid) / max(1, len(set(question.terms))),
            "names nowhere": float(any(unsaid.intersection(content_terms(x.text)) for x in question.names)),
        },
    )


def probe_closely(encoders: Encoders, timeline: Timeline, query: Query) -> Probe:
    """With what the reader makes of it, which takes twice as long."""
    question, found = query.question, probe(encoders, timeline, query)
    first = sorted(found.evidence, key=lambda source: -source.score)[:_READ]
    groups = Reader.of(encoders, timeline).by_language(question, first) if first else []
    decided = (decide(question, reader.read(question.text, question, own)) for reader, own in groups)
    if not (best := max((x for x in decided if x.ranked), key=lambda x: x.ranked[0][0], default=None)):
        return found
    chance, reading = best.ranked[0]
    return Probe(found.evidence, reading, found.features | {"best line": chance, "quoted lines": best.held})
