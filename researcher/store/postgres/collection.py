"""One shared collection: what it adds to reading and writing."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from researcher.core.errors import Forbidden, UsageError
from researcher.store.interface import Right
from researcher.store.mounts import Mounts
from researcher.store.postgres import access
from researcher.store.postgres.leases import Leases
from researcher.store.postgres.server import Server
from researcher.store.postgres.writes import PostgresWriter
from researcher.store.records import StoredCell
from researcher.store.sightings import Sightings

_MOST_WITH_CELLS = 2000  # documents


class PostgresCollection(PostgresWriter):
    def __init__(self, server: Server, mounts: Mounts, shared_name: str, name: str, lease: float) -> None:
        super().__init__(server, mounts, shared_name, name)
        self.right: Right = "owner"
        self._lease, self._lock = lease, threading.Lock()
        # A cell holds a person's question, so it stays in this process.
        self._cells: dict[int, dict[str, tuple[StoredCell, Sequence[int]]]] = {}

    @property
    def sharing(self) -> "PostgresCollection":
        return self

    @contextmanager
    def indexing(self, on_wait: Callable[[], None]) -> Iterator[None]:
        self.require("writer")
        with self.queue() as leases:
            self.while_locked = leases.lock(on_wait)
            try:
                yield
            finally:
                self.while_locked = None

    def queue(self) -> AbstractContextManager[Leases]:
        return Leases(self, self._lease).kept_alive()

    def queued(self) -> dict[str, int]:
        here, [rows] = self.mounted.here, self.read([("SELECT path, size FROM queue WHERE path <> ''", ())])
        return {here(path): size for path, size in rows}

    def mount(self, root: Path, place: Path) -> None:
        self.mounts.mount(self.shared_name, root, place)

    def sightings(self) -> Sightings:
        return Sightings(self.mounts.path.with_name(f".{self.schema}.seen"), self.mounted)

    def require(self, right: Right) -> None:
        if self.right not in ("owner", right) and right != "reader":
            fix = (
                "Ask its owner to."
                if right == "owner"
                else "Its owner can add you with `research share --writer`."
            )
            raise Forbidden(
                f"you are a {self.right} of the shared collection {self.name}, and may not do that. {fix}"
            )

    def note_sending(self, what: str) -> None:
        self.server.door.permit(
            "database", self.server.address.shown, what, is_local=not self.server.address.is_remote
        )

    def members(self) -> dict[str, Right]:
        return dict(self.read([(access.MEMBERS, [self.schema])])[0])

    def grant(self, rights: Mapping[str, Right | None]) -> None:
        self.require("owner")
        check_roles(self.server, list(rights))
        owners = {role for role, right in self.members().items() if right == "owner"}
        if owners & rights.keys():
            raise UsageError(
                f"{min(owners)} owns {self.name}, and always has every right. Leave that name out."
            )
        self.server.write(self.schema, access.granting(self.schema, rights), self.name)

    def cells(self, document_ids: Sequence[int]) -> list[StoredCell]:
        with self._lock:
            kept = [each for id in document_ids for each in self._cells.get(id, {}).values()]
        wanted = [id for _, ids in kept for id in ids]
        there = {id for (id,) in self._rows("SELECT id FROM passages WHERE id = ANY(%s::bigint[])", wanted)}
        return [cell for cell, ids in kept if ids and there.issuperset(ids)]

    def keep_cell(self, cell: StoredCell, passage_ids: Sequence[int]) -> None:
        with self._lock:
            if cell.document_id not in self._cells and len(self._cells) >= _MOST_WITH_CELLS:
                self._cells.popitem()  # the latest, so that a larger table still finds its first rows
            self._cells.setdefault(cell.document_id, {})[cell.question] = cell, passage_ids

    def finds(self, since: str = "") -> dict[str, list[str]]:
        return {}  # only the web cache has any, and that is never shared

    def set_finds(self, paths: Mapping[str, Sequence[str]]) -> list[str]:
        raise Forbidden("the web cache stays on this machine.")


def check_roles(server: Server, roles: list[str]) -> None:
    [rows] = server.read("pg_catalog", [(access.ROLES, [roles])], "the list of roles")
    if missing := sorted(set(roles) - {name for (name,) in rows}):
        raise UsageError(
            f"the database has no role named {missing[0]}. Check its spelling, or have an administrator "
            "make it with `createuser --pwprompt`."
        )
