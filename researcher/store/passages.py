"""Reading a collection's documents, sections and passages."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from researcher.core.document import Passage, Section
from researcher.core.evidence import Evidence
from researcher.store.collection import Collection


@dataclass(frozen=True, slots=True)
class StoredDocument:
    id: int
    path: str
    file: str
    title: str
    notes: tuple[str, ...]
    url: str | None
    retrieved_at: str | None


@dataclass(frozen=True, slots=True)
class StoredPassage:
    id: int
    document_id: int
    position: int
    passage: Passage


def documents(collection: Collection) -> dict[int, StoredDocument]:
    """By id, in the order of their file names."""
    return collection.cached(_read_documents)


def sections(collection: Collection, document_id: int) -> list[Section]:
    """The section tree without its text. `Passage.section` is an index into it."""
    sql = "SELECT label, title, heading, level, page FROM sections WHERE document_id = ? ORDER BY position"
    return [Section(*row) for row in collection.db.rows(sql, [document_id])]


def by_id(collection: Collection, ids: Iterable[int]) -> dict[int, StoredPassage]:
    """An id that is gone is left out."""
    sql = "SELECT * FROM passages WHERE id IN (SELECT value FROM json_each(?))"
    return {row["id"]: _passage(row) for row in collection.db.rows(sql, [json.dumps(list(ids))])}


def of_document(collection: Collection, document_id: int) -> list[StoredPassage]:
    sql = "SELECT * FROM passages WHERE document_id = ? ORDER BY position"
    return [_passage(row) for row in collection.db.rows(sql, [document_id])]


def ids_of(collection: Collection, document_ids: Iterable[int]) -> list[int]:
    sql = "SELECT id FROM passages WHERE document_id IN (SELECT value FROM json_each(?))"
    return [id for (id,) in collection.db.rows(sql, [json.dumps(list(document_ids))])]


def lengths(collection: Collection, document_ids: Iterable[int]) -> dict[int, int]:
    """How many passages each has."""
    sql = """SELECT document_id, count(*) FROM passages
             WHERE document_id IN (SELECT value FROM json_each(?)) GROUP BY document_id"""
    return {row[0]: row[1] for row in collection.db.rows(sql, [json.dumps(list(document_ids))])}


def with_parts(collection: Collection, document_ids: Iterable[int]) -> list[int]:
    """Those of more than two passages, or of more than four where no heading divides them."""
    sql = """SELECT document_id FROM passages WHERE document_id IN (SELECT value FROM json_each(?))
             GROUP BY document_id HAVING count(*) > iif(min(section) < max(section), 2, 4)"""
    return [id for (id,) in collection.db.rows(sql, [json.dumps(list(document_ids))])]


def sample(collection: Collection, count: int) -> list[str]:
    """The text of about this many passages of prose, evenly spread."""
    every = 1 + (collection.db.value("SELECT count(*) FROM passage_keys") or 0) // count
    sql = """SELECT text FROM passages
             WHERE kind = 'text' AND id IN (SELECT passage_id FROM passage_keys WHERE passage_id % ? = 0)"""
    return [text for (text,) in collection.db.rows(sql, [every])]


def as_evidence(collection: Collection, stored: Iterable[StoredPassage]) -> list[Evidence]:
    """A passage whose document has just been removed is left out."""
    known = documents(collection)
    return [
        Evidence(
            kind="web" if document.url else "document",
            text=item.passage.text,
            title=document.title,
            collection=None if document.url else collection.name,
            file=None if document.url else document.file,
            path=None if document.url else document.path,
            url=document.url,
            page=item.passage.page,
            section=" > ".join(item.passage.headings) or None,
            retrieved_at=document.retrieved_at,
            notes=document.notes + (("read by OCR",) if item.passage.ocr else ()),
            passage_id=item.id,
            document_id=document.id,
        )
        for item in stored
        if (document := known.get(item.document_id))
    ]


def _read_documents(collection: Collection) -> dict[int, StoredDocument]:
    sql = "SELECT id, path, file, title, notes, url, retrieved_at FROM documents ORDER BY file"
    return {
        id: StoredDocument(id, path, file, title, tuple(json.loads(notes)), url, retrieved_at)
        for id, path, file, title, notes, url, retrieved_at in collection.db.rows(sql)
    }


def _passage(row: sqlite3.Row) -> StoredPassage:
    headings = tuple(json.loads(row["headings"]))
    passage = Passage(row["text"], row["section"], headings, row["page"], row["kind"], bool(row["ocr"]))
    return StoredPassage(row["id"], row["document_id"], row["position"], passage)
