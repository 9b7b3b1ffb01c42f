"""Each failure of the server, as its cause and the fix."""

import psycopg
from psycopg import errors

from researcher.core.errors import Forbidden, StoreError, Unreachable
from researcher.store.postgres.address import Address

_CHECK = "Check that it is running, and RESEARCHER_DATABASE_URL."
# libpq gives a failure to connect no code, so it is told by its words. None of these is worth another try.
_LASTING = {
    "password": "Put your password in ~/.pgpass, or in the URL.",
    "authentication": "Check your login with its administrator.",
    "certificate": "Use the host that its certificate names, and give its authority as ?sslrootcert=FILE.",
    "does not support SSL": "Turn TLS on in the server or, to do without, add ?sslmode=disable to the URL.",
    "pg_hba.conf": "Its administrator must let this login in from this machine.",
    "does not exist": "Check the user and the database in RESEARCHER_DATABASE_URL.",
    "permission denied": "Its administrator must grant you CONNECT.",
    "invalid": "Correct RESEARCHER_DATABASE_URL.",
}


class Withdrawn(Unreachable):
    """A collection was dropped, or this login's right to it."""


def may_pass(error: psycopg.Error) -> bool:
    """A lost connection, a restart, a full house, or a transaction that was chosen to give way."""
    if code := error.sqlstate:
        return code.startswith(("08", "40", "57P", "25P03", "53300"))
    return isinstance(error, psycopg.OperationalError) and not _fix_for(error)


def explained(error: psycopg.Error, address: Address, subject: str) -> StoreError:
    said = address.redacted(error.diag.message_primary or str(error)).partition("\n")[0]
    cause = said.rpartition("failed: ")[2].removeprefix("FATAL:").strip(" .")
    if isinstance(error, errors.InsufficientPrivilege):
        return Forbidden(f"your login may not do that to {subject}: {cause}. Ask its owner for the right.")
    if isinstance(error, errors.UndefinedTable | errors.InvalidSchemaName):
        return Withdrawn(f"{subject} was removed, or is no longer shared with you. Ask its owner.")
    if isinstance(error, errors.DiskFull | errors.OutOfMemory | errors.ReadOnlySqlTransaction):
        return StoreError(f"the database at {address.shown} can't do it: {cause}. Tell its administrator.")
    if may_pass(error) or isinstance(error, errors.QueryCanceled) or _is_of_connecting(error):
        fix = _fix_for(error) or _CHECK
        return Unreachable(f"the team's database at {address.shown} can't be reached: {cause}. {fix}")
    return StoreError(f"the database at {address.shown} refused {subject}: {cause}. Run `research doctor`.")


def _is_of_connecting(error: psycopg.Error) -> bool:
    return isinstance(error, psycopg.OperationalError) and not error.sqlstate


def _fix_for(error: psycopg.Error) -> str | None:
    return next((fix for words, fix in _LASTING.items() if words in str(error)), None)
