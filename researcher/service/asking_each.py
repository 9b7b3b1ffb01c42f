"""`each`: the same question, put to one document at a time."""

import uuid
from collections.abc import Iterator

from researcher.answer.synthesis import Answerer
from researcher.core.errors import UsageError
from researcher.core.events import Progress, Reporter
from researcher.core.recorder import Recorder
from researcher.core.requests import Options
from researcher.core.results import Answer, Draft
from researcher.graph.caveats import caveats
from researcher.language.questions import Question
from researcher.resources import Resources
from researcher.retrieval.per_document import documents_in, evidence_in
from researcher.retrieval.query import Query
from researcher.retrieval.timeline import Timeline


def answer_each(resources: Resources, question: str, options: Options, report: Reporter) -> Iterator[Answer]:
    library, encoders = resources.library(), resources.encoders
    collections = library.for_question(options.collections)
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
    model = None if options.quotes else resources.chat_models.get("fast", options.model)
    run = uuid.uuid4().hex[:10]
    query = Query(Question.of(question, divided=False), as_of=options.as_of)
    timeline = Timeline(collections, query.day.isoformat(), options.within)
    answerer = Answerer(encoders, timeline, lambda: model, resources.settings.evidence_chars)
    for done, (collection, document) in enumerate(documents, 1):
        step = Reporter(recorder := Recorder(report.listener))
        made = answerer.synthesize(query.question, evidence_in(encoders, collection, document, query), step)
        draft = answerer.checked(query.question, made, step, supported_only=True)
        for warning in caveats(library, [collection], draft) if draft.sources else ():
            step.warn(warning)
        report.emit(Progress("Asking", done, len(documents)))
        yield Answer(
            run=run,
            question=question,
            route_reason="each document is asked",
            status=draft.status,
            mode=draft.mode,
            answer=draft.text or "not stated",
            short=draft.short,
            confidence=draft.confidence,
            sources=draft.sources,
            claims=draft.claims,
            closest=draft.closest,
            highlights=draft.highlights,
            warnings=tuple(recorder.warnings),
            usage=recorder.usage,
            file=document.file,
        )
