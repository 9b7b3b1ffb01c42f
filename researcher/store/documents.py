"""Writing a collection's documents, and its record of the files that they came from."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from researcher.core.document import Outline, Passage
from researcher.store.collection import Collection


@dataclass(frozen=True, slots=True)
class FileRecord:
    path: str
    size: int
    modified: int
    digest: str | None
    reading: str
    problem: str | None = None


def files(collection: Collection) -> dict[str, FileRecord]:
    return {row["path"]: FileRecord(*row) for row in collection.db.rows("SELECT * FROM files")}


def file_record(collection: Collection, path: str) -> FileRecord | None:
    rows = collection.db.rows("SELECT * FROM files WHERE path = ?", [path])
    return FileRecord(*rows[0]) if rows else None


def record(collection: Collection, file: FileRecord) -> None:
    collection.db.many("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", [astuple(file)])


def exclusions(collection: Collection) -> dict[Path, list[str]]:
    """Each root, with the globs that it leaves out."""
    rows = collection.db.rows("SELECT path, exclude FROM roots ORDER BY path")
    return {Path(path): json.loads(exclude) for path, exclude in rows}


def set_root(collection: Collection, root: Path, exclude: Sequence[str]) -> None:
    collection.db.many("INSERT OR REPLACE INTO roots VALUES (?, ?)", [(str(root), json.dumps(list(exclude)))])


def drop_roots(collection: Collection, roots: Iterable[Path]) -> None:
    collection.db.many("DELETE FROM roots WHERE path = ?", [(str(root),) for root in roots])


def rename(collection: Collection, names: Iterable[tuple[str, str]]) -> None:
    """Each pair is a new `file` and the path of its document."""
    collection.db.many("UPDATE documents SET file = ? WHERE path = ?", names)


def replace(
    collection: Collection,
    path: str,
    file: str,
    document: Outline,
    passages: Sequence[Passage],
    keys: Sequence[bytes],
) -> tuple[int, list[int]]:
    """The new ids of the document and of its passages."""
    db = collection.db
    with db.transaction():
        db.rows("DELETE FROM documents WHERE path = ?", [path])
        document_id = db.value(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id",
            [path, file, document.title, json.dumps(document.notes), document.url, document.retrieved_at],
        )
        db.many(
            "INSERT INTO sections VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(document_id, n, *section) for n, section in enumerate(document.sections)],
        )
        db.many(
            "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (document_id, n, p.section, json.dumps(p.headings), p.page, p.kind, p.ocr, p.text)
                for n, p in enumerate(passages)
            ],
        )
        rows = db.rows("SELECT id FROM passages WHERE document_id = ? ORDER BY position", [document_id])
        ids = [id for (id,) in rows]
        db.many("INSERT INTO passage_keys VALUES (?, ?)", zip(ids, keys, strict=True))
    return document_id, ids


def delete(collection: Collection, paths: Iterable[str]) -> None:
    rows = [(path,) for path in paths]
    with collection.db.transaction():
        collection.db.many("DELETE FROM documents WHERE path = ?", rows)
        collection.db.many("DELETE FROM files WHERE path = ?", rows)
