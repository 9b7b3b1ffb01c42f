"""Reading one collection's database."""

import json
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from researcher.core.document import Passage, PlacedTable, Section
from researcher.store.probes import Count, Keywords, Near, Ranking
from researcher.store.records import (
    PARTY_TO,
    Card,
    Catalogue,
    Change,
    Descent,
    Edition,
    EntityMention,
    Extracted,
    FileRecord,
    Link,
    PageReading,
    Picture,
    ReadWarning,
    Skipped,
    StoredCell,
    StoredDocument,
    StoredMention,
    StoredPassage,
    Unembedded,
    Version,
)
from researcher.store.sqlite import full_text
from researcher.store.sqlite.database import AMONG, Database, listed

if TYPE_CHECKING:
    from researcher.store.sqlite.faiss_cache import FaissCache

DATABASE_FILE, VECTORS_FILE = "collection.sqlite", "vectors.faiss"
_UNEMBEDDED = "FROM passage_keys k WHERE NOT EXISTS (SELECT 1 FROM embeddings WHERE key = k.key)"
_strings = msgspec.json.Decoder(tuple[str, ...]).decode
_runs = msgspec.json.Decoder(tuple[tuple[int, int, int], ...]).decode
_warnings = msgspec.json.Decoder(tuple[ReadWarning, ...]).decode
_pictures = msgspec.json.Decoder(tuple[Picture, ...]).decode


