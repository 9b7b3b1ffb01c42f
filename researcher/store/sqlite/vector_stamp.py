"""Which vectors a database holds, and of what size. Reading it needs no FAISS."""

import shlex

from researcher.core.errors import StoreError
from researcher.store.sqlite.database import Database


def vector_stamp(db: Database) -> str:
    """Differs whenever a passage or a vector has come or gone, since their ids are never reused."""
    sql = """SELECT (SELECT max(id) FROM embeddings), (SELECT max(passage_id) FROM passage_keys),
                    (SELECT count(*) FROM passage_keys)"""
    return "-".join(map(str, db.rows(sql)[0]))


def check_dimensions(db: Database, given: int) -> None:
    """A server may put another model under the name of the one that made the vectors."""
    stored = db.value("SELECT length(vector) / 2 FROM embeddings ORDER BY id LIMIT 1")
    if stored not in (None, given):
        folder = db.path.parent
        fix = f"Run `index -c {shlex.quote(folder.name)} --rebuild`"
        raise StoreError(
            f"the vectors of {folder.name} have {stored} dimensions, and its embedder now gives {given}. "
            f"{fix if folder.parent.name == 'collections' else f'Delete {folder}, which is a cache'}."
        )
