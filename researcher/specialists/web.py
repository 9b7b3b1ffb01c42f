"""The agent for the web: cached pages where they are fresh enough, or else a search."""

from dataclasses import replace

from researcher.core.evidence import Evidence
from researcher.specialists.contract import Task, outbox_of, workspace
from researcher.web.research import Web


def gather(task: Task) -> list[Evidence]:
    opened, outbox = workspace(task), outbox_of(task)
    web = Web(opened.settings, outbox.door, opened.library, opened.encoders)
    planned = outbox.planned()
    found: list[Evidence] = []
    if outbox.closed or (planned and not outbox.refresh):
        found = web.from_cache(task.question, planned, task.report, any_age=outbox.closed)
    if not found and (queries := outbox.release(task.report)):
        found = web.from_web(task.question, queries, task.report)
    # A page can answer only the public half of a question.
    return (
        [replace(e, asked=" ".join(planned)) for e in found] if planned and outbox.route == "BOTH" else found
    )
