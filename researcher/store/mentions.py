"""The names and values that a collection's documents mention."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from researcher.store.collection import Collection

_SELECT = "SELECT key, kind, text, sum(uses), count(*) FROM mention_keys {} GROUP BY key, kind, text"


@dataclass(frozen=True, slots=True)
class StoredMention:
    key: str
    kind: str
    text: str
    uses: int
    documents: int


def add(collection: Collection, document_id: int, rows: Iterable[tuple[str, str, str, int]]) -> None:
    """Each row is a key, a kind, the text, and how often the document has it."""
    sql = "INSERT INTO mention_keys (key, kind, text, uses, document_id) VALUES (?, ?, ?, ?, ?)"
    collection.db.many(sql, [(*row, document_id) for row in rows])


def with_keys(collection: Collection, keys: Iterable[str]) -> list[StoredMention]:
    sql = _SELECT.format("WHERE key IN (SELECT value FROM json_each(?))")
    return [StoredMention(*row) for row in collection.db.rows(sql, [json.dumps(list(keys))])]


def every(collection: Collection) -> list[StoredMention]:
    return [StoredMention(*row) for row in collection.db.rows(_SELECT.format(""))]
