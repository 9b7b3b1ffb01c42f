"""What `doctor` says of the team's database."""

from researcher.store.interface import Finding
from researcher.store.postgres import schemas
from researcher.store.postgres.connection import Connection
from researcher.store.postgres.server import Server

_LOGIN = """SELECT quote_ident(current_user), quote_ident(current_database()),
                   current_setting('server_encoding'),
                   has_database_privilege(current_database(), 'CREATE'), rolsuper
            FROM pg_roles WHERE rolname = current_user"""


def examine(server: Server) -> dict[str, Finding]:
    def look(connection: Connection) -> dict[str, Finding]:
        [(user, database, encoding, may_create, is_superuser)], vector = connection.batch(
            [(_LOGIN, ()), (schemas.VECTOR_VERSION, ())]
        )
        return {
            "team database": ("ok", f"{user} at {server.address.shown}", ""),
            "database TLS": _tls(server, connection),
            "database versions": _versions(connection, encoding, tuple(vector[0][0]) if vector else ()),
            "database rights": _rights(user, database, may_create, is_superuser),
        }

    return server.run(look, "the checks", to_read=True)


def _tls(server: Server, connection: Connection) -> Finding:
    address, is_on = server.address, connection.pgconn.ssl_in_use
    if is_on and address.tls == "verify-full":
        return "ok", "on, and the server's name is verified", ""
    state = "on, but the server's name is not verified" if is_on else "off"
    if not address.is_remote:
        return "ok", f"{state}; the server is on this machine", ""
    return (
        "note",
        f"{state}, as sslmode={address.tls} allows",
        "Take sslmode out of the URL, and unset PGSSLMODE.",
    )


def _versions(connection: Connection, encoding: str, vector: tuple[int, ...]) -> Finding:
    major = connection.info.server_version // 10_000
    said = f"Postgres {major}, " + (f"pgvector {'.'.join(map(str, vector))}" if vector else "no pgvector")
    if major < schemas.LEAST_POSTGRES or encoding != "UTF8":
        return "fail", f"{said}, in {encoding}", f"Use Postgres {schemas.LEAST_POSTGRES} or later, and UTF8."
    return ("fail", said, schemas.INSTALL_VECTOR) if vector < schemas.LEAST_VECTOR else ("ok", said, "")


def _rights(user: str, database: str, may_create: bool, is_superuser: bool) -> Finding:
    if is_superuser:
        return "note", "a superuser, whom no grant holds back", "Use an ordinary login for daily work."
    if may_create:
        return "ok", "may share collections", ""
    fix = f"To share your own, an administrator runs `GRANT CREATE ON DATABASE {database} TO {user}`."
    return "note", "may use what is shared with it", fix
