"""The agent that goes through one document by its section tree."""

import re
from dataclasses import replace
from datetime import date
from itertools import groupby

from researcher.clauses.documents import is_a_contract
from researcher.core.evidence import Evidence
from researcher.language.lines import Line, lines_of
from researcher.language.questions import ASKING
from researcher.language.values import find_values
from researcher.language.words import content_terms, terms
from researcher.models.encoders import Encoders
from researcher.retrieval.query import without
from researcher.retrieval.scope import files_named, named_documents
from researcher.retrieval.search import documents_within
from researcher.retrieval.timeline import Timeline, nested
from researcher.specialists.contract import Task, question_of, workspace
from researcher.specialists.key_terms import as_result, key_terms, quoted
from researcher.store.collection import Collection

_READING = ASKING | set(
    content_terms("overview outline points deal discuss mention address talk brief short whole")
)
_MOST_SECTIONS, _MOST_BESIDE_TERMS, _MOST_OUTLINED, _SENTENCES_READ = 14, 6, 40, 12
_WHERE = re.compile(r"\bwhere\b", re.IGNORECASE)


def gather(task: Task) -> list[Evidence]:
    opened = workspace(task)
    encoders, collections = opened.encoders, opened.collections
    named = [each for collection in collections for each in _named(collection, task)]
    if not named or question_of(task).references:
        return []
    _, _, collection, document_id, topic = max(named, key=lambda each: each[:2])
    if topic and not _WHERE.search(task.question):
        return []  # a summary of one topic is an ordinary question
    evidence = collection.evidence(collection.documents[document_id].passage_ids)
    sections = [
        [q for source in group for q in lines_of(source) if q.quotable]
        for _, group in groupby(evidence, _main_heading)
    ]
    sections = [quotes for quotes in sections if quotes]
    if not sections:
        return []
    if topic:
        chosen = [quote for quotes in sections if (quote := _dealing_with(topic, quotes))]
        found = [as_result(collection, each, "") for each in chosen]
        return (
            [*found, Evidence(text=f"{_covered(len(chosen), sections)}, as first written.", role="remark")]
            if found
            else []
        )
    key, lacking = (
        key_terms(task, collection, document_id) if is_a_contract(collection, document_id) else ([], [])
    )
    timeline = Timeline(collections, (task.as_of or date.today()).isoformat(), task.within)
    said = {each.text for each in key}
    rest = [quotes for quotes in sections if not any(each.plain in said for each in quotes)]
    longest = sorted(rest, key=len, reverse=True)[: _MOST_BESIDE_TERMS if key else _MOST_SECTIONS]
    chosen = [_most_central(encoders, quotes) for quotes in rest if any(quotes is each for each in longest)]
    points = [
        as_result(collection, line, _headed(each, quoted(line)))
        for each in chosen
        for source, text in timeline.in_force(each.source, each.text)
        for line in [replace(each, source=source) if nested(text, each.text) else Line(source, text)]
    ]
    left_out = [
        x for quotes in rest if not any(quotes is each for each in longest) and (x := _title_over(quotes[0]))
    ]
    remarks = [
        f"Not stated: {', '.join(lacking)}." * bool(lacking),
        f"Other sections: {'; '.join(left_out[:_MOST_OUTLINED])}{' …' if left_out[_MOST_OUTLINED:] else '.'}"
        * bool(left_out),
        f"{_covered(len(sections) - len(rest) + len(chosen), sections)}.",
    ]
    found = [*key, *points]
    return [*found, *(Evidence(text=each, role="remark") for each in remarks if each)] if found else []


def _covered(count: int, sections: list[list[Line]]) -> str:
    return f"From {count} of the {len(sections)} main sections of {sections[0][0].source.file}"


def _title_over(line: Line) -> str:
    heading = _main_heading(line.source)
    return heading[:80].rstrip(".:") if isinstance(heading, str) and any(map(str.isalpha, heading)) else ""


def _headed(line: Line, text: str) -> str:
    heading = _title_over(line)
    return f"{heading}: {text}" if heading and not text.startswith(heading) else text


def _named(collection: Collection, task: Task) -> list[tuple[float, int, Collection, int, set[str]]]:
    """Each likely document, with how likely it is, its length, and the topic that is asked about."""
    allowed = documents_within(collection, task.within)
    only = list(collection.documents if allowed is None else allowed)
    only = list(files_named(collection, question_of(task)).intersection(only)) or only
    scope = named_documents(collection, question_of(task), allowed)
    strength = {only[0]: 1.0} if len(only) == 1 else scope.strength
    found = []
    for id, likelihood in strength.items():
        document = collection.documents[id]
        rest = without(
            task.question if len(only) == 1 or not scope.rest else scope.rest.text,
            set(terms(f"{document.title} {document.file}")),
        )
        found.append(
            (
                round(likelihood, 1),
                len(document.passage_ids),
                collection,
                id,
                set(content_terms(rest)) - _READING,
            )
        )
    return found


def _main_heading(source: Evidence) -> object:
    headings = [
        heading for heading in (source.section or "").split(" > ") if heading and heading != source.title
    ]
    return headings[0] if headings else (source.passage_id or 0) // 3


def _dealing_with(topic: set[str], quotes: list[Line]) -> Line | None:
    def share(quote: Line) -> float:
        return len(topic.intersection(terms(f"{quote.source.heading} {quote.text}"))) / len(topic)

    best = max(quotes, key=share)
    return best if share(best) > 0.5 else None


def _most_central(encoders: Encoders, quotes: list[Line]) -> Line:
    """The sentence nearest to the section's mean. One with a figure, or near the start, has the edge."""
    quotes = quotes[:_SENTENCES_READ]
    vectors = encoders.general.embed_passages([quote.text for quote in quotes])
    closeness = vectors @ vectors.mean(axis=0)
    return max(
        zip(quotes, closeness.tolist(), range(len(quotes)), strict=True),
        key=lambda each: (
            each[1] + 0.25 * any(v.kind != "date" for v in find_values(each[0].text)) - 0.06 * each[2]
        ),
    )[0]
