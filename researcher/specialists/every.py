"""The agent for questions about all of something: it asks each document, not the top few passages."""

import re
from dataclasses import replace

from researcher.answer.find import find
from researcher.answer.lines import Line
from researcher.answer.read import Reader
from researcher.core.events import Progress
from researcher.core.evidence import Evidence
from researcher.core.results import SURE
from researcher.language.questions import ASKING, Question
from researcher.language.words import terms
from researcher.retrieval.locating import located
from researcher.retrieval.per_document import documents_in, evidence_in
from researcher.retrieval.query import Query
from researcher.retrieval.timeline import Timeline
from researcher.specialists.contract import Task, workspace
from researcher.store.probes import Keywords

_MOST_DOCUMENTS = 200
_ASKING_FOR_ALL = re.compile(
    r"^\W*(?:please )?(?:list|show|give|find|name)(?: me)?\b|\b(?:all|"
    r"every|each|which|any)(?: of)?(?: our| my| the)?\b",
    re.IGNORECASE,
)
_KIND = re.compile(
    r"\b(contract|agreement|polic|lease|report)(?:s|ies|y)\b|\b(?:documents|files)\b", re.IGNORECASE
)
_SAME_KIND = {
    "contract": "contract agreement lease",
    "agreement": "contract agreement lease",
    "polic": "policy",
}


def gather(task: Task) -> list[Evidence]:
    opened = workspace(task)
    encoders, collections = opened.encoders, opened.collections
    documents = documents_in(collections, task.within)
    kind = _KIND.search(task.question)
    if kind and kind[1]:
        wanted = set(terms(_SAME_KIND.get(kind[1].lower(), kind[1])))
        documents = [
            pair
            for pair in documents
            if wanted & set(terms(pair[1].title + " " + pair[1].file.rpartition("/")[2]))
        ] or documents
    question = " ".join(_KIND.sub("", _ASKING_FOR_ALL.sub("", task.question)).split())
    total = len(documents)
    if total > _MOST_DOCUMENTS:
        hits = {
            (collection.name, stored.document_id)
            for collection in collections
            for ranking in collection.rankings([Keywords.of(question, _MOST_DOCUMENTS)]).values()
            for stored in collection.passages(dict(ranking)).values()
        }
        documents = [(c, d) for c, d in documents if (c.name, d.id) in hits][:_MOST_DOCUMENTS]
    query = Query(Question.of(question, divided=False), as_of=task.as_of)
    reader = Reader.of(encoders, Timeline(collections, query.day.isoformat(), task.within), task.report)
    found: dict[tuple[str | None, str], Evidence] = {}
    for done, (collection, document) in enumerate(documents, 1):
        if set(query.question.terms) - ASKING:
            evidence = evidence_in(encoders, collection, document, query)
            answering = [
                (x.lines[0], x.confidence) for x in find(reader, query.question, evidence) if x.lines
            ]
        else:
            first = collection.evidence(document.passage_ids[:1])
            answering = [(Line(source, source.text.partition("\n")[0]), None) for source in first]
        for line, confidence in answering:
            source, text = located([collection], line.source, [line.text]), line.plain
            notes = (*source.notes, *["unsure"] * (confidence is not None and confidence < SURE))
            found[source.path, text] = replace(
                source, text=text, role="result", score=0.5, clause=None, notes=notes
            )
        task.report.emit(Progress("Asking", done, len(documents)))
    covered = (
        f"{len(documents):,} of {total:,} documents (`research each` reads all)"
        if len(documents) < total
        else f"{total:,} document{'' if total == 1 else 's'}"
    )
    remark = Evidence(text=f"Covered {covered}; {len(found):,} had something to say.", role="remark")
    return [*found.values(), remark] if found else []
