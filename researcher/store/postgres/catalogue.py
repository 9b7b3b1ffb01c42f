"""Reading a shared collection's catalogue, in the same round trip that asks whether it has changed."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from researcher.store.mounts import Mounted
from researcher.store.postgres.connection import Rows, Statement
from researcher.store.postgres.documents import Facts
from researcher.store.records import Catalogue, Descent, StoredDocument, Version

_IF_CHANGED = "WHERE (SELECT made::text || revision FROM state) <> %s"
_PARTS = ("meta", "roots", "documents", "lineage", "versions")
_facts = msgspec.json.Decoder(Facts).decode


class Revision(NamedTuple):
    stamp: str
    content: int
    dimensions: int | None
    lists: int
    mounted: Mounted


def statements(known: str) -> list[Statement]:
    state = "SELECT version, made::text, made::text || revision, content, dimensions, lists FROM state"
    return [(state, ()), *((f"SELECT * FROM {table} {_IF_CHANGED}", [known]) for table in _PARTS)]


def assembled(revision: Revision, made: str, parts: list[Rows]) -> Catalogue:
    """In the same orders as the local store's."""
    (meta, roots, rows, lineage, versions), here = parts, revision.mounted.here
    facts, documents = {row[0]: _facts(row[-1]) for row in sorted(rows)}, {}
    for id, path, file, title, first, count, *_ in sorted(rows, key=lambda row: (row[2], row[0])):
        own, ids = facts[id], range(first, first + count)
        about = own.notes, own.url, own.retrieved_at, ids, own.has_sections, own.warnings
        documents[id] = StoredDocument(id, here(path), file, title, *about)
    titled: dict[str, list[int]] = {}
    for key, _, id in sorted((key, row[4], row[0]) for row in rows for key in facts[row[0]].title_keys):
        titled.setdefault(key, []).append(id)
    clauses: dict[int, list[Version]] = {}
    for _, _, *version in sorted(versions, key=lambda x: (x[2], -1 if x[3] is None else x[3], x[1])):
        clauses.setdefault(version[0], []).append(Version(*version))
    return Catalogue(
        revision=revision,
        meta=dict(meta) | {"id": made},
        roots={Path(here(path)): msgspec.json.decode(globs) for path, globs in sorted(roots)},
        documents=documents,
        passage_count=sum(len(each.passage_ids) for each in documents.values()),
        titled=titled,
        parties={id: frozenset(own.parties) for id, own in facts.items() if own.parties},
        editions={id: own.edition for id, own in facts.items()},
        lineage=[Descent(*row) for row in sorted(lineage, key=lambda row: (row[0], row[2]))],
        clauses=clauses,
    )
