"""Work that goes on while the page is closed or reloaded: indexing, watching, a table and downloads."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from researcher.core.call import Call
from researcher.core.errors import Cancelled, UsageError
from researcher.core.events import Event, Noted, Progress, Reporter, Warned
from researcher.core.results import IndexSummary
from researcher.server.replies import explained
from researcher.service.use_cases import Service

Kind = Literal["index", "watch", "review", "fetch"]
_MOST_RUNNING, _MOST_ENDED, _MOST_WARNINGS = 32, 20, 20


@dataclass(slots=True)
class Job:
    id: int
    kind: Kind
    subject: str  # the collection, the folder, or the table's id
    state: Literal["running", "done", "stopped", "failed"] = "running"
    progress: Progress | None = None
    note: str = ""
    warnings: list[str] = field(default_factory=list)
    summaries: list[IndexSummary] = field(default_factory=list)
    changes: int = 0  # how often it has changed a collection
    error: str | None = None

    def hear(self, event: Event) -> None:
        match event:
            case Progress(_, done, total):
                self.progress, self.note = event if done < total else None, ""
            case Noted(message):
                self.note = message
            case Warned(message) if message not in self.warnings and len(self.warnings) < _MOST_WARNINGS:
                self.warnings.append(message)


class Jobs:
    def __init__(self, service: Service) -> None:
        self._service, self._ids, self._lock = service, count(1), threading.Lock()
        self._jobs: dict[int, tuple[Job, threading.Event, threading.Thread]] = {}

    def all(self) -> list[Job]:
        with self._lock:
            return [job for job, _, _ in self._jobs.values()]

    def running(self, subject: str, *kinds: Kind) -> list[Job]:
        return [x for x in self.all() if x.state == "running" and x.subject == subject and x.kind in kinds]

    def start(self, kind: Kind, subject: str, work: Callable[[Call, Job], object]) -> Job:
        """It takes the place of those that have ended for the same subject."""
        with self._lock:
            ended = [job for job, _, _ in self._jobs.values() if job.state != "running"]
            if len(self._jobs) - len(ended) >= _MOST_RUNNING:
                raise UsageError(f"{_MOST_RUNNING} jobs are running. Wait for one, or stop it.")
            for old in ended:
                if (old.kind, old.subject) == (kind, subject) or old not in ended[-_MOST_ENDED:]:
                    del self._jobs[old.id]
            job, stop = Job(next(self._ids), kind, subject), threading.Event()
            call = Call(report=Reporter(job.hear), cancels=(stop,))
            thread = threading.Thread(target=self._run, args=(job, call, work), daemon=True)
            self._jobs[job.id] = job, stop, thread
            thread.start()
        return job

    def stop(self, id: int) -> None:
        """Waits until it has stopped."""
        if found := self._jobs.get(id):
            _, stop, thread = found
            stop.set()
            thread.join()

    def forget(self, id: int) -> None:
        self.stop(id)
        with self._lock:
            self._jobs.pop(id, None)

    def forget_all(self, subject: str, *kinds: Kind) -> None:
        for job in self.all():
            if job.subject == subject and job.kind in kinds:
                self.forget(job.id)

    def _run(self, job: Job, call: Call, work: Callable[[Call, Job], object]) -> None:
        try:
            with self._service.serving(call):
                work(call, job)
            job.state = "done"
        except Cancelled:
            job.state = "stopped"
        except Exception as error:
            job.error, job.state = explained(error)[1], "failed"
        job.progress, job.note = None, ""
