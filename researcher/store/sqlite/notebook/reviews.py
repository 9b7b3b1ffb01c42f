"""The review tables, as they were last filled, and the marks that a person put on them."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from typing import TypeVar

import msgspec

from researcher.core.evidence import Evidence
from researcher.core.results import Answer
from researcher.store.notebook import Cell, Mark, ReviewPlan, Row
from researcher.store.sqlite.database import AMONG, Database, listed
from researcher.store.sqlite.faults import explained
from researcher.store.traces import Traces

T = TypeVar("T")
_OF_REVIEW = "row IN (SELECT id FROM review_rows WHERE review = ?)"
_CELL = "row, name, value, confidence, is_stated, unit, size, basis, digest"


class Reviews:
    def __init__(self, db: Database) -> None:
        self._db = db

    def plans(self) -> dict[int, ReviewPlan]:
        """The latest first."""
        rows = self._db.rows("SELECT * FROM reviews ORDER BY id DESC")
        return {id: self._decoded(plan, ReviewPlan) for id, plan in rows}

    def add(self, plan: ReviewPlan) -> int:
        with self._db.transaction():
            self._db.rows("INSERT INTO reviews VALUES (NULL, ?)", [_json(plan)])
            return int(self._db.value("SELECT last_insert_rowid()"))

    def replan(self, review: int, plan: ReviewPlan) -> None:
        """A column that has gone takes its cells and marks along."""
        with self._db.transaction():
            self._db.rows("UPDATE reviews SET plan = ? WHERE id = ?", [_json(plan), review])
            for table in ("review_cells", "marks"):
                sql = f"DELETE FROM {table} WHERE {_OF_REVIEW} AND name NOT {AMONG}"
                self._db.rows(sql, [review, listed(column.name for column in plan.columns)])

    def delete(self, review: int) -> None:
        self._db.many("DELETE FROM reviews WHERE id = ?", [(review,)])

    def rows(self, review: int) -> list[Row]:
        sql = "SELECT id, collection, document_id, path, file FROM review_rows WHERE review = ? ORDER BY 2, 5"
        return [Row(*row) for row in self._db.rows(sql, [review])]

    def arrange(self, review: int, rows: Sequence[Row]) -> None:
        """One whose id is 0 is new. Any other row goes, unless it has a mark."""
        with self._db.transaction():
            sql = f"DELETE FROM review_rows WHERE review = ? AND id NOT {AMONG}"
            ids = listed(row.id for row in rows)
            self._db.rows(f"{sql} AND id NOT IN (SELECT row FROM marks)", [review, ids])
            self._db.many(
                """INSERT INTO review_rows VALUES (nullif(?1, 0), ?6, ?2, ?3, ?4, ?5)
                   ON CONFLICT (id) DO UPDATE SET document_id = ?3, path = ?4, file = ?5""",
                [(*row, review) for row in rows],
            )

    def cells(self, review: int, after: int = 0) -> tuple[list[Cell], int]:
        """Those filled since `after`, and what to give next time."""
        sql = f"SELECT id, {_CELL} FROM review_cells WHERE id > ? AND +{_OF_REVIEW} ORDER BY id"
        rows = self._db.rows(sql, [after, review])
        return [Cell(*row[1:]) for row in rows], rows[-1][0] if rows else after

    def cell(self, row: int, column: str) -> tuple[Cell, Answer] | None:
        sql = f"SELECT {_CELL}, answer FROM review_cells WHERE row = ? AND name = ?"
        found = self._db.rows(sql, [row, column])
        return (Cell(*found[0][:-1]), self._decoded(found[0][-1], Answer)) if found else None

    def answers(self, review: int) -> dict[tuple[int, str], Answer]:
        rows = self._db.rows(f"SELECT row, name, answer FROM review_cells WHERE {_OF_REVIEW}", [review])
        return {(row, name): self._decoded(answer, Answer) for row, name, answer in rows}

    def fill(self, cell: Cell, answer: Answer) -> None:
        """Unless its row has gone meanwhile."""
        sql = """INSERT OR REPLACE INTO review_cells SELECT NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10
                 FROM review_rows WHERE id = ?1"""
        self._db.many(sql, [(*cell, _json(answer))])

    def marks(self, review: int) -> list[Mark]:
        return [Mark(*row) for row in self._db.rows(f"SELECT * FROM marks WHERE {_OF_REVIEW}", [review])]

    def mark(self, mark: Mark) -> None:
        self._db.many("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)", [astuple(mark)])

    def unmark(self, row: int, column: str) -> None:
        self._db.many("DELETE FROM marks WHERE row = ? AND name = ?", [(row, column)])

    def purge(self, traces: Traces, collections: Sequence[str]) -> int:
        """Counts the marks that went. A cell that quotes a removed amendment goes, and its mark stays."""
        before = self._db.value("SELECT count(*) FROM marks")
        for review, plan in self.plans().items():
            rows = (x for x in self.rows(review) if x.collection in collections or traces.are_of(_source(x)))
            self._db.many("DELETE FROM review_rows WHERE id = ?", [(row.id,) for row in rows])
            quoting = [key for key, answer in self.answers(review).items() if traces.are_in(answer)]
            self._db.many("DELETE FROM review_cells WHERE row = ? AND name = ?", quoting)
            left, within = _without(plan.collections, collections), _without(plan.within, traces.paths)
            if left and bool(within) == bool(plan.within):
                self.replan(review, replace(plan, collections=left, within=within))
            else:
                self.delete(review)
        return int(before - self._db.value("SELECT count(*) FROM marks"))

    def _decoded(self, text: str, shape: type[T]) -> T:
        with explained(self._db.path):
            return msgspec.json.decode(text, type=shape)


def _source(row: Row) -> Evidence:
    return Evidence(
        text="", collection=row.collection, file=row.file, path=row.path, document_id=row.document_id
    )


def _without(names: Sequence[str], gone: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name not in gone)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
