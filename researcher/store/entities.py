"""The rows of the entity graph."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from researcher.store.collection import Collection


class EntityMention(NamedTuple):
    passage_id: int
    key: str
    name: str
    kind: str


class Link(NamedTuple):
    passage_id: int
    subject: str
    relation: str
    object: str


_AMONG = "IN (SELECT value FROM json_each(?))"


def add(collection: Collection, mentions: Iterable[EntityMention], links: Iterable[Link]) -> None:
    collection.db.many("INSERT OR IGNORE INTO entity_mentions VALUES (?, ?, ?, ?)", mentions)
    collection.db.many("INSERT OR IGNORE INTO entity_links VALUES (?, ?, ?, ?)", links)


def in_passages(collection: Collection, passage_ids: Iterable[int]) -> list[EntityMention]:
    return _mentions(collection, f"passage_id {_AMONG}", json.dumps(list(passage_ids)))


def with_keys(collection: Collection, keys: Iterable[str]) -> list[EntityMention]:
    return _mentions(collection, f"key {_AMONG}", json.dumps(list(keys)))


def documents_titled(collection: Collection, keys: Iterable[str]) -> list[tuple[str, int]]:
    """Each key that is a document's title, with the id of that document."""
    sql = f"""SELECT key, document_id FROM entity_mentions m JOIN passages ON id = passage_id
              WHERE key {_AMONG} AND m.kind = 'document'"""
    return [(key, id) for key, id in collection.db.rows(sql, [json.dumps(list(keys))])]


def keys_holding(collection: Collection, words: str) -> list[str]:
    sql = "SELECT DISTINCT key FROM entity_mentions WHERE instr(' ' || key || ' ', ?)"
    return [key for (key,) in collection.db.rows(sql, [f" {words} "])]


def links_of(collection: Collection, keys: Iterable[str]) -> list[Link]:
    sql = f"SELECT * FROM entity_links WHERE subject {_AMONG} OR object {_AMONG}"
    return [Link(*row) for row in collection.db.rows(sql, [json.dumps(list(keys))] * 2)]


def links_by(collection: Collection, relation: str) -> list[tuple[int, Link]]:
    """Each with the id of its document."""
    sql = """SELECT document_id, passage_id, subject, relation, object
             FROM entity_links JOIN passages ON id = passage_id WHERE relation = ?"""
    return [(document_id, Link(*rest)) for document_id, *rest in collection.db.rows(sql, [relation])]


def _mentions(collection: Collection, where: str, parameter: str) -> list[EntityMention]:
    rows = collection.db.rows(f"SELECT * FROM entity_mentions WHERE {where}", [parameter])
    return [EntityMention(*row) for row in rows]
