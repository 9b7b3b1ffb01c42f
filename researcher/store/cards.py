"""Each document's card: the terms that a question may call it by."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from researcher.store.collection import Collection
from researcher.store.keywords import quoted


class Card(NamedTuple):
    title: list[str]
    opening: list[str]  # its first lines, where the parties, the kind and the period stand
    names: list[str]  # the names and years that it uses most


def add(collection: Collection, document_id: int, card: Card) -> None:
    sql = "INSERT OR REPLACE INTO cards (rowid, title, opening, names) VALUES (?, ?, ?, ?)"
    collection.db.many(sql, [(document_id, *map(" ".join, card))])


def count(collection: Collection) -> int:
    return int(collection.db.value("SELECT count(*) FROM documents"))


def holding(collection: Collection, term: str) -> set[int]:
    """The documents whose card has this term."""
    return {id for (id,) in collection.db.rows("SELECT rowid FROM cards WHERE cards MATCH ?", [quoted(term)])}


def of_documents(collection: Collection, document_ids: Iterable[int]) -> dict[int, Card]:
    sql = "SELECT rowid, title, opening, names FROM cards WHERE rowid IN (SELECT value FROM json_each(?))"
    rows = collection.db.rows(sql, [json.dumps(list(document_ids))])
    return {id: Card(*(column.split() for column in columns)) for id, *columns in rows}
