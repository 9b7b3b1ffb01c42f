"""Past runs, conversations and paused research, in one database."""

import sqlite3
from collections.abc import Iterator, Sequence, Set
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

    def purge(self, paths: Set[str], names: Set[tuple[str, str]]) -> int:
        """Delete the runs that hold or name these files, with their threads and checkpoints, and count them.

        Each of `names` is a collection and a file.
        """
        files = {file for _, file in names}
        with self._db.transaction():
            doomed, checkpoints = set(), set()
            for run in self.runs():
                answer = run.answer
                cites = any(
                    s.path in paths or (s.collection, s.file) in names
                    for s in (*answer.sources, *answer.closest)
                )
                if cites or any(f" {file}" in f" {warning}" for warning in answer.warnings for file in files):
                    doomed.add(answer.run)
                    checkpoints |= {DEEP + answer.run, THREAD + (run.options.thread or answer.run)}
            for table in self._checkpoint_tables():
                column = "value" if table == "writes" else "checkpoint"
                for id, data in self._db.rows(f"SELECT thread_id, {column} FROM {table}"):
                    if any(text.encode() in data for text in (*paths, *(f"/{file}" for file in files))):
                        checkpoints.add(id)
                        doomed |= {id.removeprefix(DEEP)} if id.startswith(DEEP) else set()
            for id in checkpoints:
                self.drop_checkpoints(id)
            self._db.many("DELETE FROM runs WHERE id = ?", [(id,) for id in doomed])
        self._db.scrub()
        return len(doomed)

    def close(self) -> None:
        self._db.close()

    def _checkpoint_tables(self) -> list[str]:
        sql = "SELECT name FROM sqlite_master WHERE name IN ('checkpoints', 'writes') ORDER BY name DESC"
        return [name for (name,) in self._db.rows(sql)]