class SqliteReader:
    def __init__(self, folder: Path) -> None:
        self.name, self._folder = folder.name, folder
        self.db = Database(folder / DATABASE_FILE, "collection")
        self._catalogue: Catalogue | None = None
        self._faiss: FaissCache | None = None
        self._lock = threading.Lock()

    def catalogue(self) -> Catalogue:
        with self.db.snapshot():
            known, revision = self._catalogue, self._revision()
            if not known or known.revision != revision:
                known = self._catalogue = _read_catalogue(self.db, revision)
            return known

    def passages(self, ids: Sequence[int]) -> dict[int, StoredPassage]:
        sql = f"""SELECT p.id, document_id, vector, text, section, headings, page, kind, ocr, runs, layout,
                         table_position, read_by
                  FROM passages p JOIN passage_keys ON passage_id = p.id LEFT JOIN embeddings USING (key)
                  WHERE p.id {AMONG}"""
        found = {}
        for id, document_id, vector, *columns in self.db.rows(sql, [listed(ids)]):
            text, section, headings, page, kind, ocr, runs, *rest = columns
            passage = Passage(text, section, _strings(headings), page, kind, bool(ocr), _runs(runs), *rest)
            found[id] = StoredPassage(id, document_id, passage, vector)
        return found

    def sections(self, document_ids: Sequence[int]) -> dict[int, list[Section]]:
        sql = f"""SELECT document_id, label, title, heading, level, page FROM sections
                  WHERE document_id {AMONG} ORDER BY document_id, position"""
        trees: dict[int, list[Section]] = {}
        for id, *columns in self.db.rows(sql, [listed(document_ids)]):
            trees.setdefault(id, []).append(Section(*columns))
        return trees

    def tables(self, document_ids: Sequence[int]) -> dict[int, list[PlacedTable]]:
        sql = f"SELECT document_id, content FROM tables WHERE document_id {AMONG} ORDER BY 1, position"
        found: dict[int, list[PlacedTable]] = {}
        for id, content in self.db.rows(sql, [listed(document_ids)]):
            found.setdefault(id, []).append(msgspec.json.decode(content, type=PlacedTable))
        return found

    def search(self, probes: Sequence[Keywords | Near]) -> list[Ranking]:
        return [
            self._vectors().search(probe, self._revision())
            if isinstance(probe, Near)
            else full_text.search(self.db, probe)
            for probe in probes
        ]

    def count(self, probes: Sequence[Count]) -> list[int]:
        return [full_text.count(self.db, probe) for probe in probes]

    def cards(self, document_ids: Sequence[int]) -> dict[int, Card]:
        sql = f"SELECT rowid, title, opening, names FROM cards WHERE rowid {AMONG}"
        rows = self.db.rows(sql, [listed(document_ids)])
        return {id: Card(*(column.split() for column in columns)) for id, *columns in rows}

    def card_holders(self, terms: Sequence[str]) -> dict[str, set[int]]:
        sql = "SELECT rowid FROM cards WHERE cards MATCH ?"
        return {term: {id for (id,) in self.db.rows(sql, [full_text.quoted(term)])} for term in terms}

    def mentions(self, keys: Sequence[str] | None) -> list[StoredMention]:
        where, parameters = _where("key", keys)
        sql = f"SELECT key, kind, text, sum(uses) FROM mention_keys {where} GROUP BY key, kind, text"
        return [StoredMention(*row) for row in self.db.rows(sql, parameters)]

    def entities(self, *, passage_ids: Sequence[int] = (), keys: Sequence[str] = ()) -> list[EntityMention]:
        sql = f"SELECT * FROM entity_mentions WHERE passage_id {AMONG} OR key {AMONG} ORDER BY 1, 2, 4"
        return [EntityMention(*row) for row in self.db.rows(sql, [listed(passage_ids), listed(keys)])]

    def entity_keys(self, phrases: Sequence[str]) -> dict[str, list[str]]:
        sql = "SELECT DISTINCT key FROM entity_mentions WHERE instr(' ' || key || ' ', ?)"
        return {phrase: [key for (key,) in self.db.rows(sql, [f" {phrase} "])] for phrase in phrases}

    def links(self, *, keys: Sequence[str] = (), relation: str | None = None) -> list[Link]:
        sql = f"SELECT * FROM entity_links WHERE subject {AMONG} OR object {AMONG} OR relation = ?"
        return [Link(*row) for row in self.db.rows(sql, [listed(keys), listed(keys), relation])]

    def best_linked(self, limit: int) -> list[EntityMention]:
        sql = """SELECT min(passage_id), key, name, kind FROM entity_mentions JOIN (
                     SELECT key, count(*) AS links FROM (
                         SELECT subject AS key FROM entity_links UNION ALL SELECT object FROM entity_links)
                     GROUP BY key ORDER BY links DESC, key LIMIT ?) USING (key)
                 GROUP BY key ORDER BY links DESC, key"""
        return [EntityMention(*row) for row in self.db.rows(sql, [limit])]

    def extracted(self, document_ids: Sequence[int]) -> dict[int, Extracted]:
        def rows(select: str, order: str = "") -> list[Any]:
            sql = f"SELECT document_id, {select} WHERE document_id {AMONG} {order}"
            return self.db.rows(sql, [listed(document_ids)])

        found = {id: Extracted([], [], [], []) for id in document_ids}
        keyed = "passages p JOIN passage_keys ON passage_id = p.id CROSS JOIN keywords k ON k.rowid = p.id"
        for id, key, title, headings, text in rows(
            f"key, title, k.headings, k.text FROM {keyed}", "ORDER BY p.id"
        ):
            found[id].vector_keys.append(key)
            found[id].keywords.append((title, headings, text))
        for id, *mention in rows("key, kind, text, uses FROM mention_keys"):
            found[id].mentions.append(StoredMention(*mention))
        for id, *link in rows("l.* FROM entity_links l JOIN passages ON id = passage_id"):
            found[id].links.append(Link(*link))
        return found

    def files(self, paths: Sequence[str] | None = None) -> dict[str, FileRecord]:
        where, parameters = _where("path", paths)
        return {
            path: FileRecord(path, size, modified, digest, reading, problem, _pictures(pictures))
            for path, size, modified, digest, reading, problem, pictures in self.db.rows(
                f"SELECT * FROM files {where}", parameters
            )
        }

    def skipped(self) -> list[Skipped]:
        return [Skipped(*row) for row in self.db.rows("SELECT * FROM skipped ORDER BY file, path")]

    def readings(self, images: Sequence[str]) -> list[PageReading]:
        sql = f"SELECT image, model, text, whole FROM readings WHERE image {AMONG} ORDER BY id"
        rows = self.db.rows(sql, [listed(images)])
        return [PageReading(image, model, text, bool(whole)) for image, model, text, whole in rows]

    def has_readings(self) -> bool:
        return bool(self.db.value("SELECT 1 FROM readings LIMIT 1"))

    def changes(self, since: str = "") -> list[Change]:
        sql = "SELECT episode, path, file, action, facts FROM changes WHERE episode >= ? ORDER BY id"
        return [Change(e, p, f, a, json.loads(facts)) for e, p, f, a, facts in self.db.rows(sql, [since])]

    def finds(self, since: str = "") -> dict[str, list[str]]:
        sql = """SELECT query, path FROM web_finds JOIN documents ON id = document_id
                 WHERE retrieved_at >= ? ORDER BY first_passage DESC"""
        found: dict[str, list[str]] = {}
        for query, path in self.db.rows(sql, [since]):
            found.setdefault(query, []).append(path)
        return found

    def cells(self, document_ids: Sequence[int]) -> list[StoredCell]:
        sql = f"SELECT document_id, question, state, content FROM cells WHERE document_id {AMONG}"
        return [StoredCell(*row) for row in self.db.rows(sql, [listed(document_ids)])]

    def has_vectors(self) -> bool:
        return bool(self.db.value("SELECT 1 FROM embeddings LIMIT 1"))

    def count_unembedded(self) -> int:
        return int(self.db.value(f"SELECT count(*) {_UNEMBEDDED}"))

    def unembedded(self, after: int, limit: int, path: str | None = None) -> list[Unembedded]:
        own = "SELECT p.id FROM passages p JOIN documents d ON d.id = document_id WHERE path = ?3"
        sql = f"""
            SELECT p.id, m.key, d.title, p.text, p.headings, d.passage_count
            FROM (SELECT passage_id, key {_UNEMBEDDED} AND passage_id > ?1
                  AND (?3 IS NULL OR passage_id IN ({own})) ORDER BY passage_id LIMIT ?2) m
            JOIN passages p ON p.id = m.passage_id JOIN documents d ON d.id = p.document_id ORDER BY p.id"""
        return [
            Unembedded(id, key, title, Passage(text, 0, _strings(headings)), among)
            for id, key, title, text, headings, among in self.db.rows(sql, [after, limit, path])
        ]

    def _revision(self) -> object:
        return self.db.value("SELECT number FROM revision")

    def _vectors(self) -> "FaissCache":
        from researcher.store.sqlite.faiss_cache import FaissCache

        with self._lock:
            self._faiss = self._faiss or FaissCache(self.db, self._folder / VECTORS_FILE)
            return self._faiss


