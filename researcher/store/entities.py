"""The rows of the entity graph."""

from collections.abc import Iterable

from researcher.store.collection import Collection


def add(
    collection: Collection,
    mentions: Iterable[tuple[int, str, str, str]],
    links: Iterable[tuple[int, str, str, str]],
) -> None:
    collection.db.many("INSERT OR IGNORE INTO entity_mentions VALUES (?, ?, ?, ?)", mentions)
    collection.db.many("INSERT OR IGNORE INTO entity_links VALUES (?, ?, ?, ?)", links)
