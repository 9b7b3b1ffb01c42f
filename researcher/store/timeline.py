"""Documents' dates, what amends what, and the log of changes."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from researcher.store.collection import Collection


@dataclass(frozen=True, slots=True)
class Edition:
    """Dates are in ISO form. `target` is the sentence that names the document which it changes."""

    made: str | None
    effective: str | None
    draft: bool
    relation: str
    target: str

    @property
    def since(self) -> str | None:
        return self.effective or self.made

    @property
    def facts(self) -> list[str]:
        stated = {f"dated {self.made}": self.made, f"takes effect {self.effective}": self.effective}
        return [
            fact
            for fact, holds in (stated | {"a draft": self.draft, self.target: self.target}).items()
            if holds
        ]


@dataclass(frozen=True, slots=True)
class Descent:
    later: int
    relation: str  # "amends", "replaces", or "rivals" for two editions in no known order
    earlier: int
    effective: str | None


@dataclass(frozen=True, slots=True)
class Version:
    clause: int
    place: int | None
    passage_id: int
    text: str
    effective: str | None


@dataclass(frozen=True, slots=True)
class Change:
    episode: str
    path: str
    file: str
    action: str
    facts: Sequence[str]


def add_edition(collection: Collection, document_id: int, edition: Edition) -> None:
    collection.db.many("INSERT INTO editions VALUES (?, ?, ?, ?, ?, ?)", [(document_id, *astuple(edition))])


def editions(collection: Collection) -> dict[int, Edition]:
    return {id: Edition(*rest) for id, *rest in collection.db.rows("SELECT * FROM editions")}


def lineage(collection: Collection) -> list[Descent]:
    return [Descent(*row) for row in collection.db.rows("SELECT * FROM lineage")]


def versions(collection: Collection, passage_ids: Iterable[int] | None = None) -> dict[int, list[Version]]:
    """Every clause, or those that these passages have a part in, each with its versions from the first."""
    chosen = (
        "WHERE clause IN (SELECT clause FROM versions WHERE passage_id IN (SELECT value FROM json_each(?)))"
    )
    sql = f"SELECT * FROM versions {'' if passage_ids is None else chosen} ORDER BY clause, place, rowid"
    clauses: dict[int, list[Version]] = {}
    for row in collection.db.rows(sql, [] if passage_ids is None else [json.dumps(list(passage_ids))]):
        clauses.setdefault(row["clause"], []).append(Version(*row))
    return clauses


def set_revisions(collection: Collection, descents: Iterable[Descent], found: Iterable[Version]) -> None:
    with collection.db.transaction():
        collection.db.rows("DELETE FROM lineage")
        collection.db.rows("DELETE FROM versions")
        collection.db.many("INSERT OR IGNORE INTO lineage VALUES (?, ?, ?, ?)", map(astuple, descents))
        collection.db.many("INSERT INTO versions VALUES (?, ?, ?, ?, ?)", map(astuple, found))


def log(collection: Collection, change: Change) -> None:
    row = (change.episode, change.path, change.file, change.action, json.dumps(list(change.facts)))
    collection.db.many("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)", [row])


def changes(collection: Collection, since: str = "") -> list[Change]:
    sql = "SELECT episode, path, file, action, facts FROM changes WHERE episode >= ? ORDER BY id"
    return [Change(e, p, f, a, json.loads(facts)) for e, p, f, a, facts in collection.db.rows(sql, [since])]


def forget(collection: Collection, paths: Iterable[str]) -> None:
    sql = "DELETE FROM changes WHERE path IN (SELECT value FROM json_each(?))"
    collection.db.many(sql, [(json.dumps(list(paths)),)])


def follow_move(collection: Collection, old: str, new: str) -> None:
    """So that purging a file also finds what was logged under its earlier names."""
    collection.db.many("UPDATE changes SET path = ? WHERE path = ?", [(new, old)])
