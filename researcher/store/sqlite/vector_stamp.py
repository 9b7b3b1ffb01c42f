"""Which vectors a database holds, in a few characters. Reading it needs no FAISS."""

from researcher.store.sqlite.database import Database


def vector_stamp(db: Database) -> str:
    """Differs whenever a passage or a vector has come or gone, since their ids are never reused."""
    sql = """SELECT (SELECT max(id) FROM embeddings), (SELECT max(passage_id) FROM passage_keys),
                    (SELECT count(*) FROM passage_keys)"""
    return "-".join(map(str, db.rows(sql)[0]))
