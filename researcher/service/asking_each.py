"""`each`: the same questions, put to one document at a time."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from researcher.answer.cells import Asked, Row
from researcher.answer.synthesis import Answerer
from researcher.core.call import current_call
from researcher.core.errors import UsageError
from researcher.core.events import Progress, Reporter
from researcher.core.globs import matches
from researcher.core.playbook import Column, Playbook
from researcher.core.recorder import Recorder
from researcher.core.requests import Options
from researcher.core.results import Answer, Draft
from researcher.export.review import Review, ReviewRow
from researcher.graph.caveats import caveats
from researcher.resources import Resources
from researcher.retrieval.per_document import documents_in
from researcher.retrieval.timeline import Timeline
from researcher.service.exporting import TABLE_FORMATS, checked_target, review_file, save
from researcher.store.collection import Collection
from researcher.store.records import StoredDocument

_RELATIONS = {  # of the later document, and of the earlier
    "amends": ("amends", "amended by"),
    "replaces": ("replaces", "replaced by"),
    "may amend": ("may amend", "may be amended by"),
}


class Filled(NamedTuple):
    collection: Collection
    document: StoredDocument
    column: Column
    answer: Answer
    row: ReviewRow | None  # with a document's last cell


def answer_each(
    resources: Resources, playbook: Playbook, options: Options, out: Path | None, report: Reporter
) -> Iterator[Answer]:
    if out:
        checked_target(resources.library(), out, TABLE_FORMATS)
    rows = []
    for cell in fill(resources, playbook, options, report):
        yield cell.answer
        rows += [cell.row] if out and cell.row else []
    if out:
        review = Review(playbook.title or "Review", options.as_of or date.today(), playbook.columns, rows)
        save(out, review_file(review, out.suffix.lower()))


def fill(resources: Resources, playbook: Playbook, options: Options, report: Reporter) -> Iterator[Filled]:
    """Row by row. A playbook's cells are quoted unless a model is named, since there are so many."""
    library, is_table = resources.library(), bool(playbook.title)
    collections = library.for_question(options.collections, report)
    documents = documents_in(collections, options.within)
    for warning in caveats(library, collections, Draft(status="not_found")):
        report.warn(warning)
    if not documents:
        fix = (
            "No file matches --in; `research list -v` shows their names."
            if options.within
            else "Run `index FOLDER`."
        )
        raise UsageError(f"there are no documents to ask. {fix}")
    is_quoted = options.quotes or (is_table and not options.model)
    model = None if is_quoted else resources.chat_models.get("fast", options.model)
    run = uuid.uuid4().hex[:10]
    asked = [Asked.of(resources.encoders, column, options.as_of) for column in playbook.columns]
    for done, (collection, document) in enumerate(documents):
        first = tuple(collection.evidence(document.passage_ids[:1]))
        stale = list(caveats(library, [collection], Draft(status="answered", sources=first)))
        row, answers = dict[date, Row](), []
        for n, (column, each) in enumerate(zip(playbook.columns, asked, strict=True), 1):
            current_call().check()
            if (day := each.query.day) not in row:  # a question may name a day of its own
                timeline = Timeline(collections, day.isoformat(), options.within)
                room, home = resources.settings.evidence_chars, resources.settings.home
                answerer = Answerer(resources.encoders, timeline, lambda: model, room, home, options.as_of)
                row[day] = Row(answerer, collection, document)
            step = Reporter(recorder := Recorder(report.listener))
            draft = row[day].cell(each, step)
            if any(source.document_id != document.id for source in draft.sources):
                stale += [x for x in caveats(library, [collection], draft) if x not in stale]
            report.emit(Progress("Asking", done * len(asked) + n, len(documents) * len(asked)))
            answer = _answer(run, column.question, draft, document.file)
            warnings = (*recorder.warnings, *stale)
            answers.append(
                replace(
                    answer, column=column.name if is_table else None, warnings=warnings, usage=recorder.usage
                )
            )
            whole = None
            if n == len(asked):
                name = f"{collection.name}: {document.file}" if len(collections) > 1 else document.file
                whole = ReviewRow(name, (*relations(collection, document, options.within), *stale), answers)
            yield Filled(collection, document, column, answers[-1], whole)
        for warning in stale:
            report.warn(warning)


def _answer(run: str, question: str, draft: Draft, file: str) -> Answer:
    return Answer(
        run=run,
        question=question,
        route_reason="each document is asked",
        status=draft.status,
        mode=draft.mode,
        answer=draft.text or "not stated",
        short=draft.short,
        confidence=draft.confidence,
        working=draft.working,
        sources=draft.sources,
        claims=draft.claims,
        closest=draft.closest,
        highlights=draft.highlights,
        file=file,
    )


def relations(collection: Collection, document: StoredDocument, within: Sequence[str]) -> Iterator[str]:
    for each in (x for x in collection.catalogue.lineage if x.relation in _RELATIONS):
        if document.id in (each.later, each.earlier):
            other = collection.documents[each.later + each.earlier - document.id]
            aside = ", which --in leaves out" * bool(within and not matches(other.path, within))
            yield f"{_RELATIONS[each.relation][document.id == each.earlier]} {other.file}{aside}"
    if collection.catalogue.editions[document.id].draft:
        yield "a draft"
