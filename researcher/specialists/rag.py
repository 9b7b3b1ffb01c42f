"""The agent for the user's documents."""

from researcher.core.evidence import Evidence
from researcher.retrieval.gathering import gather as gather_evidence
from researcher.retrieval.query import Query
from researcher.retrieval.search import search
from researcher.specialists.contract import Task, question_of, workspace


def gather(task: Task) -> list[Evidence]:
    opened = workspace(task)
    query = Query.of(opened.settings, question_of(task), task.within, task.as_of)
    # A plug-in gets the best few passages, in order. Our reader goes through many more.
    return (search if task._is_called else gather_evidence)(
        opened.encoders, opened.collections, query, task.report
    )
