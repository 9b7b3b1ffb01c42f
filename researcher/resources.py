"""What one process keeps open between questions. Each part is built, and imported, on first use.

Only the service and the graph hold this. Everything below them is passed the parts that it needs.
"""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from researcher.core.errors import Unreachable
from researcher.core.settings import Settings
from researcher.net.door import Door
from researcher.store.combined import CombinedStore
from researcher.store.interface import History, Team
from researcher.store.library import Library
from researcher.store.mounts import Mounts
from researcher.store.sqlite.folders import SqliteStore

if TYPE_CHECKING:
    from researcher.models.chat_models import ChatModels
    from researcher.models.encoders import Encoders
    from researcher.store.sqlite.notebook import Notebook

T = TypeVar("T")


class Resources:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.door = Door(settings)
        self.local_store, self.mounts = SqliteStore(settings.home), Mounts(settings.home)
        self.store = CombinedStore(self.local_store, self._team, self.mounts)
        self._built: dict[str, object] = {}
        self._lock = threading.Lock()

    def library(self) -> Library:
        """A new view of the collections, for one call."""
        return Library(self.store, self.settings)

    @property
    def encoders(self) -> "Encoders":
        from researcher.models.encoders import Encoders

        return self._once("encoders", lambda: Encoders(self.settings, self.door))

    @property
    def chat_models(self) -> "ChatModels":
        from researcher.models.chat_models import ChatModels

        return self._once("chat models", lambda: ChatModels(self.settings, self.door))

    @property
    def history(self) -> History:
        from researcher.store.sqlite.history_file import SqliteHistory

        return self._once("history", lambda: SqliteHistory(self.settings.home))

    @property
    def notebook(self) -> "Notebook":
        from researcher.store.sqlite.notebook import Notebook

        return self._once("notebook", lambda: Notebook(self.settings.home))

    def close(self) -> None:
        for name in ("history", "notebook"):
            if opened := self._built.pop(name, None):
                cast("History | Notebook", opened).close()
        self.store.close()

    def _team(self) -> Team | None:
        if not (url := self.settings.database_url):
            if names := ", ".join(self.mounts.all()):
                raise Unreachable(
                    f"RESEARCHER_DATABASE_URL is not set, and this workspace shares {names}. Set it or, to "
                    f"leave the team's database for good, delete {self.mounts.path}."
                )
            return None
        try:
            from researcher.store.postgres.database import TeamDatabase
        except ImportError:
            raise Unreachable(
                "shared collections need the postgres extra. In a clone, run `pip install '.[postgres]'`."
            ) from None
        return TeamDatabase(url, self.settings, self.door, self.mounts)

    def _once(self, name: str, build: Callable[[], T]) -> T:
        with self._lock:
            if name not in self._built:
                self._built[name] = build()
            return cast(T, self._built[name])
