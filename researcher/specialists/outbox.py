"""What one question may send out: its public words, with the user's consent."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from researcher.core.call import Confirm
from researcher.core.events import Reporter
from researcher.core.results import Route
from researcher.core.settings import Consent
from researcher.net.door import Door
from researcher.privacy.guard.private_spans import Guard
from researcher.privacy.queries.outgoing import outgoing


@dataclass
class Outbox:
    guard: Guard
    door: Door
    typed: str  # the user's own words: nothing else ever becomes a query
    route: Route
    consent: Consent
    confirm: Confirm | None = None  # None in a script
    refresh: bool = False
    falling_back: bool = False
    reviewed: Sequence[str] | None = None  # after --review, the only queries that may leave
    sent: list[str] = field(default_factory=list)
    _one_prompt: threading.Lock = field(default_factory=threading.Lock)

    @property
    def closed(self) -> bool:
        return self.guard.settings.offline or self.consent == "never"

    def planned(self) -> tuple[str, ...]:
        return outgoing(self.guard, self.typed, self.route).queries

    def would_send(self) -> tuple[str, ...]:
        return (
            ()
            if self.closed or (self.consent == "ask" and not self.confirm and self.reviewed is None)
            else self.planned()
        )

    def release(self, report: Reporter) -> Sequence[str]:
        """The queries that may leave now. They count as sent."""
        if self.closed:
            cause = "--offline" if self.guard.settings.offline else 'web is set to "never"'
            report.warn(f"the web was not searched: {cause}.")
            return ()
        cleared = outgoing(self.guard, self.typed, self.route)
        queries = list(cleared.queries)
        if not queries:
            report.warn("nothing was sent to the web: no useful query is left without the private terms.")
        elif self.reviewed is not None:
            queries = [query for query in queries if query in self.reviewed]
        elif self.confirm and (self.consent == "ask" or cleared.removed or self.falling_back):
            why = f"Taken out: {', '.join(cleared.removed)}." if cleared.removed else ""
            why = "Your documents don't say." if self.falling_back else why
            with self._one_prompt:
                queries = [edited for query in queries if (edited := self._approved(query, why, report))]
        elif self.consent == "ask":
            report.warn(
                'nothing was sent to the web: it is set to "ask", and there is no terminal to ask at.'
            )
            queries = []
        self.sent += queries
        return queries

    def _approved(self, query: str, why: str, report: Reporter) -> str | None:
        edited = self.confirm(query, why) if self.confirm else None
        if edited and (private := self.guard.terms_in(edited)):
            report.warn(
                f"not sent, since {private[0]} is private. `research terms --help` shows how to exempt it."
            )
            return None
        return edited
