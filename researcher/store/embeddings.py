"""The vectors in the database, as half-precision bytes."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence

from researcher.core.document import Passage
from researcher.store.collection import Collection

_JOINED = "FROM passage_keys JOIN embeddings USING (key)"
_MISSING = "FROM passage_keys k WHERE NOT EXISTS (SELECT 1 FROM embeddings WHERE key = k.key)"
_PAGE = 20_000


def key_of(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def any_made(collection: Collection) -> bool:
    return bool(collection.db.value("SELECT 1 FROM embeddings LIMIT 1"))


def count_missing(collection: Collection) -> int:
    return int(collection.db.value(f"SELECT count(*) {_MISSING}"))


def missing(collection: Collection, after: int, limit: int) -> list[tuple[int, bytes, str, Passage]]:
    """The next passages with no vector: the id, the key, the document's title and the passage."""
    sql = f"""
        SELECT p.id, m.key, d.title, p.text, p.headings
        FROM (SELECT passage_id, key {_MISSING} AND passage_id > ? ORDER BY passage_id LIMIT ?) m
        JOIN passages p ON p.id = m.passage_id JOIN documents d ON d.id = p.document_id ORDER BY p.id"""
    return [
        (id, key, title, Passage(text, 0, tuple(json.loads(headings))))
        for id, key, title, text, headings in collection.db.rows(sql, [after, limit])
    ]


def add(collection: Collection, vectors: Iterable[tuple[bytes, bytes]]) -> None:
    collection.db.many("INSERT OR IGNORE INTO embeddings (key, vector) VALUES (?, ?)", vectors)


def drop_unused(collection: Collection) -> None:
    collection.db.many("DELETE FROM embeddings WHERE key NOT IN (SELECT key FROM passage_keys)", [()])


def restart(collection: Collection, embedder: str) -> None:
    with collection.db.transaction():
        collection.db.rows("DELETE FROM embeddings")
        collection.set_meta("embedder", embedder)


def count_passages(collection: Collection) -> int:
    return int(collection.db.value("SELECT count(*) FROM passage_keys"))


def stamp(collection: Collection) -> str:
    """Differs whenever a passage or a vector has come or gone, since their ids are never reused."""
    sql = """SELECT (SELECT max(id) FROM embeddings), (SELECT max(passage_id) FROM passage_keys),
                    (SELECT count(*) FROM passage_keys)"""
    return "-".join(map(str, collection.db.rows(sql)[0]))


def pages(collection: Collection, every: int = 1) -> Iterator[Sequence[tuple[int, bytes]]]:
    """All passages' ids and vectors, or one in `every`, a page at a time."""
    sql = (
        f"SELECT passage_id, vector {_JOINED} WHERE passage_id > ? AND passage_id % ? = 0 ORDER BY 1 LIMIT ?"
    )
    last = 0
    while rows := collection.db.rows(sql, [last, every, _PAGE]):
        last = rows[-1][0]
        yield [(id, vector) for id, vector in rows]


def of_passages(collection: Collection, ids: Iterable[int]) -> list[tuple[int, bytes]]:
    sql = f"SELECT passage_id, vector {_JOINED} WHERE passage_id IN (SELECT value FROM json_each(?))"
    return [(id, vector) for id, vector in collection.db.rows(sql, [json.dumps(list(ids))])]
