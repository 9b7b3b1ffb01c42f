"""Questions across contracts about one kind of clause: fill that column, then filter or sort it."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from researcher.answer.cells import Asked, Row
from researcher.answer.synthesis import Answerer
from researcher.clauses.documents import is_in_english
from researcher.clauses.measures import Measure, measure_of
from researcher.clauses.topics import OfOne, Topic
from researcher.core.events import Progress
from researcher.core.evidence import Coverage, Evidence
from researcher.core.results import SURE, Draft
from researcher.language.questions import Question
from researcher.language.words import content_terms
from researcher.models.entailment import Entailer
from researcher.models.weights import chance_of
from researcher.retrieval.per_document import documents_in
from researcher.retrieval.query import Query
from researcher.retrieval.timeline import Timeline
from researcher.specialists.contract import Task, workspace
from researcher.store.collection import Collection
from researcher.store.records import StoredDocument

_NAMED = 3  # documents, in a short answer or a remark


class _Cell(NamedTuple):
    collection: Collection
    document: StoredDocument
    draft: Draft

    @property
    def is_unsure(self) -> bool:
        return (self.draft.confidence or 0) < SURE


def sifted(
    task: Task, topic: Topic, documents: Sequence[tuple[Collection, StoredDocument]]
) -> list[Evidence]:
    opened, today = workspace(task), task.as_of or date.today()
    answerer = Answerer(
        opened.encoders, Timeline(opened.collections, today.isoformat(), task.within), lambda: None, 0
    )
    form: OfOne | None = "whether" if topic.form == "which" else None
    asked = Asked(Query(Question.of(task.question, divided=False), as_of=today), Topic(topic.kind, form))
    until, cells = time.monotonic() + 0.8 * opened.settings.specialist_timeout, list[_Cell]()
    for collection, document in documents:
        if time.monotonic() > until:
            break
        cells.append(
            _Cell(collection, document, Row(answerer, collection, document).cell(asked, task.report))
        )
        task.report.emit(Progress("Asking", len(cells), len(documents)))
    checker = opened.encoders.checker(task.report) if topic.kind == "law" and topic.value else None
    chosen, untold = _by_place(topic, cells, checker) if checker else _chosen(topic, cells, today)
    if topic.form not in ("most", "least"):
        chosen.sort(key=lambda cell: cell.is_unsure)
    coverage = Coverage(len(cells), len(documents))
    told = {cell.document.path for cell in (*chosen, *untold)}
    doubtful = [cell for cell in cells if cell.is_unsure and cell.document.path not in told]
    foreign = sum(not is_in_english(each, x.id) for each, x in documents_in(opened.collections, task.within))
    remarks = [
        f"Covered {coverage.read:,} of {coverage.of:,} contracts; ask again to go on."
        if coverage.read < coverage.of
        else f"Covered {coverage.of:,} contract{'s' * (coverage.of != 1)}; {len(chosen) or 'none'} listed.",
        *[f"No value to compare in {_some(untold)}."] * bool(untold),
        *[f"Not read, being in another language: {foreign:,} document{'s' * (foreign != 1)}."]
        * bool(foreign),
        *[f"Left out, but unsure: {_some(doubtful)}."] * bool(doubtful),
    ]
    short = _some(chosen) if 0 < len(chosen) <= _NAMED else f"{len(chosen):,} of {coverage.read:,} contracts"
    remark = Evidence(text=" ".join(remarks), role="remark", coverage=coverage, short=short)
    return [*(_item(cell, topic) for cell in chosen), remark]


def _by_place(topic: Topic, cells: list[_Cell], checker: Entailer) -> tuple[list[_Cell], list[_Cell]]:
    """Words alone won't do: Dutch law is that of the Netherlands, and West Virginia's is not Virginia's."""
    places = sorted({cell.draft.short for cell in cells if cell.draft.short})
    asked = [each.removesuffix(" law") for each in _alternatives(topic)]
    chances = {}
    for place in places:
        law = f"This agreement is governed by the law of {place}."
        odds = max(checker.follows([(law, f"This agreement is governed by {each} law.") for each in asked]))
        chances[place] = chance_of(-odds if topic.form == "isnt" else odds)
    chosen = [
        cell._replace(draft=replace(cell.draft, confidence=min(cell.draft.confidence or 0, chance)))
        for cell in cells
        if (chance := chances.get(cell.draft.short or "", 0)) > 1 / 2
    ]
    return chosen, [cell for cell in cells if not cell.draft.short]


def _alternatives(topic: Topic) -> list[str]:
    return re.split(r",? or |, ", topic.value)


def _chosen(topic: Topic, cells: Sequence[_Cell], today: date) -> tuple[list[_Cell], list[_Cell]]:
    """Those that are wanted, and those of which it can't be told."""
    if topic.form == "each":
        return list(cells), []
    if topic.form == "which":
        return [cell for cell in cells if (cell.draft.short == "Yes") != topic.is_opposite], []
    wanted = measure_of(topic.value, today)
    if topic.form in ("is", "isnt") and not wanted:
        asked, told = (
            [set(content_terms(each)) for each in _alternatives(topic)],
            [cell for cell in cells if cell.draft.short],
        )
        chosen = [
            x
            for x in told
            if any(each <= set(content_terms(x.draft.short or "")) for each in asked) == (topic.form == "is")
        ]
        return chosen, [cell for cell in cells if not cell.draft.short]
    measured = [(cell, own) for cell in cells if (own := measure_of(cell.draft.short or "", today))]
    units = [own.unit for _, own in measured]
    unit = wanted.unit if wanted else max(units, key=units.count, default="")
    # A bare number is taken to be in whatever currency the contract uses.
    measured = [(x, own) for x, own in measured if own.unit == unit or (not unit and own.unit.isupper())]
    known = {id(cell) for cell, _ in measured}
    untold = [cell for cell in cells if id(cell) not in known]
    if wanted:
        return [cell for cell, own in measured if _TESTS[topic.form or "is"](own, wanted)], untold
    extreme = (max if topic.form in ("most", "above") else min)((own.low for _, own in measured), default=0)
    return [cell for cell, own in measured if own.low == extreme], untold


_TESTS: dict[str, Callable[[Measure, Measure], bool]] = {
    "is": lambda own, wanted: wanted.low <= own.low <= wanted.high,
    "isnt": lambda own, wanted: not wanted.low <= own.low <= wanted.high,
    "above": lambda own, wanted: own.low > wanted.high,
    "below": lambda own, wanted: own.low < wanted.low,
}


def _item(cell: _Cell, topic: Topic) -> Evidence:
    draft, doubt = cell.draft, " (unsure)" * cell.is_unsure
    if draft.sources:
        source, quoted = draft.sources[0], draft.claims[0].text
        said = quoted if topic.form == "which" or draft.short in (None, "Yes", "No") else draft.short
    else:
        [source], said = cell.collection.evidence(cell.document.passage_ids[:1]), "not stated"
    amended = f" (as amended by {source.file})" * (source.file != cell.document.file)
    notes = (*source.notes, *["unsure"] * cell.is_unsure)
    said = f"{cell.document.file}: {said}{amended}{doubt}"
    return replace(source, role="result", score=0.5, clause=None, notes=notes, said=said)


def _some(cells: Sequence[_Cell]) -> str:
    more = f" and {len(cells) - _NAMED:,} more" * (len(cells) > _NAMED)
    return ", ".join(cell.document.file for cell in cells[:_NAMED]) + more
