"""Reading one shared collection. Each method is one round trip."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, TypeVar, cast

import msgspec

from researcher.core.document import Passage, PlacedTable, Section
from researcher.store.mounts import Mounted, Mounts
from researcher.store.postgres import catalogue, keywords, postings, schemas, vectors
from researcher.store.postgres.catalogue import Revision
from researcher.store.postgres.connection import Rows, Statement
from researcher.store.postgres.documents import passage_of
from researcher.store.postgres.server import Server
from researcher.store.probes import Count, Keywords, Near, Ranking
from researcher.store.records import (
    Card,
    Catalogue,
    Change,
    EntityMention,
    Extracted,
    FileRecord,
    Link,
    PageReading,
    Picture,
    Skipped,
    StoredMention,
    StoredPassage,
    Unembedded,
)

T = TypeVar("T")
_IDS, _TEXTS = "= ANY(%s::bigint[])", "= ANY(%s::text[])"
_pictures = msgspec.json.Decoder(tuple[Picture, ...]).decode
_UNEMBEDDED = "NOT EXISTS (SELECT FROM embeddings WHERE key = p.key)"


class PostgresReader:
    """`shared_name` is the team's name for it, and `name` this workspace's."""

    def __init__(self, server: Server, mounts: Mounts, shared_name: str, name: str) -> None:
        self.name, self.shared_name, self.schema = name, shared_name, schemas.schema_of(shared_name)
        self.server, self.mounts = server, mounts
        self._catalogue: Catalogue | None = None

    @property
    def mounted(self) -> Mounted:
        return self.mounts.of(self.shared_name)

    def catalogue(self) -> Catalogue:
        known, mounted = self._catalogue, self.mounted
        was = cast(Revision, known.revision) if known else None
        stamp = was.stamp if was and was.mounted == mounted else ""
        [(version, made, *state)], *parts = self.read(catalogue.statements(stamp))
        if version > schemas.latest():
            raise schemas.too_new(self.name, version)
        if not known or state[0] != stamp:
            known = self._catalogue = catalogue.assembled(Revision._make([*state, mounted]), made, parts)
        return known

    def passages(self, ids: Sequence[int]) -> dict[int, StoredPassage]:
        sql = f"""SELECT id, document_id, (SELECT halfvec_send(vector) FROM embeddings WHERE key = p.key),
                         text, layout, place FROM passages p WHERE id {_IDS}"""
        return {
            id: StoredPassage(id, document_id, passage_of(*columns), vectors.received(vector))
            for id, document_id, vector, *columns in self._rows(sql, ids)
        }

    def sections(self, document_ids: Sequence[int]) -> dict[int, list[Section]]:
        trees = self._contents("sections", document_ids, list[list[Any]])
        return {id: [Section(*each) for each in tree] for id, tree in trees.items()}

    def tables(self, document_ids: Sequence[int]) -> dict[int, list[PlacedTable]]:
        return self._contents("tables", document_ids, list[PlacedTable])

    def cards(self, document_ids: Sequence[int]) -> dict[int, Card]:
        return self._contents("card", document_ids, Card)

    def search(self, probes: Sequence[Keywords | Near]) -> list[Ranking]:
        plans = [self._nearest(x) if isinstance(x, Near) else [keywords.search(x)] for x in probes]
        results = self.read([statement for plan in plans for statement in plan])
        found = [results[end - 1] for end in accumulate(map(len, plans))]
        for n, probe in enumerate(probes):
            if isinstance(probe, Near) and len(plans[n]) > 1 and len(found[n]) < probe.k:
                [found[n]] = self.read(vectors.search(probe, 0))
        return found

    def count(self, probes: Sequence[Count]) -> list[int]:
        groups = defaultdict(list)
        for probe in probes:
            groups[probe.documents].append(probe)
        results = self.read(list(map(keywords.count, groups.values())))
        pairs = (
            pair for each in zip(groups.values(), results, strict=True) for pair in zip(*each, strict=True)
        )
        counts = {probe: row[2 if probe.of_documents else 1] for probe, row in pairs}
        return [counts[probe] for probe in probes]

    def card_holders(self, terms: Sequence[str]) -> dict[str, set[int]]:
        sql = """SELECT ARRAY(SELECT document_id FROM contents WHERE card_terms @> ARRAY[term])
                 FROM unnest(%s::text[]) WITH ORDINALITY AS asked (term, n) ORDER BY n"""
        rows = self._rows(sql, [" ".join(postings.tokens(term)) for term in terms])
        return {term: set(ids) for term, (ids,) in zip(terms, rows, strict=True)}

    def mentions(self, keys: Sequence[str] | None) -> list[StoredMention]:
        sql = "SELECT key, kind, text, sum(uses) FROM mentions {} GROUP BY 1, 2, 3"
        rows = (
            self._rows(sql.format(""))
            if keys is None
            else self._rows(sql.format(f"WHERE key {_TEXTS}"), keys)
        )
        return [StoredMention(*row) for row in sorted(rows)]

    def entities(self, *, passage_ids: Sequence[int] = (), keys: Sequence[str] = ()) -> list[EntityMention]:
        sql = f"SELECT passage_id, key, name, kind FROM entities WHERE passage_id {_IDS} OR key {_TEXTS}"
        found = map(EntityMention._make, self._rows(sql, passage_ids, keys))
        return sorted(found, key=lambda each: (each.passage_id, each.key, each.kind))

    def entity_keys(self, phrases: Sequence[str]) -> dict[str, list[str]]:
        sql = """SELECT ARRAY(SELECT DISTINCT key FROM entities WHERE strpos(' ' || key || ' ', phrase) > 0)
                 FROM unnest(%s::text[]) WITH ORDINALITY AS asked (phrase, n) ORDER BY n"""
        rows = self._rows(sql, [f" {phrase} " for phrase in phrases])
        return {phrase: sorted(keys) for phrase, (keys,) in zip(phrases, rows, strict=True)}

    def links(self, *, keys: Sequence[str] = (), relation: str | None = None) -> list[Link]:
        sql = f"""SELECT passage_id, subject, relation, object FROM links
                  WHERE subject {_TEXTS} OR object {_TEXTS} OR relation {_TEXTS}"""
        return sorted(map(Link._make, self._rows(sql, keys, keys, [relation] if relation else [])))

    def best_linked(self, limit: int) -> list[EntityMention]:
        sql = """SELECT first.* FROM (
                     SELECT key, count(*) AS links FROM links, unnest(ARRAY[subject, object]) AS key
                     GROUP BY key ORDER BY links DESC, key LIMIT %s) best,
                 LATERAL (SELECT passage_id, key, name, kind FROM entities
                          WHERE key = best.key ORDER BY 1, 4 LIMIT 1) first
                 ORDER BY links DESC, best.key"""
        return list(map(EntityMention._make, self.read([(sql, [limit])])[0]))

    def extracted(self, document_ids: Sequence[int]) -> dict[int, Extracted]:
        selects = (
            "key, title, headings, k.text FROM keywords k JOIN passages USING (id, document_id)",
            "key, kind, text, uses FROM mentions",
            "passage_id, subject, relation, object FROM links",
        )
        orders = ("ORDER BY id", "", "")
        asked = zip(selects, orders, strict=True)
        passages, mentions, links = self.read(
            [
                (f"SELECT document_id, {x} WHERE document_id {_IDS} {order}", [list(document_ids)])
                for x, order in asked
            ]
        )
        found = {id: Extracted([], [], [], []) for id in document_ids}
        for id, key, *columns in passages:
            title, headings, text = (" ".join(column.split()) for column in columns)
            found[id].vector_keys.append(key)
            found[id].keywords.append((title, headings, text))
        for id, *mention in mentions:
            found[id].mentions.append(StoredMention(*mention))
        for id, *link in links:
            found[id].links.append(Link(*link))
        return found

    def files(self, paths: Sequence[str] | None = None) -> dict[str, FileRecord]:
        mounted, sql = self.mounted, "SELECT * FROM files"
        rows = (
            self._rows(sql)
            if paths is None
            else self._rows(f"{sql} WHERE path {_TEXTS}", mounted.known(paths))
        )
        records = (
            FileRecord(mounted.here(path), size, modified, digest, reading, problem, _pictures(pictures))
            for path, size, modified, digest, reading, problem, pictures in sorted(rows)
        )
        return {record.path: record for record in records}

    def skipped(self) -> list[Skipped]:
        here, rows = self.mounted.here, self._rows("SELECT file, path, reason FROM skipped")
        return [Skipped(here(path), file, reason) for file, path, reason in sorted(rows)]

    def readings(self, images: Sequence[str]) -> list[PageReading]:
        sql = f"SELECT image, model, text, whole FROM readings WHERE image {_TEXTS} ORDER BY id"
        return [PageReading(*row) for row in self._rows(sql, images)]

    def has_readings(self) -> bool:
        return bool(self._rows("SELECT 1 FROM readings LIMIT 1"))

    def changes(self, since: str = "") -> list[Change]:
        sql = "SELECT episode, path, file, action, facts FROM changes WHERE episode >= %s ORDER BY id"
        here, [rows] = self.mounted.here, self.read([(sql, [since])])
        return [Change(e, here(p), f, a, msgspec.json.decode(facts)) for e, p, f, a, facts in rows]

    def has_vectors(self) -> bool:
        return bool(self._rows("SELECT 1 FROM embeddings LIMIT 1"))

    def count_unembedded(self) -> int:
        return int(self._rows(f"SELECT count(*) FROM passages p WHERE {_UNEMBEDDED}")[0][0])

    def unembedded(self, after: int, limit: int, path: str | None = None) -> list[Unembedded]:
        own = "" if path is None else "AND path = %(path)s"
        sql = f"""SELECT p.id, key, title, text, place, d.passages
                  FROM passages p JOIN documents d ON d.id = document_id
                  WHERE p.id > %(after)s AND {_UNEMBEDDED} {own} ORDER BY p.id LIMIT %(limit)s"""
        [rows] = self.read(
            [(sql, {"after": after, "limit": limit, "path": path and self.mounted.stored(path)})]
        )
        return [
            Unembedded(id, key, title, Passage(text, 0, passage_of(text, b"", place).headings), among)
            for id, key, title, text, place, among in rows
        ]

    def read(self, statements: Sequence[Statement]) -> list[Rows]:
        return self.server.read(self.schema, statements, self.name)

    def _rows(self, sql: str, *batches: Sequence[object]) -> Rows:
        """With nothing in any batch, the server is not asked."""
        return self.read([(sql, list(map(list, batches)))])[0] if any(batches) or not batches else []

    def _contents(self, column: str, ids: Sequence[int], shape: type[T]) -> dict[int, T]:
        rows = self._rows(f"SELECT document_id, {column} FROM contents WHERE document_id {_IDS}", ids)
        return {id: msgspec.json.decode(text, type=shape) for id, text in sorted(rows) if text != "[]"}

    def _nearest(self, probe: Near) -> list[Statement]:
        size, known = len(probe.vector) // 4, self._catalogue
        if not known or cast(Revision, known.revision).dimensions != size:
            known = self.catalogue()
        revision = cast(Revision, known.revision)
        vectors.check_dimensions(self.name, revision.dimensions, size)
        chosen = (known.documents.get(id) for id in probe.documents or ())
        count = (
            known.passage_count if probe.documents is None else sum(len(x.passage_ids) for x in chosen if x)
        )
        if count <= vectors.EXACT_UP_TO:
            return vectors.search(probe, 0)
        return vectors.search(probe, revision.lists, count / known.passage_count)
