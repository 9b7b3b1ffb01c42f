"""The keyword index, in FTS5: BM25 over each passage's text, headings and document title."""

from researcher.language.words import is_unspaced
from researcher.store.probes import MOST_PHRASES, MOST_POSTINGS, Count, Keywords, Ranking
from researcher.store.sqlite.database import AMONG, Database, listed


def search(db: Database, probe: Keywords) -> Ranking:
    phrases = list(dict.fromkeys(probe.phrases))[:MOST_PHRASES]
    if not (phrases := _affordable(db, phrases, probe.documents)):
        return []
    scope, parameters = _scope(db, probe.documents)
    match = " OR ".join(map(quoted, phrases))
    sql = f"""SELECT rowid, -bm25(keywords, 1, 2, 1) AS score FROM keywords WHERE keywords MATCH ? {scope}
              ORDER BY score DESC, rowid LIMIT ?"""
    return db.rows(sql, [match, *parameters, probe.k])


def count(db: Database, probe: Count) -> int:
    scope, parameters = _scope(db, probe.documents)
    holders = f"SELECT rowid FROM keywords WHERE keywords MATCH ? {scope} LIMIT {MOST_POSTINGS}"
    parameters = [quoted(probe.phrase), *parameters]
    if not probe.of_documents:
        return int(db.value(f"SELECT count(*) FROM ({holders})", parameters))
    sql = f"SELECT count(*), count(DISTINCT document_id) FROM passages WHERE id IN ({holders})"
    [(postings, documents)] = db.rows(sql, parameters)
    return int(documents if postings < MOST_POSTINGS else db.value("SELECT count(*) FROM documents"))


def quoted(phrase: str) -> str:
    """As FTS5 syntax. One Chinese or Japanese character stands for the pairs that it begins."""
    text = phrase.replace('"', '""').replace("\0", " ")  # a NUL would end the query
    return f'"{text}"*' if len(phrase) == 1 and is_unspaced(phrase) else f'"{text}"'


def _affordable(db: Database, phrases: list[str], documents: frozenset[int] | None) -> list[str]:
    """The rarest phrases whose passages can all be scored quickly."""
    if (db.value("SELECT max(id) FROM passages") or 0) <= MOST_POSTINGS:
        return phrases
    counts = {phrase: count(db, Count(phrase, documents)) for phrase in phrases}
    kept: list[str] = []
    postings = 0
    for phrase in sorted(filter(counts.get, phrases), key=counts.__getitem__):
        postings += counts[phrase]
        if kept and postings > MOST_POSTINGS:
            break
        kept.append(phrase)
    return kept


def _scope(db: Database, documents: frozenset[int] | None) -> tuple[str, list[object]]:
    if documents is None:
        return "", []
    chosen, ids = f"FROM passages WHERE document_id {AMONG}", listed(documents)
    [(first, last)] = db.rows(f"SELECT min(id), max(id) {chosen}", [ids])
    # FTS5 seeks to a range of rowids, but would run the whole query again for each rowid of a list.
    return f"AND rowid BETWEEN ? AND ? AND +rowid IN (SELECT id {chosen})", [first or 0, last or 0, ids]
