"""`history`, `threads` and `--continue`: which past runs are meant."""

import re
from dataclasses import dataclass
from itertools import islice

from researcher.core.errors import UsageError
from researcher.core.runs import StoredRun
from researcher.language.words import content_terms
from researcher.store.interface import History

_RUN_NAME = re.compile(r"last|[0-9a-f]{6,10}")


@dataclass(frozen=True, slots=True)
class Recalled:
    runs: tuple[StoredRun, ...]  # the latest first
    by_name: bool  # one run was named, not searched for


@dataclass(frozen=True, slots=True)
class Conversation:
    name: str
    at: str
    turns: int
    question: str  # the latest


def recall(history: History, wanted: str, limit: int, since: str) -> Recalled:
    if _RUN_NAME.fullmatch(wanted):
        return Recalled((history.get(wanted),), by_name=True)
    return Recalled(tuple(islice(history.runs(content_terms(wanted), since), limit)), by_name=False)


def conversations(history: History) -> list[Conversation]:
    return [Conversation(t.name, t.at, t.turns, t.question) for t in history.threads()]


def last_thread(history: History) -> str:
    if (last := next(history.runs(), None)) is None:
        raise UsageError("there is no earlier question to continue from. Ask one first.")
    return last.options.thread or last.answer.run
