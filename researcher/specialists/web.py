"""The agent for the web: cached pages where they are fresh enough, or else a search."""

from dataclasses import replace

from researcher.core.evidence import Evidence
from researcher.specialists.contract import Task, outbox_of, workspace
from researcher.web.research import from_cache, from_web


def gather(task: Task) -> list[Evidence]:
    (resources, _), outbox = workspace(task), outbox_of(task)
    planned = outbox.planned()
    found: list[Evidence] = []
    if outbox.closed or (planned and not outbox.refresh):
        found = from_cache(resources, task.question, planned, task.report, any_age=outbox.closed)
    if not found and (queries := outbox.release(task.report)):
        found = from_web(resources, task.question, queries, task.report)
    # A page can answer only the public half of a question.
    return (
        [replace(e, asked=" ".join(planned)) for e in found] if planned and outbox.route == "BOTH" else found
    )
