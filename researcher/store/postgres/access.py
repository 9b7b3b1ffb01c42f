"""Who may read or write a collection: plain grants on its schema, which Postgres enforces."""

from collections.abc import Mapping

from psycopg.sql import Identifier

from researcher.store.interface import Right
from researcher.store.postgres.connection import Statement

MEMBERS = """
    SELECT coalesce(rolname, 'PUBLIC'),
           CASE WHEN bool_or(grantee = relowner) THEN 'owner'
                WHEN bool_or(privilege_type = 'UPDATE') THEN 'writer' ELSE 'reader' END
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace,
         aclexplode(coalesce(relacl, acldefault('r', relowner))) LEFT JOIN pg_roles r ON r.oid = grantee
    WHERE nspname = %s AND relname = 'state' GROUP BY 1 ORDER BY 1"""
ROLES = "SELECT rolname FROM pg_roles WHERE rolname = ANY(%s::text[])"
# The collections that this login may read, and its right to each.
VISIBLE = """
    SELECT n.oid, nspname, CASE WHEN pg_has_role(nspowner, 'USAGE') THEN 'owner'
                                WHEN has_table_privilege(c.oid, 'UPDATE') THEN 'writer' ELSE 'reader' END
    FROM pg_namespace n JOIN pg_class c ON relnamespace = n.oid AND relname = 'state' AND relkind = 'r'
    WHERE nspname ~ '^researcher_[0-9a-f]{20}$'
      AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')"""


def granting(schema: str, rights: Mapping[str, Right | None]) -> list[Statement]:
    """Each role gets exactly its right, and None takes all away. The owner's stay as they are."""
    places = f"SCHEMA {schema}", f"ALL TABLES IN SCHEMA {schema}", f"ALL FUNCTIONS IN SCHEMA {schema}"
    privileges = {
        "reader": ("USAGE", "SELECT"),
        "writer": ("USAGE", "SELECT, INSERT, UPDATE, DELETE", "EXECUTE"),
    }
    statements = []
    for role, right in rights.items():
        if right != "owner":
            name = Identifier(role).as_string()
            statements += [f"REVOKE ALL ON {place} FROM {name}" for place in places]
            granted = zip(privileges.get(right or "", ()), places, strict=False)
            statements += [f"GRANT {what} ON {place} TO {name}" for what, place in granted]
    return [(each, ()) for each in statements]
