"""A copy of a collection's origins beside its database, so that they outlast damage to it."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from researcher.core.whole_files import write_whole
from researcher.store.origins import Origins
from researcher.store.sqlite.faults import explained
from researcher.store.sqlite.files import uri

ORIGINS_FILE = "origins.json"
_VERSION = 1


def queried_origins(rows: Callable[[str], list[Any]]) -> Origins:
    roots = {Path(path): json.loads(globs) for path, globs in rows("SELECT * FROM roots ORDER BY path")}
    return Origins(roots, bool(rows("SELECT 1 FROM meta WHERE key = 'apart' AND value = 'yes'")))


def keep_origins(database: Path, origins: Origins) -> None:
    """Under the collection's lock."""
    file, roots = database.with_name(ORIGINS_FILE), {str(root): x for root, x in origins.roots.items()}
    content = json.dumps({"version": _VERSION, "roots": roots, "apart": origins.apart}).encode()
    with explained(file):
        if not file.exists() or file.read_bytes() != content:
            write_whole(file, content)


def kept_origins(database: Path) -> Origins:
    """With no copy to go by, as after release 1.0, what the start of the damaged file still tells."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(database.with_name(ORIGINS_FILE).read_bytes())
        if kept["version"] <= _VERSION:
            return Origins({Path(root): globs for root, globs in kept["roots"].items()}, kept["apart"])
    with (
        suppress(sqlite3.Error, ValueError, TypeError),
        closing(sqlite3.connect(uri(database, "immutable=1"), uri=True)) as connection,
    ):
        connection.execute("PRAGMA writable_schema=ON")  # or a file that is too short is refused whole
        return queried_origins(lambda sql: connection.execute(sql).fetchall())
    return Origins()
