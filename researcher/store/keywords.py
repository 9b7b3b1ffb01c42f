"""The keyword index: BM25 over each passage's text, headings and document title."""

import json
from collections.abc import Collection as Many
from collections.abc import Sequence

from researcher.core.document import Document, Passage
from researcher.language.words import content_terms, is_unspaced, terms
from researcher.store.collection import Collection

_MOST_TERMS = 64
_MOST_POSTINGS = 60_000  # BM25 scores every passage that holds a term, so the commonest terms are left out
_BM25 = "-bm25(keywords, 1, 2, 1)"


def rows_for(document: Document, passages: Sequence[Passage]) -> list[tuple[str, str, str]]:
    title = _joined(document.title)
    return [(title, _joined(" ".join(passage.headings)), _joined(passage.text)) for passage in passages]


def add(collection: Collection, passage_ids: Sequence[int], rows: Sequence[tuple[str, str, str]]) -> None:
    sql = "INSERT INTO keywords (rowid, title, headings, text) VALUES (?, ?, ?, ?)"
    collection.db.many(sql, [(id, *row) for id, row in zip(passage_ids, rows, strict=True)])


def scrub(collection: Collection) -> None:
    """FTS5 only marks a deleted row's terms as deleted. Building its index again drops them."""
    with collection.db.transaction():
        collection.db.rows("INSERT INTO keywords (keywords) VALUES ('rebuild')")
        collection.db.rows("INSERT INTO cards (cards) VALUES ('rebuild')")


def search(
    collection: Collection, text: str, k: int, document_ids: Many[int] | None = None
) -> list[tuple[int, float]]:
    """The passages that best match any word of `text`, best first."""
    return search_phrases(collection, content_terms(text) or terms(text), k, document_ids)


def search_phrases(
    collection: Collection, phrases: Sequence[str], k: int, document_ids: Many[int] | None = None
) -> list[tuple[int, float]]:
    """The same for phrases, each of one or more terms joined by spaces."""
    scope, parameters = _scope(collection, document_ids)
    affordable = _affordable(collection, list(dict.fromkeys(phrases))[:_MOST_TERMS], document_ids)
    if not affordable:
        return []
    sql = f"SELECT rowid, {_BM25} AS score FROM keywords WHERE keywords MATCH ? {scope}"
    match = " OR ".join(map(quoted, affordable))
    rows = collection.db.rows(f"{sql} ORDER BY score DESC, rowid LIMIT ?", [match, *parameters, k])
    return [(id, score) for id, score in rows]


def frequency(collection: Collection, phrase: str, document_ids: Many[int] | None = None) -> int:
    """How many passages hold the phrase. Counting stops where it is too common to search by."""
    scope, parameters = _scope(collection, document_ids)
    sql = f"SELECT count(*) FROM (SELECT 1 FROM keywords WHERE keywords MATCH ? {scope} LIMIT ?)"
    return int(collection.db.value(sql, [quoted(phrase), *parameters, _MOST_POSTINGS]))


def count_documents(collection: Collection, term: str) -> int:
    """How many documents hold the term. One that is too common to search by is taken to be in all."""
    sql = """SELECT count(*), count(DISTINCT document_id) FROM passages
             WHERE id IN (SELECT rowid FROM keywords WHERE keywords MATCH ? LIMIT ?)"""
    postings, documents = collection.db.rows(sql, [quoted(term), _MOST_POSTINGS])[0]
    return int(
        documents if postings < _MOST_POSTINGS else collection.db.value("SELECT count(*) FROM documents")
    )


def under_headings(
    collection: Collection, phrases: Sequence[str], k: int, document_ids: Many[int] | None
) -> list[int]:
    """The passages that stand under a heading with one of these phrases."""
    scope, parameters = _scope(collection, document_ids)
    sql = f"SELECT rowid FROM keywords WHERE keywords MATCH ? {scope} ORDER BY bm25(keywords) LIMIT ?"
    match = f"headings: ({' OR '.join(map(quoted, phrases[:_MOST_TERMS]))})"
    return [id for (id,) in collection.db.rows(sql, [match, *parameters, k])] if phrases else []


def quoted(phrase: str) -> str:
    """As FTS5 syntax. One Chinese or Japanese character stands for the pairs that it begins."""
    return '"{}"{}'.format(phrase.replace('"', '""'), "*" if len(phrase) == 1 and is_unspaced(phrase) else "")


def _affordable(collection: Collection, phrases: list[str], document_ids: Many[int] | None) -> list[str]:
    """The rarest phrases whose passages can all be scored quickly."""
    if (collection.db.value("SELECT max(id) FROM passages") or 0) <= _MOST_POSTINGS:
        return phrases
    counts = {phrase: frequency(collection, phrase, document_ids) for phrase in phrases}
    kept: list[str] = []
    postings = 0
    for phrase in sorted(filter(counts.get, phrases), key=counts.__getitem__):
        postings += counts[phrase]
        if kept and postings > _MOST_POSTINGS:
            break
        kept.append(phrase)
    return kept


def _scope(collection: Collection, document_ids: Many[int] | None) -> tuple[str, list[object]]:
    if document_ids is None:
        return "", []
    chosen = "FROM passages WHERE document_id IN (SELECT value FROM json_each(?))"
    ids = json.dumps(list(document_ids))
    first, last = collection.db.rows(f"SELECT min(id), max(id) {chosen}", [ids])[0]
    # FTS5 seeks to a range of rowids, but would run the whole query again for each rowid of a list.
    return f"AND rowid BETWEEN ? AND ? AND +rowid IN (SELECT id {chosen})", [first or 0, last or 0, ids]


def _joined(text: str) -> str:
    return " ".join(terms(text))
