"""BM25 in SQL, with FTS5's constants and the same budget of postings, so that both stores rank alike."""

from researcher.store.postgres.connection import Statement
from researcher.store.postgres.postings import spaced, tokens
from researcher.store.probes import MOST_PHRASES, MOST_POSTINGS, Count, Keywords

_WITHIN = "AND document_id = ANY(%(documents)s::bigint[])"
_TEXT = "concat_ws('|', title, headings, headings, text)"  # a heading counts twice
_ASKED = """asked AS (
    SELECT n, string_to_array(terms, ' ') AS terms, needle, terms AS term, terms LIKE '%% %%' AS is_phrase
    FROM unnest(%(terms)s::text[], %(needles)s::text[]) WITH ORDINALITY AS a (terms, needle, n))"""
# The passages that have all of a phrase's terms, and then those that have them in order.
# OFFSET 0 keeps each subquery apart, so that the planner can only go through the indexes.
_SPELLED = f"""
    SELECT n, id, document_id, length, f FROM asked,
    LATERAL (
        SELECT block + place AS wanted FROM (
            SELECT block, bit_and(held) AS held FROM postings
            WHERE is_phrase AND term = ANY(asked.terms) {{scope}} GROUP BY block
            HAVING bit_and(held) <> 0 AND count(*) = (SELECT count(DISTINCT x) FROM unnest(asked.terms) x)
        ) blocks, generate_series(0, 63) place WHERE held >> place & 1 = 1 LIMIT {MOST_POSTINGS}) candidates,
    LATERAL (
        SELECT id, document_id, length,
               (octet_length(t) - octet_length(replace(t, needle, ''))) / octet_length(needle) AS f
        FROM (SELECT id, document_id, length, {_TEXT} AS t FROM keywords WHERE id = wanted OFFSET 0) one
        OFFSET 0) checked
    WHERE is_phrase AND f > 0"""
_ROWS_OF_A_TERM = (
    f"(SELECT document_id, entries FROM postings WHERE term = asked.term {{scope}} LIMIT {MOST_POSTINGS})"
)
_SEARCH = f"""
    WITH {_ASKED}, spelled AS MATERIALIZED ({{spelled}}), everywhere AS MATERIALIZED ({{everywhere}}),
    counted AS MATERIALIZED (
        SELECT *, least({MOST_POSTINGS}, CASE
            WHEN is_phrase THEN (SELECT count(*) FROM spelled WHERE n = asked.n)
            ELSE (SELECT coalesce(sum(cardinality(entries)), 0) FROM {_ROWS_OF_A_TERM} own) END) AS postings
        FROM asked),
    kept AS (
        SELECT * FROM (
            SELECT *, sum(postings) OVER rarest AS spent, rank() OVER rarest AS rank FROM counted
            WHERE postings > 0 WINDOW rarest AS (ORDER BY postings, n)) ordered
        WHERE rank = 1 OR spent <= {MOST_POSTINGS}
           OR (SELECT next_passage FROM state) <= {MOST_POSTINGS + 1}),
    weighed AS MATERIALIZED (
        SELECT n, term, is_phrase, state.terms::float8 / passages AS mean,
               greatest(1e-6, ln((passages - holders + 0.5)::float8 / (holders + 0.5))) AS idf
        FROM kept, state, LATERAL (
            SELECT CASE WHEN is_phrase THEN (SELECT count(*) FROM everywhere WHERE n = kept.n)
                ELSE (SELECT sum(cardinality(entries)) FROM postings WHERE term = kept.term)
            END AS holders OFFSET 0) h),
    hits AS (
        SELECT idf, mean, block + (entry & 63) AS id, entry >> 6 & 2047 AS f, entry >> 17 AS length
        FROM weighed, LATERAL (
            SELECT block, unnest(entries) AS entry FROM postings
            WHERE term = weighed.term {{scope}} OFFSET 0) own
        WHERE NOT is_phrase
        UNION ALL SELECT idf, mean, id, f, length FROM weighed JOIN spelled USING (n))
    SELECT id, sum(idf * f * 2.2 / (f + 1.2::float8 * (0.25 + 0.75 * (length / mean)))) FROM hits
    GROUP BY id ORDER BY 2 DESC, 1 LIMIT %(k)s"""
_COUNT = f"""
    WITH {_ASKED}, spelled AS MATERIALIZED ({{spelled}})
    SELECT n, least({MOST_POSTINGS}, postings),
           CASE WHEN postings < {MOST_POSTINGS} THEN documents ELSE (SELECT count(*) FROM documents) END
    FROM asked, LATERAL (
        SELECT coalesce(sum(postings), 0)::bigint AS postings, count(DISTINCT document_id) AS documents FROM (
            SELECT document_id, cardinality(entries) AS postings FROM {_ROWS_OF_A_TERM} own
            UNION ALL SELECT document_id, 1 FROM spelled WHERE n = asked.n) found) counts
    ORDER BY n"""


def search(probe: Keywords) -> Statement:
    """Its rows are a `Ranking`."""
    phrases = list(dict.fromkeys(probe.phrases))[:MOST_PHRASES]
    scope = "" if probe.documents is None else _WITHIN
    sql = _SEARCH.format(
        scope=scope,
        spelled=_SPELLED.format(scope=scope),
        everywhere=_SPELLED.format(scope="") if scope else "SELECT * FROM spelled",
    )
    return sql, _given(phrases, probe.documents) | {"k": probe.k}


def count(probes: list[Count]) -> Statement:
    """They share their `documents`. A row for each: its number, its passages and its documents."""
    scope = "" if probes[0].documents is None else _WITHIN
    sql = _COUNT.format(scope=scope, spelled=_SPELLED.format(scope=scope))
    return sql, _given([each.phrase for each in probes], probes[0].documents)


def _given(phrases: list[str], documents: frozenset[int] | None) -> dict[str, object]:
    cut = list(map(tokens, phrases))
    terms = list(map(" ".join, cut))
    return {"terms": terms, "needles": list(map(spaced, cut)), "documents": sorted(documents or ())}
