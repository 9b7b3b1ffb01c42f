"""A workspace's own collections, with the team's beside them."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from researcher.core.errors import Forbidden, StoreError, Unreachable, UsageError
from researcher.store.interface import CollectionStore, Store, Team
from researcher.store.mounts import Mounts
from researcher.store.origins import Origins

SHARED = "@shared"  # ends the name of a shared collection while a local one has the same


class CombinedStore:
    """`connect` may raise `Unreachable`, which then costs the shared collections alone."""

    def __init__(self, local: Store, connect: Callable[[], Team | None], mounts: Mounts) -> None:
        self.local, self._connect, self._mounts = local, connect, mounts
        self._team: Team | None = None
        self._lock = threading.Lock()
        self._shared: dict[str, str] | None = None  # the team's name for each
        self._outage: Unreachable | None = None

    def team(self) -> Team:
        if not (team := self._connected()):
            raise UsageError(
                "no database is set. Set RESEARCHER_DATABASE_URL; docs/teams.md shows how to start one."
            )
        return team

    def listing(self) -> tuple[list[str], Unreachable | None]:
        """In an outage it has those with folders here, so that `index` makes no second collection of one."""
        local, outage = self.local.listing()[0], None
        try:
            shared = team.names() if (team := self._connected()) else []
        except Unreachable as error:
            shared, outage = [*self._mounts.all(), *(self._shared or {}).values()], error
        named = {name + SHARED * (name in local): name for name in shared}
        self._shared, self._outage = {x: y for x, y in named.items() if x not in local}, outage
        return sorted({*local, *named}), outage

    def arranging(self, on_wait: Callable[[], None]) -> AbstractContextManager[None]:
        return self.local.arranging(on_wait)

    def open(self, name: str) -> CollectionStore:
        if not (shared_name := self._shared_name(name)):
            return self.local.open(name)
        if self._outage:
            raise self._outage.with_traceback(None)
        try:
            return self.team().open(shared_name, name)
        except Forbidden as error:  # it waits for its owner to migrate it
            raise Unreachable(str(error)) from None

    def origins(self, name: str) -> Origins:
        if shared_name := self._shared_name(name):
            return Origins({Path(place): [] for place in self._mounts.of(shared_name).places})
        return self.local.origins(name)

    def is_sound(self, name: str) -> bool:
        return bool(self._shared_name(name)) or self.local.is_sound(name)

    def replace_damaged(self, name: str, on_wait: Callable[[], None]) -> Path | None:
        if self._shared_name(name):
            self.open(name).catalogue()
            raise StoreError(f"the shared collection {name} could not be read a moment ago. Run it again.")
        return self.local.replace_damaged(name, on_wait)

    def kept_damaged(self, name: str) -> list[Path]:
        return self.local.kept_damaged(name)

    def delete(
        self,
        name: str,
        on_wait: Callable[[], None] = lambda: None,
        only_if: Callable[[], bool] = lambda: True,
    ) -> None:
        if not (shared_name := self._shared_name(name)):
            return self.local.delete(name, on_wait, only_if)
        with self.open(name).indexing(on_wait):
            if only_if():
                self.team().delete(shared_name)
        self._shared = None
        return None

    def draft(self, name: str) -> CollectionStore:
        return self.local.draft(name)

    def publish(self, name: str) -> None:
        self.local.publish(name)

    def has_web_cache(self) -> bool:
        return self.local.has_web_cache()

    def web_cache(self) -> CollectionStore:
        return self.local.web_cache()

    def close(self) -> None:
        self.local.close()
        if self._team:
            self._team.close()

    def _connected(self) -> Team | None:
        with self._lock:
            self._team = self._team or self._connect()
            return self._team

    def _shared_name(self, name: str) -> str | None:
        if self._shared is None:
            self.listing()
        return (self._shared or {}).get(name)
