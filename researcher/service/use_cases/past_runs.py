"""The history."""

from __future__ import annotations

from typing import TYPE_CHECKING

from researcher.core.call import Call
from researcher.core.errors import UsageError
from researcher.core.requests import checked_question
from researcher.service.arguments import (
    Day,
    first_day,
)
from researcher.service.use_cases.documents import Documents
from researcher.service.use_cases.workspace import use_case

if TYPE_CHECKING:
    from researcher.core.runs import Rechecked, StoredRun
    from researcher.service.accounting import Totals
    from researcher.service.recalling import Conversation, Recalled


class PastRuns(Documents):
    @use_case
    def history(self, call: Call, wanted: str = "", limit: int = 20, since: Day = None) -> Recalled:
        """The run that `wanted` names, or else the latest that have its words."""
        from researcher.service.recalling import recall

        return recall(self._resources.history, wanted, limit, first_day(since))

    @use_case
    def past_run(self, call: Call, run: str = "last") -> StoredRun:
        """By its id, the start of its id, or "last"."""
        return self._resources.history.get(run)

    @use_case
    def recheck(self, call: Call, run: str, *, quotes: bool = False) -> Rechecked:
        """Refresh what a run cited, say whether that text has changed, and answer its question again."""
        from researcher.core.runs import Rechecked
        from researcher.service.rechecking import options_again, state_of

        then = self.past_run(call, run)
        library = self._resources.library()
        for name in {source.collection or "" for source in then.answer.sources} & set(library.names()):
            if not library.is_shared(name):  # asking must not write for the team
                list(self.index(call, collection=name))
        library = self._resources.library()
        states = tuple(state_of(library, source) for source in then.answer.sources)
        question = checked_question(then.answer.resolved_question or then.answer.question)
        options = options_again(library, then, quotes)
        now = self._engine().ask(question, options, call.report.listener, call.confirm)
        return Rechecked(then, states, now)

    @use_case
    def threads(self, call: Call) -> list[Conversation]:
        from researcher.service.recalling import conversations

        return conversations(self._resources.history)

    @use_case
    def last_thread(self, call: Call) -> str:
        """The thread in which to follow up on the last question."""
        from researcher.service.recalling import last_thread

        return last_thread(self._resources.history)

    @use_case
    def delete_thread(self, call: Call, name: str) -> None:
        if name not in [thread.name for thread in self.threads(call)]:
            raise UsageError(f"there is no thread named {name}. `research threads` lists them.")
        self._resources.history.delete_thread(name)

    @use_case
    def usage(self, call: Call, since: Day = None) -> Totals:
        from researcher.service.accounting import add_up

        return add_up(self._resources.history.runs(since=first_day(since)), self._settings.prices)
