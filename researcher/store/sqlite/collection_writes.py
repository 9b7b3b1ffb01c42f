"""Writing one collection's database."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple

import msgspec

from researcher.core.document import Passage
from researcher.core.errors import StoreError
from researcher.store.records import Catalogue, Descent, Prepared, StoredCell, Update, Version
from researcher.store.sqlite.collection_reads import VECTORS_FILE, SqliteReader
from researcher.store.sqlite.database import AMONG, Database, listed
from researcher.store.sqlite.locks import INDEX_LOCK, held
from researcher.store.sqlite.origins_file import keep_origins, queried_origins
from researcher.store.sqlite.vector_stamp import check_dimensions, vector_stamp


class SqliteCollection(SqliteReader):
    sharing = None

    @contextmanager
    def indexing(self, on_wait: Callable[[], None]) -> Iterator[None]:
        self.db.check_writable()
        with held(self._folder / INDEX_LOCK, on_wait):
            if self.db.is_stale:
                raise StoreError(
                    f"the collection {self.name} was removed or made anew meanwhile. Run it again."
                )
            keep_origins(self.db.path, queried_origins(self.db.rows))
            yield
            keep_origins(self.db.path, queried_origins(self.db.rows))

    def apply(self, update: Update) -> None:
        with self._writing() as db:
            db.many("INSERT OR REPLACE INTO meta VALUES (?, ?)", update.meta.items())
            for root, exclude in update.roots.items():
                db.rows("DELETE FROM roots WHERE path = ?", [str(root)])
                if exclude is not None:
                    db.rows("INSERT INTO roots VALUES (?, ?)", [str(root), listed(exclude)])
            for table in ("documents", "files", "skipped"):
                db.rows(f"DELETE FROM {table} WHERE path {AMONG}", [listed(update.dropped)])
            if update.moves:
                self._move(update)
            for path, file, prepared in update.documents:
                _store_document(db, path, file, prepared, update.ids.get(path))
            db.many(
                "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(*astuple(file)[:-1], _json(file.pictures)) for file in update.files],
            )
            if update.skipped is not None:
                db.rows("DELETE FROM skipped")
                db.many("INSERT OR REPLACE INTO skipped VALUES (?, ?, ?)", map(astuple, update.skipped))
            db.many("INSERT OR IGNORE INTO readings VALUES (NULL, ?, ?, ?, ?)", map(astuple, update.readings))
            db.many(
                "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)",
                [(c.episode, c.path, c.file, c.action, listed(c.facts)) for c in update.changes],
            )

    def add_vectors(self, vectors: Mapping[bytes, bytes]) -> None:
        with self._writing() as db:
            for size in set(map(len, vectors.values())):
                check_dimensions(db, size // 2)
            db.many("INSERT OR IGNORE INTO embeddings (key, vector) VALUES (?, ?)", vectors.items())

    def use_embedder(self, name: str) -> None:
        with self._writing() as db:
            db.rows("DELETE FROM embeddings")
            self.apply(Update(meta={"embedder": name}))

    def drop_unused_vectors(self) -> None:
        with self.db.transaction():
            self.db.rows("DELETE FROM embeddings WHERE key NOT IN (SELECT key FROM passage_keys)")

    def set_timeline(self, lineage: Sequence[Descent], versions: Sequence[Version]) -> None:
        with self._writing() as db:
            db.rows("DELETE FROM lineage")
            db.rows("DELETE FROM versions")
            db.many("INSERT OR IGNORE INTO lineage VALUES (?, ?, ?, ?)", map(astuple, lineage))
            db.many("INSERT INTO versions VALUES (?, ?, ?, ?, ?)", map(astuple, versions))

    def set_finds(self, paths: Mapping[str, Sequence[str]]) -> list[str]:
        with self.db.transaction():
            before = self.finds()
            self.db.rows(f"DELETE FROM web_finds WHERE query {AMONG}", [listed(paths)])
            self.db.many(
                "INSERT OR IGNORE INTO web_finds SELECT id, ? FROM documents WHERE path = ?",
                [(query, path) for query in paths for path in paths[query]],
            )
            kept = {path for found in self.finds().values() for path in found}
        return sorted({path for query in paths for path in before.get(query, ())} - kept)

    def keep_cell(self, cell: StoredCell, passage_ids: Sequence[int]) -> None:
        db, ids = self.db, set(passage_ids)
        with db.transaction():
            db.rows("DELETE FROM cells WHERE document_id = ? AND question = ?", cell[:2])
            if ids and db.value(f"SELECT count(*) FROM passages WHERE id {AMONG}", [listed(ids)]) == len(ids):
                db.rows("INSERT INTO cells VALUES (NULL, ?, ?, ?, ?)", cell)
                id = db.value("SELECT last_insert_rowid()")
                db.many("INSERT INTO cell_sources VALUES (?, ?)", [(id, each) for each in ids])

    def is_settled(self) -> bool:
        return bool(self.db.value("SELECT value FROM meta WHERE key = 'settled'") == self._state())

    def settle(self, seen: Catalogue | None = None) -> None:
        self.drop_unused_vectors()
        self._vectors().refresh()
        self.apply(Update(meta={"settled": self._state()}))

    def erase(self, paths: Sequence[str]) -> None:
        with self.db.transaction():
            self.db.rows(f"DELETE FROM changes WHERE path {AMONG}", [listed(paths)])
            held = {each.image for file in self.files().values() for each in file.pictures if each.image}
            self.db.rows(f"DELETE FROM readings WHERE image NOT {AMONG}", [listed(held)])
            # FTS5 only marks a deleted row's terms as deleted. Building its index again drops them.
            for index in ("keywords", "cards"):
                self.db.rows(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
        self.db.scrub()

    @contextmanager
    def _writing(self) -> Iterator[Database]:
        with self.db.transaction():
            self.db.rows("UPDATE revision SET number = number + 1")
            yield self.db

    def _move(self, update: Update) -> None:
        self.db.many("DELETE FROM documents WHERE path = ?2 AND path != ?1", (m[:2] for m in update.moves))
        self.db.many("UPDATE documents SET path = ?2, file = ?3 WHERE path = ?1", update.moves)
        paths = {move.old: move.path for move in update.moves}
        self.db.many("UPDATE OR REPLACE files SET path = ?2 WHERE path = ?1", paths.items())
        logged = self.db.rows(f"SELECT id, path FROM changes WHERE path {AMONG}", [listed(paths)])
        self.db.many("UPDATE changes SET path = ?2 WHERE id = ?1", [(id, paths[old]) for id, old in logged])

    def _state(self) -> str:
        file = self._folder / VECTORS_FILE
        return f"{vector_stamp(self.db)} {file.stat().st_mtime_ns if file.exists() else 0}"


def _store_document(
    db: Database, path: str, file: str, prepared: Prepared, given: tuple[int, int] | None
) -> None:
    outline, passages = prepared.outline, prepared.passages
    # Deleting its row takes all that derives from it along. It then comes back under the same id.
    id = db.value("SELECT id FROM documents WHERE path = ?", [path])
    db.rows("DELETE FROM documents WHERE id = ?", [id])
    first = 1 + (db.value("SELECT seq FROM sqlite_sequence WHERE name = 'passages'") or 0)
    id, first = given or (id, first)
    ids, divided = range(first, first + len(passages)), len({p.section for p in passages}) > 1
    about = (outline.title, listed(outline.notes), outline.url, outline.retrieved_at)
    db.rows(
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [id, path, file, *about, first, len(ids), divided, _json(prepared.warnings)],
    )
    id = db.value("SELECT last_insert_rowid()")
    rows: dict[str, Sequence[Sequence[object]]] = {
        "sections": [(id, n, *section) for n, section in enumerate(outline.sections)],
        "tables": [(id, n, _json(table)) for n, table in enumerate(prepared.tables)],
        "passages": [(ids[n], id, n, *_columns(passage)) for n, passage in enumerate(passages)],
        "passage_keys": list(zip(ids, prepared.vector_keys, strict=True)),
        "keywords (rowid, title, headings, text)": [
            (ids[n], *row) for n, row in enumerate(prepared.keywords)
        ],
        "cards (rowid, title, opening, names)": [(id, *map(" ".join, prepared.card))],
        "mention_keys": [(m.key, m.kind, m.text, id, m.uses) for m in prepared.mentions],
        "entity_mentions": [(ids[n], *rest) for n, *rest in prepared.entities],
        "entity_links": [(ids[n], *rest) for n, *rest in prepared.links],
        "editions": [(id, *astuple(prepared.edition))],
    }
    for table, values in rows.items():
        if values:
            # One passage may spell an entity in two ways, and the first is kept. Other faults must not pass.
            twice = "" if "(" in table else "ON CONFLICT DO NOTHING"  # FTS5 doesn't take it
            db.many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values[0]))}) {twice}", values)


def _columns(p: Passage) -> tuple[object, ...]:
    place = listed(p.runs), p.layout, p.table
    return p.section, listed(p.headings), p.page, p.kind, p.ocr, p.text, *place, p.read_by


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
