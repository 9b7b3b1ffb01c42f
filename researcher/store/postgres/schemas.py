"""A collection's schema: its name, its making and its migrations."""

import hashlib
from pathlib import Path

from researcher.core.errors import Forbidden, StoreError, Unreachable
from researcher.store.postgres import access
from researcher.store.postgres.connection import Connection
from researcher.store.postgres.server import Server, entering

SCRIPTS = Path(__file__).with_name("schema")
LEAST_POSTGRES, LEAST_VECTOR = 14, (0, 8, 0)
VECTOR_VERSION = "SELECT string_to_array(extversion, '.')::int[] FROM pg_extension WHERE extname = 'vector'"
INSTALL_VECTOR = "An administrator runs `CREATE EXTENSION vector` in it once, with pgvector 0.8 or later."


def schema_of(name: str) -> str:
    """Anyone may list the schemas, and a collection's name may itself be a secret."""
    return f"researcher_{hashlib.sha256(name.encode()).hexdigest()[:20]}"


def latest() -> int:
    return max(int(folder.name) for folder in SCRIPTS.iterdir())


def too_new(name: str, version: int) -> StoreError:
    return Unreachable(
        f"the shared collection {name} has format version {version}, and this release reads up to "
        f"{latest()}. Upgrade researcher to use it."
    )


def bring_up_to_date(server: Server, name: str) -> None:
    """Makes it, if it isn't there. One client does the work, and the others then find none left."""
    schema = schema_of(name)

    def migrate(connection: Connection) -> None:
        found = """SELECT pg_has_role(nspowner, 'USAGE'), nspowner::regrole::text FROM pg_namespace
                   WHERE nspname = %s"""
        lock = "SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))"
        *_, there = connection.batch([*entering(schema), (lock, [schema]), (found, [schema])])
        if not there:
            _create(connection, schema)
        elif not there[0][0]:
            raise Forbidden(
                f"the shared collection {name} belongs to {there[0][1]}, who alone can make or upgrade it. "
                "Ask them to open it with this release, or use another name."
            )
        version = connection.rows("SELECT version FROM state FOR UPDATE")[0][0] if there else 0
        if version > latest():
            raise too_new(name, version)
        for step in range(version + 1, latest() + 1):
            for script in sorted((SCRIPTS / str(step)).glob("*.sql")):
                connection.execute(script.read_bytes())
        if not there:
            connection.rows("INSERT INTO state (name, version) VALUES (%s, %s)", name, latest())
        elif version < latest():
            connection.rows("UPDATE state SET version = %s, revision = revision + 1", latest())
            members = dict(connection.rows(access.MEMBERS, schema))
            connection.batch(access.granting(schema, members))  # on any new tables too
        connection.rows("COMMIT")

    server.run(migrate, name)


def _create(connection: Connection, schema: str) -> None:
    sql = """SELECT has_database_privilege(current_database(), 'CREATE'), quote_ident(current_database()),
                    quote_ident(current_user), current_setting('server_encoding')"""
    [[(may_create, database, user, encoding)], vector] = connection.batch([(sql, ()), (VECTOR_VERSION, ())])
    if connection.info.server_version // 10_000 < LEAST_POSTGRES or encoding != "UTF8":
        raise StoreError(
            f"sharing needs Postgres {LEAST_POSTGRES} or later, and a database in UTF8. Use another."
        )
    if not vector or tuple(vector[0][0]) < LEAST_VECTOR:
        raise StoreError(f"the database {database} lacks pgvector, or has an old one. {INSTALL_VECTOR}")
    if not may_create:
        raise Forbidden(
            f"your login may not share in {database}. An administrator allows it with "
            f"`GRANT CREATE ON DATABASE {database} TO {user}`."
        )
    connection.rows(f"CREATE SCHEMA {schema}")
