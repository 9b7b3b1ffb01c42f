"""Which query found each cached page."""

from collections.abc import Mapping, Sequence

from researcher.store.collection import Collection


def paths_by_query(collection: Collection, since: str = "") -> dict[str, list[str]]:
    """The pages retrieved at or after an ISO time, the latest query first."""
    sql = """SELECT query, path FROM web_finds JOIN documents ON id = document_id
             WHERE retrieved_at >= ? ORDER BY id DESC"""
    found: dict[str, list[str]] = {}
    for query, path in collection.db.rows(sql, [since]):
        found.setdefault(query, []).append(path)
    return found


def replace(collection: Collection, paths: Mapping[str, Sequence[str]]) -> list[str]:
    """Record each query's pages in place of its earlier ones. Returns those that no query has any more."""
    with collection.db.transaction():
        before = paths_by_query(collection)
        collection.db.many("DELETE FROM web_finds WHERE query = ?", [(query,) for query in paths])
        collection.db.many(
            "INSERT OR IGNORE INTO web_finds SELECT id, ? FROM documents WHERE path = ?",
            [(query, path) for query in paths for path in paths[query]],
        )
        kept = {path for found in paths_by_query(collection).values() for path in found}
    return sorted({path for query in paths for path in before.get(query, ())} - kept)
