"""The agent for the user's documents."""

from researcher.core.evidence import Evidence
from researcher.retrieval.gathering import gather as gather_evidence
from researcher.retrieval.query import Query
from researcher.specialists.contract import Task, workspace


def gather(task: Task) -> list[Evidence]:
    resources, collections = workspace(task)
    query = Query(task.question, resources.settings.top_k, task.within, task.as_of)
    return gather_evidence(resources, collections, query, task.report)
