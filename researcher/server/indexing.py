"""The jobs that index."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from researcher.core.call import Call
from researcher.core.results import IndexSummary
from researcher.server.endpoints import Visit
from researcher.server.jobs import Job

_MOST_SKIPPED = 20  # the library has the whole list


def index(
    on: Visit, paths: Sequence[Path], collection: str | None, *, watch: bool = False, rebuild: bool = False
) -> Job:
    def work(call: Call, job: Job) -> None:
        for summary in on.service.index(call, paths, collection=collection, rebuild=rebuild):
            job.summaries.append(_brief(summary))
        if watch and job.summaries[-1].passages:
            start_watching(on, job.summaries[-1].collection)
        if collection and list(paths) == [on.desk.uploading.folder(collection)]:
            on.desk.uploading.drop_if_unreadable(collection)

    return on.jobs.start("index", collection or paths[0].name, work)


def start_watching(on: Visit, name: str) -> None:
    def work(call: Call, job: Job) -> None:
        for summary in on.service.watch(call, collection=name):
            job.note = ""
            job.changes += any((summary.added, summary.changed, summary.moved, summary.removed))

    on.desk.shelves.watch(name, on=True)
    if not on.jobs.running(name, "watch"):
        on.jobs.start("watch", name, work)


def catch_up(on: Visit) -> None:
    """With what the last server left."""
    for name in on.desk.uploading.unindexed():
        index(on, [on.desk.uploading.folder(name)], name)
    for name in set(on.desk.shelves.watched()) & set(on.service.collection_names(on.call)):
        start_watching(on, name)


def _brief(summary: IndexSummary) -> IndexSummary:
    return replace(summary, skipped=summary.skipped[:_MOST_SKIPPED])