def _where(column: str, values: Sequence[str] | None) -> tuple[str, list[str]]:
    return ("", []) if values is None else (f"WHERE {column} {AMONG}", [listed(values)])


def _read_catalogue(db: Database, revision: object) -> Catalogue:
    sql = """SELECT id, path, file, title, notes, url, retrieved_at,
                    first_passage, passage_count, has_sections, warnings
             FROM documents ORDER BY file"""
    documents = {
        id: StoredDocument(
            id,
            path,
            file,
            title,
            _strings(notes),
            url,
            at,
            range(first, first + n),
            bool(parts),
            _warnings(said),
        )
        for id, path, file, title, notes, url, at, first, n, parts, said in db.rows(sql)
    }
    titled: dict[str, list[int]] = {}
    sql = "SELECT key, document_id FROM entity_mentions m JOIN passages ON id = passage_id"
    for key, id in db.rows(f"{sql} WHERE m.kind = 'document'"):
        titled.setdefault(key, []).append(id)
    parties: dict[int, frozenset[str]] = {}
    sql = "SELECT document_id, subject FROM entity_links JOIN passages ON id = passage_id WHERE relation = ?"
    for id, party in db.rows(sql, [PARTY_TO]):
        parties[id] = parties.get(id, frozenset()) | {party}
    clauses: dict[int, list[Version]] = {}
    for row in db.rows("SELECT * FROM versions ORDER BY clause, place, rowid"):
        clauses.setdefault(row[0], []).append(Version(*row))
    return Catalogue(
        revision=revision,
        meta=dict(db.rows("SELECT key, value FROM meta")),
        roots={Path(path): json.loads(globs) for path, globs in db.rows("SELECT * FROM roots ORDER BY path")},
        documents=documents,
        passage_count=sum(len(document.passage_ids) for document in documents.values()),
        titled=titled,
        parties=parties,
        editions={
            id: Edition(made, effective, bool(draft), relation, target)
            for id, made, effective, draft, relation, target in db.rows("SELECT * FROM editions")
        },
        lineage=[Descent(*row) for row in db.rows("SELECT * FROM lineage")],
        clauses=clauses,
    )
