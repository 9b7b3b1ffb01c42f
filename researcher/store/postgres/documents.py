"""A document as rows, and back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from researcher.core.document import Form, Passage
from researcher.store.postgres import postings
from researcher.store.postgres.connection import Connection, Statement
from researcher.store.records import PARTY_TO, Edition, Prepared, ReadWarning

_DERIVED = ("contents", "passages", "keywords", "postings", "mentions", "entities", "links", "versions")
_Place = tuple[
    int, tuple[str, ...], int | None, Form, bool, tuple[tuple[int, int, int], ...], int | None, str | None
]
_place = msgspec.json.Decoder(_Place).decode


class Facts(msgspec.Struct):
    notes: tuple[str, ...]
    url: str | None
    retrieved_at: str | None
    has_sections: bool
    warnings: tuple[ReadWarning, ...]
    edition: Edition
    title_keys: list[str]
    parties: list[str]


class Placed(NamedTuple):
    id: int
    first: int  # its first passage's id
    path: str
    file: str
    prepared: Prepared


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def passage_of(text: str, layout: bytes, place: str) -> Passage:
    section, headings, page, kind, ocr, runs, table, read_by = _place(place)
    return Passage(text, section, headings, page, kind, ocr, runs, layout, table, read_by)


def dropping(paths: Sequence[str]) -> Statement:
    """The documents at these paths, with all that derives from them. Its rows are their paths and ids."""
    gone = "ANY(ARRAY(SELECT id FROM gone))"
    derived = "".join(
        f"d_{table} AS (DELETE FROM {table} WHERE document_id = {gone}), " for table in _DERIVED
    )
    sql = f"""
        WITH gone AS (DELETE FROM documents WHERE path = ANY(%s::text[]) RETURNING *), {derived}
        d_lineage AS (DELETE FROM lineage WHERE later = {gone} OR earlier = {gone}),
        counted AS (
            UPDATE state SET content = content + 1, passages = passages - (SELECT sum(passages) FROM gone),
                             terms = terms - (SELECT sum(terms) FROM gone) WHERE EXISTS (SELECT FROM gone))
        SELECT path, id FROM gone"""
    return sql, [list(paths)]


def store(connection: Connection, documents: Sequence[Placed]) -> None:
    """Their paths and ids must be free."""
    connection.load("passages", [row for each in documents for row in _passage_rows(each)])
    tables: dict[str, list[tuple[Any, ...]]] = {}
    posted, terms = list[str](), 0
    for each in documents:
        cut = [list(map(postings.tokens, columns)) for columns in each.prepared.keywords]
        posted += postings.rows_of(each.id, each.first, cut)
        terms += sum(len(column) for columns in cut for column in columns)
        for table, rows in _other_rows(each, cut).items():
            tables.setdefault(table, []).extend(rows)
    for table, rows in tables.items():
        connection.load(table, rows)
    connection.load("postings", "".join(posted))
    connection.rows(
        """UPDATE state SET content = content + 1, passages = passages + %s, terms = terms + %s,
               next_document = greatest(next_document, %s), next_passage = greatest(next_passage, %s)""",
        sum(len(each.prepared.passages) for each in documents),
        terms,
        max(each.id + 1 for each in documents),
        max(each.first + len(each.prepared.passages) for each in documents),
    )


def _passage_rows(document: Placed) -> list[tuple[Any, ...]]:
    keyed = zip(document.prepared.passages, document.prepared.vector_keys, strict=True)
    return [
        (id, document.id, key, p.text, p.layout, as_json(place))
        for id, (p, key) in enumerate(keyed, document.first)
        for place in [(p.section, p.headings, p.page, p.kind, p.ocr, p.runs, p.table, p.read_by)]
    ]


def _other_rows(document: Placed, cut: list[list[list[str]]]) -> dict[str, list[tuple[Any, ...]]]:
    id, first, path, file, prepared = document
    outline, lengths = prepared.outline, [sum(map(len, columns)) for columns in cut]
    # One passage may spell an entity in two ways, and the first is kept.
    entities = {(x.passage_id, x.key, x.kind): x for x in reversed(prepared.entities)}.values()
    mentions = {(x.key, x.kind, x.text): x.uses for x in reversed(prepared.mentions)}
    facts = Facts(
        tuple(outline.notes),
        outline.url,
        outline.retrieved_at,
        len({passage.section for passage in prepared.passages}) > 1,
        prepared.warnings,
        prepared.edition,
        sorted(each.key for each in entities if each.kind == "document"),
        sorted({link.subject for link in prepared.links if link.relation == PARTY_TO}),
    )
    card_terms = sorted(set(postings.findable(postings.tokens(" ".join(map(" ".join, prepared.card))))))
    return {
        "documents": [(id, path, file, outline.title, first, len(cut), sum(lengths), as_json(facts))],
        "contents": [(id, *map(as_json, (outline.sections, prepared.tables, prepared.card)), card_terms)],
        "keywords": [(first + n, id, lengths[n], *map(postings.spaced, own)) for n, own in enumerate(cut)],
        "mentions": [(id, *mention, uses) for mention, uses in mentions.items()],
        "entities": [(id, first + n, *rest) for n, *rest in entities],
        "links": [(id, first + n, *rest) for n, *rest in dict.fromkeys(prepared.links)],
    }
