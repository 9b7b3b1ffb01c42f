"""The collections that this login may read in the team's database."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from researcher.core.errors import Forbidden
from researcher.core.settings import Settings
from researcher.net.door import Door
from researcher.store.interface import Finding, Right
from researcher.store.mounts import Mounts
from researcher.store.postgres import access, schemas
from researcher.store.postgres.collection import PostgresCollection, check_roles
from researcher.store.postgres.connection import Connection
from researcher.store.postgres.faults import Withdrawn
from researcher.store.postgres.server import Server

_SUBJECT = "the list of collections"
_BY_TERM = "CREATE INDEX IF NOT EXISTS by_term ON postings (term, document_id) INCLUDE (block, held, entries)"
_TABLES = "SELECT format('%%I.%%I', schemaname, tablename) FROM pg_tables WHERE schemaname = %s"


class TeamDatabase:
    def __init__(self, url: str, settings: Settings, door: Door, mounts: Mounts) -> None:
        self._server, self._mounts, self._lease = Server(url, door), mounts, settings.database_lease
        self._lock = threading.Lock()
        self._known: dict[int, tuple[str, int]] = {}  # by its schema's oid: a collection's name and version
        self._listed: dict[str, tuple[int, Right]] = {}  # by name: its oid, and this login's right
        self._open: dict[tuple[int, str], PostgresCollection] = {}

    @property
    def address(self) -> str:
        return self._server.address.shown

    def names(self) -> list[str]:
        with suppress(Withdrawn, Forbidden):  # one went between the two statements
            return self._names()
        return self._names()

    def _names(self) -> list[str]:
        [visible] = self._server.read("pg_catalog", [(access.VISIBLE, ())], _SUBJECT)
        new = [(oid, schema) for oid, schema, _ in visible if oid not in self._known]
        asked = [(f"SELECT name, version FROM {schema}.state WHERE is_ready", ()) for _, schema in new]
        for (oid, schema), rows in zip(new, self._server.read("pg_catalog", asked, _SUBJECT), strict=True):
            if rows and schemas.schema_of(rows[0][0]) == schema:
                self._known[oid] = rows[0]
        self._listed = {self._known[oid][0]: (oid, right) for oid, _, right in visible if oid in self._known}
        return sorted(self._listed)

    def open(self, shared_name: str, name: str) -> PostgresCollection:
        """One that `names` has given."""
        if not (listed := self._listed.get(shared_name)):
            raise Withdrawn(f"{name} was removed, or is no longer shared with you. Ask its owner.")
        oid, right = listed
        if self._known[oid][1] != schemas.latest():
            self._make_current(oid, shared_name)
        with self._lock:
            opened = self._open.get((oid, name)) or self._open.setdefault(
                (oid, name), self._new(shared_name, name)
            )
        opened.right = right
        return opened

    def draft(self, name: str) -> PostgresCollection:
        schemas.bring_up_to_date(self._server, name)
        return self._new(name, name)

    def publish(self, name: str) -> None:
        schema = schemas.schema_of(name)
        memory = "SELECT set_config('maintenance_work_mem', '512MB', true)"
        *_, tables = self._server.write(schema, [(memory, ()), (_BY_TERM, ()), (_TABLES, [schema])], name)

        def tidy(connection: Connection) -> None:
            """Until then, the planner knows nothing of them, and no index answers without its table."""
            connection.execute(f"VACUUM (ANALYZE) {', '.join(table for (table,) in tables)}".encode())

        self._server.run(tidy, name)
        self._server.write(schema, [("UPDATE state SET is_ready = true", ())], name)

    def delete(self, name: str) -> None:
        self._server.write(
            "pg_catalog", [(f"DROP SCHEMA IF EXISTS {schemas.schema_of(name)} CASCADE", ())], name
        )
        self._mounts.keep_only(name, ())

    def check_roles(self, roles: Sequence[str]) -> None:
        check_roles(self._server, list(roles))

    def examine(self) -> dict[str, Finding]:
        from researcher.store.postgres.examination import examine

        return examine(self._server)

    def close(self) -> None:
        self._server.close()

    def _new(self, shared_name: str, name: str) -> PostgresCollection:
        return PostgresCollection(self._server, self._mounts, shared_name, name, self._lease)

    def _make_current(self, oid: int, name: str) -> None:
        """Its owner may have migrated it since it was listed."""
        [[(version,)]] = self._server.read(schemas.schema_of(name), [("SELECT version FROM state", ())], name)
        if version > schemas.latest():
            raise schemas.too_new(name, version)
        if version < schemas.latest():
            schemas.bring_up_to_date(self._server, name)
        self._known[oid] = name, schemas.latest()
