"""The private terms, what left, and trust."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from researcher.core.call import Call
from researcher.core.requests import checked_question
from researcher.service.arguments import (
    Names,
    names_in,
)
from researcher.service.use_cases.workspace import Workspace, use_case

if TYPE_CHECKING:
    from researcher.net.sent_log import Sent
    from researcher.privacy.guard.listing import Term
    from researcher.service.folder_trust import Trusted


@dataclass(frozen=True, slots=True)
class TermCheck:
    text: str
    private: tuple[str, ...]


class Privacy(Workspace):
    @use_case
    def terms(
        self, call: Call, collections: Names | None = None, containing: str = "", most: int | None = None
    ) -> list[Term]:
        """Those that never leave, and those that the user has exempted."""
        from researcher.privacy.guard.listing import all_terms

        found = all_terms(self._guard(), self._named_or_all(collections), containing)
        return list(islice(found, most))

    @use_case
    def change_terms(
        self,
        call: Call,
        *,
        add: Names | None = None,
        exempt: Names | None = None,
        forget: Names | None = None,
    ) -> None:
        from researcher.privacy.guard.user_terms import change_terms

        change_terms(self._settings, names_in(add), names_in(exempt), names_in(forget))

    @use_case
    def check_terms(self, call: Call, text: str) -> TermCheck:
        text = checked_question(text, "text")
        return TermCheck(text, tuple(self._guard().terms_in(text)))

    @use_case
    def sent(self, call: Call, last: int = 0) -> list[Sent]:
        """What left this machine, oldest first: all of it, or the `last` few."""
        from researcher.net.sent_log import SentLog

        return list(deque(SentLog(self._settings.home), last or None))

    @staticmethod
    def trust(call: Call, home: str | Path | None = None, *, revoke: bool = False) -> Trusted:
        """It opens no service, which would run on the very settings that are in question."""
        from researcher.service.folder_trust import set_trust

        with call.active():
            return set_trust(home and call.locate(home), revoke)
