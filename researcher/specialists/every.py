"""The agent for questions that want many: it asks each document, not the top few passages."""

import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from researcher.answer.find import find
from researcher.answer.read import Reader
from researcher.clauses.documents import contracts_in
from researcher.clauses.topics import topic_across
from researcher.core.events import Progress
from researcher.core.evidence import Coverage, Evidence
from researcher.core.results import SURE
from researcher.language.lines import Line
from researcher.language.questions import ASKING, Question
from researcher.language.words import content_terms, terms
from researcher.retrieval.locating import located
from researcher.retrieval.per_document import documents_in, evidence_in
from researcher.retrieval.query import Query
from researcher.retrieval.scope import kinds_like, named_outright
from researcher.retrieval.sections import in_its_clause
from researcher.retrieval.timeline import Timeline
from researcher.specialists.contract import Task, workspace
from researcher.specialists.sifting import sifted
from researcher.store.collection import Collection
from researcher.store.probes import Keywords
from researcher.store.records import StoredDocument

Documents = list[tuple[Collection, StoredDocument]]
_MOST_DOCUMENTS = 200
_MOST_IN_VAIN = 5  # in a row, where no kind of document says which to read
_ANY_CONTRACT = frozenset(terms("contract agreement"))
_ANY_KIND = frozenset(terms("document file"))


def gather(task: Task) -> list[Evidence]:
    opened, asked = workspace(task), Question.of(task.question)
    if any(named_outright(each, asked, None) for each in opened.collections):
        return []  # a list within one document is for the usual reading
    tagged = opened.encoders.tagger.read(task.question).question
    if topic := topic_across(opened.encoders, asked):
        day = (task.as_of or date.today()).isoformat()
        contracts = [(each, x) for each in opened.collections for x in contracts_in(each, day, task.within)]
        if contracts:
            kind = tagged.likeliest("kind")
            is_any = not _ANY_CONTRACT.isdisjoint(content_terms(kind)[-1:])
            return sifted(
                task, topic, contracts if is_any else _of_the_kind(contracts, kind, alike=False) or contracts
            )
    everything = documents_in(opened.collections, task.within)
    of_the_kind = _of_the_kind(everything, tagged.likeliest("kind"))
    documents = of_the_kind or everything
    query = Query(Question.of(tagged.likeliest("wanted"), divided=False), as_of=task.as_of)
    if not of_the_kind and not set(query.question.terms) - ASKING:
        return []
    timeline = Timeline(opened.collections, query.day.isoformat(), task.within)
    reader = Reader.of(opened.encoders, timeline, task.report)
    chosen = _likeliest_first(documents, task.question)[:_MOST_DOCUMENTS]
    # A part of the list is worth more than a specialist that ran out of time.
    until, found, read = time.monotonic() + 0.8 * opened.settings.specialist_timeout, list[Evidence](), 0
    last_sure = 0
    for collection, document in chosen:
        if time.monotonic() > until or (not of_the_kind and read - last_sure >= _MOST_IN_VAIN):
            break
        found += (items := list(_items(reader, collection, document, query)))
        task.report.emit(Progress("Asking", read := read + 1, len(chosen)))
        last_sure = read if any(map(_is_sure, items)) else last_sure
    if not of_the_kind and sum(map(_is_sure, found)) < 2:  # it was no list, and the usual reading answers
        return []
    found = list({(each.path, each.text): each for each in found}.values())
    found.sort(key=lambda each: (not _is_sure(each), each.file or ""))
    coverage = Coverage(read, len(documents))
    return [*found, Evidence(text=_said(coverage, len(found)), role="remark", coverage=coverage)]


def _is_sure(item: Evidence) -> bool:
    return "unsure" not in item.notes


def _of_the_kind(documents: Documents, kind: str, *, alike: bool = True) -> Documents:
    """By the last word of the kind, in a title or a path."""
    wanted = {term for last in content_terms(kind)[-1:] for term in (kinds_like(last) if alike else [last])}
    return [pair for pair in documents if wanted & {*_ANY_KIND, *terms(f"{pair[1].title} {pair[1].file}")}]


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
        findings = find(
            reader, query.question, evidence_in(reader.encoders, collection, {document.id}, query)
        )
        answering = [(each.lines[0], each.confidence) for each in findings if each.lines]
    else:  # the documents themselves are what is wanted
        first = collection.evidence(document.passage_ids[:1])
        answering = [(Line(source, source.text.partition("\n")[0]), None) for source in first]
    for line, confidence in answering:
        source = located([collection], in_its_clause(collection, line.source, line.text), [line.text])
        notes = (*source.notes, *["unsure"] * (confidence is not None and confidence < SURE))
        yield replace(source, text=line.plain, role="result", score=0.5, clause=None, notes=notes)


def _said(coverage: Coverage, found: int) -> str:
    covered = f"{coverage.of:,} document{'s' * (coverage.of != 1)}"
    if coverage.read < coverage.of:
        covered = f"{coverage.read:,} of {covered} (`research each` reads all)"
    return f"Covered {covered}; {found:,} had something to say." if found else f"Covered {covered}."
