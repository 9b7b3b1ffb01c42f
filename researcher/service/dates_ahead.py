"""For `insights`: when each contract's term ends, and the last day to stop it from renewing."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from researcher.answer.cells import Asked, Row
from researcher.answer.synthesis import Answerer
from researcher.clauses.documents import contracts_in
from researcher.clauses.kinds import COMPUTED, END_DATE, NOTICE_DEADLINE
from researcher.clauses.periods import day_in
from researcher.core.events import Progress, Reporter
from researcher.core.playbook import Column
from researcher.core.results import SURE
from researcher.knowledge.insights import DAYS_AHEAD, Insight
from researcher.models.encoders import Encoders
from researcher.retrieval.timeline import Timeline
from researcher.store.collection import Collection

_SAID = {
    END_DATE: "The term of {file} ends on {day}",
    NOTICE_DEADLINE: "Notice not to renew {file} is due by {day}",
}


def dates_ahead(
    encoders: Encoders, collection: Collection, today: date, report: Reporter
) -> Iterator[Insight]:
    answerer = Answerer(encoders, Timeline([collection], today.isoformat()), lambda: None, 0)
    documents = contracts_in(collection, today.isoformat())
    asked = {kind: Asked.of(encoders, Column(kind, COMPUTED[kind], kind), today) for kind in _SAID}
    for done, document in enumerate(documents, 1):
        row = Row(answerer, collection, document)
        for kind, said in _SAID.items():
            cell = row.cell(asked[kind], report)
            day = day_in(cell.short or "") if cell.working else None
            if day and today <= day <= today + timedelta(DAYS_AHEAD):
                doubt = " (unsure)" * ((cell.confidence or 0) < SURE)
                quoted = cell.claims[1 + len(cell.working) :]
                yield Insight(
                    "upcoming",
                    said.format(file=document.file, day=cell.short) + doubt,
                    tuple(replace(cell.sources[each.sources[0] - 1], text=each.text) for each in quoted),
                    day.isoformat(),
                    tuple(step.text for step in cell.working),
                    cell.confidence,
                )
        report.emit(Progress("Reading", done, len(documents)))
