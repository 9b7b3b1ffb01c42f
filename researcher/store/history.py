"""Past runs, conversations and paused research, in one database."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from researcher.core.errors import UsageError
from researcher.core.runs import StoredRun
from researcher.language.words import content_terms
from researcher.store.database import Database

THREAD, DEEP = "thread:", "deep:"  # what a checkpoint's thread id begins with
_PAGE = 200


class Thread(NamedTuple):
    name: str
    at: str
    turns: int
    question: str


class History:
    def __init__(self, home: Path) -> None:
        self._db = Database(self.file_in(home), "history")

    @staticmethod
    def file_in(home: Path) -> Path:
        return home / "history" / "history.sqlite"

    def save(self, run: StoredRun) -> None:
        answer = run.answer
        terms = " ".join(
            dict.fromkeys(content_terms(f"{answer.resolved_question or answer.question} {answer.answer}"))
        )
        row = (answer.run, run.at, run.options.thread, f" {terms} ", msgspec.json.encode(run).decode())
        self._db.many("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", [row])

    def find(self, id: str) -> StoredRun | None:
        record = self._db.value("SELECT record FROM runs WHERE id = ?", [id])
        return msgspec.json.decode(record, type=StoredRun) if record else None

    def get(self, name: str) -> StoredRun:
        """By its id, the start of its id, or "last"."""
        sql = "SELECT record FROM runs WHERE ?1 = 'last' OR instr(id, ?1) = 1 ORDER BY rowid DESC LIMIT 2"
        rows = self._db.rows(sql, [name])
        if not rows or (len(rows) > 1 and name != "last"):
            problem = "several runs begin with" if rows else "there is no run"
            raise UsageError(f"{problem} {name}. `research history` lists them.")
        return msgspec.json.decode(rows[0][0], type=StoredRun)

    def runs(self, terms: Sequence[str] = (), since: str = "") -> Iterator[StoredRun]:
        """Those that have all of the terms, the latest first."""
        wanted = "".join(" AND instr(terms, ?)" for _ in terms)
        sql = (
            "SELECT rowid, record FROM runs WHERE rowid < ? AND at "
            f">= ?{wanted} ORDER BY rowid DESC LIMIT {_PAGE}"
        )
        last = 2**62
        while rows := self._db.rows(sql, [last, since, *(f" {term} " for term in terms)]):
            last = rows[-1][0]
            yield from (msgspec.json.decode(record, type=StoredRun) for _, record in rows)

    def threads(self) -> list[Thread]:
        return [Thread(*row) for row in self._db.rows("SELECT * FROM threads ORDER BY at DESC")]

    def note_turn(self, name: str, at: str, question: str) -> None:
        """Also drops the thread's earlier checkpoints, since the latest holds all that is needed."""
        upsert = """INSERT INTO threads VALUES (?, ?, 1, ?)
                    ON CONFLICT DO UPDATE SET at = excluded.at, turns = turns + 1, question =
                    excluded.question"""
        latest = "(SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = ?1)"
        with self._db.transaction():
            self._db.rows(upsert, [name, at, question])
            for table in self._checkpoint_tables():
                self._db.rows(
                    f"DELETE FROM {table} WHERE thread_id = ?1 AND checkpoint_id < {latest}", [THREAD + name]
                )

    def checkpoint_connection(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._db.path, timeout=60, check_same_thread=False)
        connection.execute("PRAGMA secure_delete=ON")
        return connection

    def drop_checkpoints(self, thread_id: str) -> None:
        with self._db.transaction():
            for table in self._checkpoint_tables():
                self._db.rows(f"DELETE FROM {table} WHERE thread_id = ?", [thread_id])
            self._db.rows("DELETE FROM threads WHERE ? || name = ?", [THREAD, thread_id])

    def delete_thread(self, name: str) -> None:
        self.drop_checkpoints(THREAD + name)
        self._db.many("DELETE FROM runs WHERE thread = ?", [(name,)])
        self._db.scrub()

    def purge(self, texts: Iterable[str]) -> int:
        """Delete every run, thread and checkpoint that holds one of these texts, and count the runs."""
        columns = {"checkpoints": "checkpoint", "writes": "value"}
        with self._db.transaction():
            before = self._db.value("SELECT count(*) FROM runs")
            for text in texts:
                in_json = msgspec.json.encode(text).decode()[1:-1]
                held = self._db.rows(
                    "DELETE FROM runs WHERE instr(record, ?) RETURNING id, thread", [in_json]
                )
                doomed = {THREAD + thread if thread else DEEP + id for id, thread in held}
                for table in self._checkpoint_tables():
                    sql = f"SELECT thread_id FROM {table} WHERE instr({columns[table]}, ?)"
                    doomed |= {id for (id,) in self._db.rows(sql, [text.encode()])}
                for thread_id in doomed:
                    self.drop_checkpoints(thread_id)
                    self._db.rows("DELETE FROM runs WHERE ? || id = ?", [DEEP, thread_id])
            purged = before - self._db.value("SELECT count(*) FROM runs")
        self._db.scrub()
        return int(purged)

    def close(self) -> None:
        self._db.close()

    def _checkpoint_tables(self) -> list[str]:
        sql = "SELECT name FROM sqlite_master WHERE name IN ('checkpoints', 'writes') ORDER BY name DESC"
        return [name for (name,) in self._db.rows(sql)]
