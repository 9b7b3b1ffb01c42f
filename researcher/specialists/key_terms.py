"""A contract on one page: what it is, who made it, and its key terms as they are in force."""

from dataclasses import replace
from datetime import date

from researcher.answer.contracts.asking import answer_to
from researcher.answer.contracts.contract import Contract
from researcher.answer.read import Reader
from researcher.clauses.kinds import END_DATE, NOTICE_DEADLINE
from researcher.clauses.topics import Topic
from researcher.core.evidence import Evidence
from researcher.core.results import SURE
from researcher.language.lines import Line
from researcher.retrieval.locating import located
from researcher.retrieval.sections import in_its_clause
from researcher.retrieval.timeline import Timeline
from researcher.specialists.contract import Task, workspace
from researcher.store.collection import Collection

_VALUES = {
    "title": "What it is",
    "parties": "Parties",
    "signed": "Dated",
    "start": "Starts",
    "term": "Term",
    END_DATE: "Ends",
    "renewal": "Renewal",
    "renewal_notice": "Notice to stop renewal",
    NOTICE_DEADLINE: "Last day for notice",
    "law": "Governing law",
}
_CLAUSES = {
    "free_exit": "Termination for convenience",
    "cap": "Limit on liability",
    "exclusivity": "Exclusivity",
    "non_compete": "Non-compete",
    "assignment": "Assignment",
    "control_change": "Change of control",
    "insurance": "Insurance",
    "audit": "Audit",
}


def key_terms(task: Task, collection: Collection, id: int) -> tuple[list[Evidence], list[str]]:
    """The terms that it has, and the names of the clauses that it lacks."""
    opened, day = workspace(task), task.as_of or date.today()
    timeline = Timeline(opened.collections, day.isoformat(), task.within)
    contract = Contract(opened.encoders, timeline, collection, id)
    reader, found, lacking = Reader.skimming(opened.encoders, timeline, task.report), [], []
    for kind, name in (_VALUES | _CLAUSES).items():
        own = answer_to(Topic(kind, None if kind in _VALUES else "whether"), contract, reader)
        doubt = " (unsure)" * ((own.confidence or 0) < SURE)
        if kind in (END_DATE, NOTICE_DEADLINE) and not own.result:
            continue
        if own.lines:
            line = own.lines[-1] if own.result else contract.clause(kind).lines[0]
            said = own.short if kind in _VALUES and own.short not in (None, "No") else quoted(line)
            found.append(as_result(collection, line, f"{name}{doubt}: {said}"))
        elif kind in _CLAUSES or kind in ("term", "law"):
            lacking.append(name.lower() + doubt)
    return found, lacking


def quoted(line: Line) -> str:
    return " ".join(filter(None, [line.introduction, line.plain, *line.items[:3]]))


def as_result(collection: Collection, line: Line, said: str) -> Evidence:
    source = located([collection], in_its_clause(collection, line.source, line.text), [line.text])
    return replace(source, text=line.plain, role="result", kind="document", score=0.6, clause=None, said=said)
