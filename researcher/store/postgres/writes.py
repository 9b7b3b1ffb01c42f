"""Writing one shared collection. A write may be tried again, so each can be made twice to no harm."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import cast

from researcher.core.errors import StoreError
from researcher.store.mounts import Mounted
from researcher.store.postgres import documents, schemas, vectors
from researcher.store.postgres.catalogue import Revision
from researcher.store.postgres.connection import Connection, Statement
from researcher.store.postgres.documents import Placed, as_json
from researcher.store.postgres.reads import PostgresReader
from researcher.store.postgres.server import entering
from researcher.store.records import Catalogue, Descent, Update, Version

_TEXTS = "= ANY(%s::text[])"
_MOVES = "unnest(%s::text[], %s::text[], %s::text[]) AS m (old, new, name)"
_UNUSED = "DELETE FROM embeddings e WHERE NOT EXISTS (SELECT FROM passages WHERE key = e.key)"


class PostgresWriter(PostgresReader):
    while_locked: Statement | None = None

    def apply(self, update: Update) -> None:
        self.apply_if(update, None)

    def apply_if(self, update: Update, only_if: Statement | None) -> bool:
        """Unless `only_if` gives no row."""
        for root in (root for root, exclude in update.roots.items() if exclude is not None):
            self.mounts.adopt(self.shared_name, root)
        mounted = self.mounted

        def work(connection: Connection) -> None:
            connection.batch(_before_moves(update, mounted))
            if update.moves:
                _move(connection, update, mounted)
            if update.documents:
                documents.store(connection, _placed(connection, update, mounted))
            connection.batch(_after_documents(update, mounted))

        return self._write(work, only_if)

    def add_vectors(self, added: Mapping[bytes, bytes]) -> None:
        def work(connection: Connection) -> None:
            sql = """UPDATE state SET content = content + 1, dimensions = coalesce(dimensions, %s)
                     RETURNING dimensions"""
            for size in {len(vector) // 2 for vector in added.values()}:
                vectors.check_dimensions(self.name, connection.rows(sql, size)[0][0], size)
            vectors.store(connection, added)

        if added:
            self._write(work)

    def use_embedder(self, name: str) -> None:
        self._write_all(
            ("DELETE FROM embeddings", ()),
            ("UPDATE state SET content = content + 1, dimensions = NULL", ()),
            *_upserted("meta", "text text", [("embedder", name)]),
            *vectors.indexing(0),
        )

    def drop_unused_vectors(self) -> None:
        self._write_all((_UNUSED, ()))

    def set_timeline(self, lineage: Sequence[Descent], versions: Sequence[Version]) -> None:
        """Less what another machine has replaced meanwhile, which leaves the collection unsettled."""
        descents, given = _unnested("bigint text bigint text", list(map(astuple, lineage)))
        stated, more = _unnested(
            "int int int bigint text text", [(n, *astuple(x)) for n, x in enumerate(versions)]
        )
        both = "c0 IN (SELECT id FROM documents) AND c2 IN (SELECT id FROM documents)"
        self._write_all(
            ("DELETE FROM lineage", ()),
            ("DELETE FROM versions", ()),
            (
                f"INSERT INTO lineage SELECT * FROM {descents} WHERE {both} ON CONFLICT DO NOTHING",
                given,
            ),
            (
                f"INSERT INTO versions SELECT document_id, given.* FROM {stated} JOIN passages ON id = c3",
                more,
            ),
        )

    def is_settled(self) -> bool:
        return bool(self.read([("SELECT settled = content FROM state", ())])[0][0][0])

    def settle(self, seen: Catalogue | None = None) -> None:
        content = cast(Revision, (seen or self.catalogue()).revision).content

        def work(connection: Connection) -> None:
            sql = "SELECT (SELECT count(*) FROM embeddings), lists FROM state"
            _, [(count, lists)] = connection.batch([(_UNUSED, ()), (sql, ())])
            if (wanted := vectors.lists_for(count, lists)) != lists:
                connection.batch(vectors.indexing(wanted))
            connection.rows("UPDATE state SET settled = %s", content)

        self._write(work)

    def erase(self, paths: Sequence[str]) -> None:
        held = (
            "SELECT FROM files, json_array_elements(pictures::json) picture WHERE picture ->> 'image' = image"
        )
        self._write_all(
            (f"DELETE FROM changes WHERE path {_TEXTS}", [self.mounted.known(paths)]),
            (f"DELETE FROM queue WHERE path {_TEXTS}", [self.mounted.known(paths)]),
            (f"DELETE FROM readings WHERE NOT EXISTS ({held})", ()),
        )
        self.mounts.keep_only(self.shared_name, list(self.catalogue().roots))

    def _write_all(self, *statements: Statement) -> None:
        self._write(lambda connection: connection.batch(statements))

    def _write(self, work: Callable[[Connection], object], only_if: Statement | None = None) -> bool:
        def transaction(connection: Connection) -> bool:
            turn = "UPDATE state SET revision = revision + 1 RETURNING version"
            *_, [(version,)], allowed = connection.batch(
                [*entering(self.schema), (turn, ()), only_if or self.while_locked or ("SELECT 1", ())]
            )
            if version > schemas.latest():
                raise schemas.too_new(self.name, version)
            if not (allowed or only_if):
                raise StoreError(
                    f"another machine took over {self.name} while this one was silent. Run it again."
                )
            if allowed:
                work(connection)
            connection.rows("COMMIT" if allowed else "ROLLBACK")
            return bool(allowed)

        return self.server.run(transaction, self.name)


def _before_moves(update: Update, mounted: Mounted) -> Iterator[Statement]:
    yield from _upserted("meta", "text text", list(update.meta.items()))
    if update.roots:
        yield f"DELETE FROM roots WHERE path {_TEXTS}", [mounted.known(map(str, update.roots))]
    kept = [(mounted.stored(Path(root)), as_json(x)) for root, x in update.roots.items() if x is not None]
    yield from _upserted("roots", "text text", kept)
    if dropped := mounted.known(update.dropped):
        yield documents.dropping(dropped)
        yield from ((f"DELETE FROM {table} WHERE path {_TEXTS}", [dropped]) for table in ("files", "skipped"))


def _move(connection: Connection, update: Update, mounted: Mounted) -> None:
    """One whose file is no longer at its old path has been made already."""
    moves = [(mounted.stored(old), mounted.stored(new), name) for old, new, name in update.moves]
    sql = f"SELECT path FROM documents WHERE path {_TEXTS} UNION SELECT path FROM files WHERE path {_TEXTS}"
    there = {path for (path,) in connection.rows(sql, *[[old for old, _, _ in moves]] * 2)}
    if moves := [move for move in moves if move[0] in there]:
        columns = list(map(list, zip(*moves, strict=True)))
        replaced = [new for old, new, _ in moves if new != old]
        connection.batch(
            [
                documents.dropping(replaced),
                (f"DELETE FROM files WHERE path {_TEXTS}", [replaced]),
                (
                    f"UPDATE documents SET path = m.new, file = m.name FROM {_MOVES} WHERE path = m.old",
                    columns,
                ),
                (f"UPDATE files SET path = m.new FROM {_MOVES} WHERE path = m.old", columns),
                (f"UPDATE changes SET path = m.new FROM {_MOVES} WHERE path = m.old", columns),
            ]
        )


def _placed(connection: Connection, update: Update, mounted: Mounted) -> list[Placed]:
    """A document that is stored again comes back under the same id."""
    stored = {path: mounted.stored(path) for path, _, _ in update.documents}
    free = "SELECT next_document, next_passage FROM state"
    earlier, [(new, first)] = connection.batch([documents.dropping(list(stored.values())), (free, ())])
    ids, placed = dict(earlier), []
    for path, file, prepared in update.documents:
        id, start = update.ids.get(path) or (ids.get(stored[path], new), first)
        placed.append(Placed(id, start, stored[path], file, prepared))
        new, first = max(new, id + 1), max(first, start + len(prepared.passages))
    return placed


def _after_documents(update: Update, mounted: Mounted) -> Iterator[Statement]:
    files = [(mounted.stored(x.path), *astuple(x)[1:-1], as_json(x.pictures)) for x in update.files]
    yield from _upserted("files", "text bigint bigint text text text text", files)
    if update.skipped is not None:
        yield "DELETE FROM skipped", ()
        yield from _upserted(
            "skipped", "text text text", [(mounted.stored(x.path), x.file, x.reason) for x in update.skipped]
        )
    if update.readings:
        rows, given = _unnested("text text text boolean", list(map(astuple, update.readings)))
        yield (
            f"INSERT INTO readings (image, model, text, whole) SELECT * FROM {rows} ON CONFLICT DO NOTHING",
            given,
        )
    if changes := [
        (x.episode, mounted.stored(x.path), x.file, x.action, as_json(x.facts)) for x in update.changes
    ]:
        rows, given = _unnested("text text text text text", changes)
        columns = "(episode, path, file, action, facts)"
        logged = f"SELECT FROM changes WHERE {columns} = (c0, c1, c2, c3, c4) OFFSET 0"
        yield f"INSERT INTO changes {columns} SELECT * FROM {rows} WHERE NOT EXISTS ({logged})", given


def _upserted(table: str, types: str, rows: Sequence[Sequence[object]]) -> Iterator[Statement]:
    """The first column is the key."""
    if rows:
        source, given = _unnested(types, list({row[0]: row for row in rows}.values()))
        yield f"DELETE FROM {table} WHERE {'key' if table == 'meta' else 'path'} {_TEXTS}", given[:1]
        yield f"INSERT INTO {table} SELECT * FROM {source}", given


def _unnested(types: str, rows: Sequence[Sequence[object]]) -> tuple[str, list[list[object]]]:
    """Rows as a table named `given`, whose columns are c0, c1 and so on."""
    kinds = types.split()
    arrays, names = (
        ", ".join(f"%s::{kind}[]" for kind in kinds),
        ", ".join(f"c{n}" for n in range(len(kinds))),
    )
    return f"unnest({arrays}) AS given ({names})", [[row[n] for row in rows] for n in range(len(kinds))]
