"""A database as files on a disk: its address, its making, and what their sizes tell."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from researcher.store.sqlite.faults import damaged
from researcher.store.sqlite.locks import held

_SMALLEST_PAGE = 512


def uri(path: PurePath, query: str) -> str:
    """Not `as_uri`, which puts a Windows share's server where SQLite refuses one."""
    plain = path.as_posix()
    return f"file://{'' if plain.startswith('/') else '/'}{quote(os.fsencode(plain), safe='/:')}?{query}"


def uri_without_locks(path: Path) -> str:
    """To read it and write nothing beside it. If it has a log, the connection must be EXCLUSIVE."""
    unlocked = "win32-none" if os.name == "nt" else "unix-none"
    return uri(path, f"mode=ro&vfs={unlocked}" if log_of(path).exists() else "immutable=1")


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def drop_log(path: Path) -> None:
    """Before another file takes this one's place, or its log would be played into that."""
    for suffix in ("-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def create(path: Path) -> None:
    """It appears with its header written, so a file without one is damaged and not new."""
    with held(path.with_name(".create.lock")):
        if not path.exists():
            draft = path.with_name(f".{path.name}.draft")
            draft.touch(mode=0o600)
            with closing(sqlite3.connect(draft)) as connection:
                connection.executescript("PRAGMA user_version=0; PRAGMA journal_mode=WAL")
            drop_log(path)
            draft.replace(path)


def check_size(path: Path) -> None:
    """SQLite takes an empty file for a new one, and fills a last page that is cut short with zeros."""
    size = path.stat().st_size
    if size < _SMALLEST_PAGE or (size % _SMALLEST_PAGE and not log_of(path).exists()):
        raise damaged(path, "it is cut short" if size else "it is empty")


def last_written(path: Path) -> list[int]:
    times = []
    for each in (path, log_of(path)):
        with suppress(FileNotFoundError):
            times.append(each.stat().st_mtime_ns)
    return times
