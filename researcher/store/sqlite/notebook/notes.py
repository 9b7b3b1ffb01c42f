"""The notes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec

from researcher.core.evidence import Evidence
from researcher.core.results import Answer
from researcher.language.words import terms
from researcher.store.notebook import Note
from researcher.store.sqlite.database import Database
from researcher.store.sqlite.faults import explained
from researcher.store.traces import Traces

_NOTES = "SELECT id, at, remark, answer, passage FROM notes"


class Notes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, note: Note) -> Note:
        """It gets a new id."""
        kept = [each and msgspec.json.encode(each).decode() for each in (note.answer, note.passage)]
        with self._db.transaction():
            row = [note.at, note.remark, _terms_of(note), *kept]
            self._db.rows("INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?)", row)
            return replace(note, id=self._db.value("SELECT last_insert_rowid()"))

    def get(self, id: int) -> Note | None:
        return next(map(self._decoded, self._db.rows(f"{_NOTES} WHERE id = ?", [id])), None)

    def reword(self, note: Note) -> None:
        sql = "UPDATE notes SET remark = ?, terms = ? WHERE id = ?"
        self._db.many(sql, [(note.remark, _terms_of(note), note.id)])

    def delete(self, id: int) -> None:
        self._db.many("DELETE FROM notes WHERE id = ?", [(id,)])

    def find(self, wanted: Sequence[str], offset: int = 0, limit: int = -1) -> tuple[list[Note], int]:
        """Those with terms that begin with each of these, the latest first, and how many there are."""
        where, starts = " AND ".join(["1", *("instr(terms, ?)" for _ in wanted)]), [f" {x}" for x in wanted]
        sql = f"{_NOTES} WHERE {where} ORDER BY id DESC LIMIT ? OFFSET ?"
        found = list(map(self._decoded, self._db.rows(sql, [*starts, limit, offset])))
        return found, self._db.value(f"SELECT count(*) FROM notes WHERE {where}", starts)

    def purge(self, traces: Traces) -> int:
        doomed = [
            (note.id,)
            for note in self.find(())[0]
            if (note.answer and traces.are_in(note.answer)) or (note.passage and traces.are_of(note.passage))
        ]
        self._db.many("DELETE FROM notes WHERE id = ?", doomed)
        return len(doomed)

    def _decoded(self, row: Sequence[Any]) -> Note:
        id, at, remark, answer, passage = row
        with explained(self._db.path):
            return Note(
                id,
                at,
                remark,
                answer and msgspec.json.decode(answer, type=Answer),
                passage and msgspec.json.decode(passage, type=Evidence),
            )


def _terms_of(note: Note) -> str:
    texts = [note.remark]
    if answer := note.answer:
        texts += [answer.question, answer.answer, *(source.origin for source in answer.sources)]
    if passage := note.passage:
        texts += [passage.text, passage.origin]
    return "".join(f" {term}" for term in dict.fromkeys(terms("\n".join(texts))))
