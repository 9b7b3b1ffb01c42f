"""The agent for the user's documents."""

from researcher.core.evidence import Evidence
from researcher.retrieval.gathering import gather as gather_evidence
from researcher.retrieval.query import Query
from researcher.specialists.contract import Task, workspace


def gather(task: Task) -> list[Evidence]:
    opened = workspace(task)
    query = Query.of(opened.settings, task.question, task.within, task.as_of)
    return gather_evidence(opened.encoders, opened.collections, query, task.report)
