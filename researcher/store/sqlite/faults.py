"""Turn a failure of SQLite or of the disk into an error that names its cause and its fix."""

import errno
import json
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from researcher.core.errors import DamagedStore, StoreError

OLDEST_SQLITE = (3, 26)
_NEWER_PYTHON = "Use a Python with a newer one, such as `uv python install` gives."
_FULL = "the disk is full. Make some free space, and run it again."
_READ_ONLY = "it is read-only. Change its permissions, or choose another workspace with --home."
_NO_LOCKS = (
    "its drive can't lock or share the file, as a network drive can't. Put the workspace on a local disk "
    "with --home; your documents can stay where they are."
)
_REFUSED = "the disk refused a write. Check its free space, and any quota."
# By how the name of SQLite's error begins, or by the system's error. The first that fits holds.
_CAUSES = {
    ("SQLITE_FULL", errno.ENOSPC): _FULL,
    ("SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", errno.EDQUOT, errno.EFBIG): _REFUSED,
    ("SQLITE_READONLY", "SQLITE_PERM", errno.EROFS, errno.EACCES): _READ_ONLY,
    ("SQLITE_IOERR_SHM", "SQLITE_IOERR_LOCK", "SQLITE_IOERR_RDLOCK", "SQLITE_PROTOCOL"): _NO_LOCKS,
    (errno.ENOLCK, errno.ENOTSUP): _NO_LOCKS,
    ("SQLITE_BUSY",): "another program keeps it locked, or it is on a network drive whose locks don't work. "
    "Close that program, or put the workspace on a local disk with --home.",
}
# These have no code of their own.
_MISSING_PARTS = {"no such module: fts5": "FTS5", "no such table: json_each": "JSON functions"}
_GARBLED = ("Could not decode to UTF-8", "vtable constructor failed", "invalid fts5 file format")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        raise fault(path, error) from error
    except (json.JSONDecodeError, msgspec.DecodeError) as error:
        raise damaged(path, "a row in it is garbled") from error


def fault(path: Path, error: sqlite3.DatabaseError | OSError) -> StoreError:
    name, text = getattr(error, "sqlite_errorname", ""), str(error)
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or text.startswith(_GARBLED):
        return damaged(path, "part of it is missing or garbled")
    if part := _MISSING_PARTS.get(text):
        return StoreError(f"this Python's SQLite was built without {part}. {_NEWER_PYTHON}")
    for signs, cause in _CAUSES.items():
        if getattr(error, "errno", None) in signs or name.startswith(tuple(map(str, signs))):
            return StoreError(f"cannot use {path}: {cause}")
    return StoreError(
        f"cannot use {path}: {error}. Check its permissions, and that it is not on a network drive."
    )


def damaged(path: Path, how: str) -> DamagedStore:
    if path.parent.parent.name != "collections":
        return DamagedStore(f"{path} is damaged: {how}. Move it away or delete it, and a new one is begun.")
    name = path.parent.name
    return DamagedStore(
        f"the collection {name} is damaged ({path}: {how}). "
        f"Run `index -c {shlex.quote(name)} --rebuild`, which reads its documents again."
    )


def check_release() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        oldest = ".".join(map(str, OLDEST_SQLITE))
        raise StoreError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and {oldest} or later is needed. "
            f"{_NEWER_PYTHON}"
        )
