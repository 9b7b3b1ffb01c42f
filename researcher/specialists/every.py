"""The agent for questions that want many: it asks each document, not the top few passages."""

import time
from collections.abc import Iterator
from dataclasses import replace

from researcher.answer.find import find
from researcher.answer.lines import Line
from researcher.answer.read import Reader
from researcher.core.events import Progress
from researcher.core.evidence import Coverage, Evidence
from researcher.core.results import SURE
from researcher.language.questions import ASKING, Question
from researcher.language.words import content_terms, terms
from researcher.retrieval.locating import located
from researcher.retrieval.per_document import documents_in, evidence_in
from researcher.retrieval.query import Query
from researcher.retrieval.scope import kinds_like
from researcher.retrieval.timeline import Timeline
from researcher.specialists.contract import Task, workspace
from researcher.store.collection import Collection
from researcher.store.probes import Keywords
from researcher.store.records import StoredDocument

Documents = list[tuple[Collection, StoredDocument]]
_MOST_DOCUMENTS = 200


def gather(task: Task) -> list[Evidence]:
    opened = workspace(task)
    tagged = opened.encoders.tagger.read(task.question).question
    documents = _of_the_kind(documents_in(opened.collections, task.within), tagged.likeliest("kind"))
    query = Query(Question.of(tagged.likeliest("wanted"), divided=False), as_of=task.as_of)
    timeline = Timeline(opened.collections, query.day.isoformat(), task.within)
    reader = Reader.of(opened.encoders, timeline, task.report)
    chosen = _likeliest_first(documents, task.question)[:_MOST_DOCUMENTS]
    # A part of the list is worth more than a specialist that ran out of time.
    until, found, read = time.monotonic() + 0.8 * opened.settings.specialist_timeout, list[Evidence](), 0
    for collection, document in chosen:
        if time.monotonic() > until:
            break
        found += _items(reader, collection, document, query)
        task.report.emit(Progress("Asking", read := read + 1, len(chosen)))
    found = list({(each.path, each.text): each for each in found}.values())
    found.sort(key=lambda each: ("unsure" in each.notes, each.file or ""))
    coverage = Coverage(read, len(documents))
    return [*found, Evidence(text=_said(coverage, len(found)), role="remark", coverage=coverage)]


def _of_the_kind(documents: Documents, kind: str) -> Documents:
    """By the last word of the kind, in a title or a path. All of them, where none has it."""
    wanted = {term for last in content_terms(kind)[-1:] for term in kinds_like(last)}
    return [pair for pair in documents if wanted & set(terms(f"{pair[1].title} {pair[1].file}"))] or documents


def _likeliest_first(documents: Documents, question: str) -> Documents:
    best: dict[tuple[str, int], float] = {}
    for collection in dict.fromkeys(collection for collection, _ in documents):
        probe = Keywords.of(question, 5 * _MOST_DOCUMENTS, (x.id for c, x in documents if c is collection))
        scores = dict(collection.rankings([probe])[probe])
        for id, stored in collection.passages(scores).items():
            key = collection.name, stored.document_id
            best[key] = max(best.get(key, 0), scores[id])
    return sorted(documents, key=lambda pair: -best.get((pair[0].name, pair[1].id), 0))


def _items(
    reader: Reader, collection: Collection, document: StoredDocument, query: Query
) -> Iterator[Evidence]:
    if set(query.question.terms) - ASKING:
        findings = find(reader, query.question, evidence_in(reader.encoders, collection, document, query))
        answering = [(each.lines[0], each.confidence) for each in findings if each.lines]
    else:  # the documents themselves are what is wanted
        first = collection.evidence(document.passage_ids[:1])
        answering = [(Line(source, source.text.partition("\n")[0]), None) for source in first]
    for line, confidence in answering:
        source = located([collection], line.source, [line.text])
        notes = (*source.notes, *["unsure"] * (confidence is not None and confidence < SURE))
        yield replace(source, text=line.plain, role="result", score=0.5, clause=None, notes=notes)


def _said(coverage: Coverage, found: int) -> str:
    covered = f"{coverage.of:,} document{'s' * (coverage.of != 1)}"
    if coverage.read < coverage.of:
        covered = f"{coverage.read:,} of {covered} (`research each` reads all)"
    return f"Covered {covered}; {found:,} had something to say." if found else f"Covered {covered}."
