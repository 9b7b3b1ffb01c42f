"""Past runs, conversations and paused research, in one database."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from researcher.core.errors import UsageError
from researcher.core.runs import StoredRun
from researcher.language.words import content_terms
from researcher.store.interface import DEEP, THREAD
from researcher.store.records import Thread
from researcher.store.sqlite.database import Database
from researcher.store.sqlite.faults import explained
from researcher.store.traces import Traces

if TYPE_CHECKING:
    from researcher.store.sqlite.checkpoints import Checkpoints

_PAGE = 200


class SqliteHistory:
    """Its file is opened on first use, and again once a damaged one has been moved away."""

    def __init__(self, home: Path) -> None:
        self._path = home / "history" / "history.sqlite"
        self._opened: Database | None = None
        self._saver: Checkpoints | None = None
        self._lock = threading.RLock()

    @property
    def _db(self) -> Database:
        with self._lock:
            if self._opened and self._opened.is_stale:
                self.close()
            self._opened = self._opened or Database(self._path, "history")
            return self._opened

    @property
    def checkpoints(self) -> "Checkpoints":
        from researcher.store.sqlite.checkpoints import Checkpoints

        with self._lock:
            db = self._db
            self._saver = self._saver or Checkpoints(db)
            return self._saver

    def save(self, run: StoredRun) -> None:
        answer = run.answer
        terms = " ".join(
            dict.fromkeys(content_terms(f"{answer.resolved_question or answer.question} {answer.answer}"))
        )
        row = (answer.run, run.at, run.options.thread, f" {terms} ", msgspec.json.encode(run).decode())
        self._db.many("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", [row])

    def find(self, id: str) -> StoredRun | None:
        record = self._db.value("SELECT record FROM runs WHERE id = ?", [id])
        return self._decoded(record) if record else None

    def get(self, name: str) -> StoredRun:
        sql = "SELECT record FROM runs WHERE ?1 = 'last' OR instr(id, ?1) = 1 ORDER BY rowid DESC LIMIT 2"
        rows = self._db.rows(sql, [name])
        if not rows or (len(rows) > 1 and name != "last"):
            problem = "several runs begin with" if rows else "there is no run"
            raise UsageError(f"{problem} {name}. `research history` lists them.")
        return self._decoded(rows[0][0])

    def runs(self, terms: Sequence[str] = (), since: str = "") -> Iterator[StoredRun]:
        wanted = "".join(" AND instr(terms, ?)" for _ in terms)
        sql = (
            "SELECT rowid, record FROM runs WHERE rowid < ? AND at "
            f">= ?{wanted} ORDER BY rowid DESC LIMIT {_PAGE}"
        )
        last = 2**62
        while rows := self._db.rows(sql, [last, since, *(f" {term} " for term in terms)]):
            last = rows[-1][0]
            yield from (self._decoded(record) for _, record in rows)

    def threads(self) -> list[Thread]:
        return [Thread(*row) for row in self._db.rows("SELECT * FROM threads ORDER BY at DESC")]

    def openings(self) -> dict[str, str]:
        sql = """SELECT thread, json_extract(record, '$.answer.question') FROM runs
                 WHERE rowid IN (SELECT min(rowid) FROM runs WHERE thread NOT NULL GROUP BY thread)"""
        return dict(self._db.rows(sql))

    def turns(self, thread: str) -> list[StoredRun]:
        rows = self._db.rows("SELECT record FROM runs WHERE ? IN (thread, id) ORDER BY rowid", [thread])
        return [self._decoded(record) for (record,) in rows]

    def note_turn(self, name: str, at: str, question: str) -> None:
        upsert = """INSERT INTO threads VALUES (?1, ?2, 1, ?3)
                    ON CONFLICT (name) DO UPDATE SET at = ?2, turns = turns + 1, question = ?3"""
        latest = "(SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = ?1)"
        with self._db.transaction():
            self._db.rows(upsert, [name, at, question])
            for table in self._checkpoint_tables():
                self._db.rows(
                    f"DELETE FROM {table} WHERE thread_id = ?1 AND checkpoint_id < {latest}", [THREAD + name]
                )

    def drop_checkpoints(self, thread_id: str) -> None:
        with self._db.transaction():
            for table in self._checkpoint_tables():
                self._db.rows(f"DELETE FROM {table} WHERE thread_id = ?", [thread_id])
            self._db.rows("DELETE FROM threads WHERE ? || name = ?", [THREAD, thread_id])

    def delete_thread(self, name: str) -> None:
        self.drop_checkpoints(THREAD + name)
        self._db.many("DELETE FROM runs WHERE thread = ?", [(name,)])
        self._db.scrub()

    def purge(self, traces: Traces) -> int:
        # On Windows a path has backslashes, and a file's name has none.
        ends = {form for _, file in traces.names for form in (f"/{file}", f"/{file}".replace("/", "\\"))}
        ends -= {path[-size:] for size in set(map(len, ends)) for path in traces.spared}
        with self._db.transaction():
            doomed, checkpoints = set(), set()
            for run in self.runs():
                if traces.are_in(answer := run.answer):
                    doomed.add(answer.run)
                    checkpoints |= {DEEP + answer.run, THREAD + (run.options.thread or answer.run)}
            for table in self._checkpoint_tables():
                column = "value" if table == "writes" else "checkpoint"
                for id, data in self._db.rows(f"SELECT thread_id, {column} FROM {table}"):
                    if any(text.encode() in data for text in (*traces.paths, *ends)):
                        checkpoints.add(id)
                        doomed |= {id.removeprefix(DEEP)} if id.startswith(DEEP) else set()
            for id in checkpoints:
                self.drop_checkpoints(id)
            self._db.many("DELETE FROM runs WHERE id = ?", [(id,) for id in doomed])
        self._db.scrub()
        return len(doomed)

    def close(self) -> None:
        with self._lock:
            if self._saver:
                self._saver.conn.close()
            if self._opened:
                self._opened.close()
            self._saver = self._opened = None

    def _decoded(self, record: str) -> StoredRun:
        with explained(self._path):
            return msgspec.json.decode(record, type=StoredRun)

    def _checkpoint_tables(self) -> list[str]:
        sql = "SELECT name FROM sqlite_master WHERE name IN ('checkpoints', 'writes') ORDER BY name DESC"
        return [name for (name,) in self._db.rows(sql)]
