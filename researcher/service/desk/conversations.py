"""The threads down the side, and the models to choose from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice

from researcher.core.results import Answer
from researcher.core.runs import StoredRun
from researcher.language.words import content_terms
from researcher.resources import Resources
from researcher.service.desk.listing import AT_ONCE
from researcher.service.exporting import memo_file

_MOST_THREADS = 200


@dataclass(frozen=True, slots=True)
class Titled:
    name: str
    at: str
    title: str


@dataclass(frozen=True, slots=True)
class Day:
    day: date
    answered: int
    not_found: int
    other: int


class Conversations:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def threads(self, query: str) -> list[Titled]:
        """The latest first. A search also finds a question from the terminal that was in no thread."""
        history = self._resources.history
        if wanted := content_terms(query):
            found: dict[str, Titled] = {}
            for run in islice(history.runs(wanted), AT_ONCE):
                name = run.options.thread or run.answer.run
                found.setdefault(name, Titled(name, run.at, run.answer.question))
            return list(found.values())
        openings = history.openings()
        return [
            Titled(x.name, x.at, openings.get(x.name, x.question)) for x in history.threads()[:_MOST_THREADS]
        ]

    def turns(self, thread: str) -> list[StoredRun]:
        return self._resources.history.turns(thread)

    def delete(self, thread: str) -> None:
        self._resources.history.delete_thread(thread)

    def by_day(self, days: int) -> list[Day]:
        first, counts = date.today() - timedelta(days - 1), defaultdict[str, Counter[str]](Counter)
        for run in self._resources.history.runs(since=first.isoformat()):
            counts[run.at[:10]][run.answer.status] += 1
        return [
            Day(day, own["answered"], own["not_found"], own.total() - own["answered"] - own["not_found"])
            for day in (first + timedelta(n) for n in range(days))
            for own in [counts[day.isoformat()]]
        ]

    def models(self) -> list[str]:
        return self._resources.chat_models.offered()

    @staticmethod
    def memo(answers: Sequence[tuple[date, Answer]], suffix: str) -> bytes:
        return memo_file(answers, suffix)
