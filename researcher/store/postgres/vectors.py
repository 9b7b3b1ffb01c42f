"""The nearest vectors: exactly while that is quick, and then by inverted lists, like the local store."""

import math
import shlex
import struct
from array import array
from collections.abc import Mapping

from researcher.core.errors import StoreError
from researcher.store.postgres.connection import Connection, Statement
from researcher.store.probes import Near

EXACT_UP_TO = 50_000  # passages; the server goes through so many in about 0.1 s
_TRAINING_VECTORS_A_LIST = 50  # pgvector's
_WITHIN = "AND document_id = ANY(%(documents)s::bigint[])"
_EXACTLY = """
    SELECT id, -(vector <#> %(vector)s::halfvec) FROM passages JOIN embeddings USING (key)
    WHERE true {scope} ORDER BY 2 DESC, 1 LIMIT %(k)s"""
# A filter applies after the scan, which may thus come back short. The caller then searches exactly.
_BY_INDEX = """
    WITH nearest AS MATERIALIZED (
        SELECT key, vector::halfvec({size}) <#> %(vector)s::halfvec({size}) AS distance FROM embeddings e
        WHERE EXISTS (SELECT FROM passages WHERE key = e.key {scope} OFFSET 0) ORDER BY 2 LIMIT %(k)s)
    SELECT id, -distance FROM nearest JOIN passages USING (key)
    WHERE true {scope} ORDER BY 2 DESC, 1 LIMIT %(k)s"""
_PROBING = "SELECT set_config('ivfflat.probes', %s, true), set_config('enable_seqscan', %s, true)"


def lists_for(vectors: int, now: int) -> int:
    """The lists are made again once the collection has grown, or shrunk, about fourfold."""
    wanted = math.isqrt(vectors) if vectors > EXACT_UP_TO else 0
    return now if now / 2 < wanted < 2 * now else wanted


def indexing(lists: int) -> list[Statement]:
    megabytes = 256 + (5 * _TRAINING_VECTORS_A_LIST * lists**2 >> 20)  # k-means holds a bound for each pair
    memory = "SELECT set_config('maintenance_work_mem', %s, true)"
    return [(memory, [f"{megabytes}MB"]), ("SELECT index_vectors(%s::int)", [lists])]


def search(probe: Near, lists: int, share: float = 1) -> list[Statement]:
    """With no lists it is exact. `share` of the passages are in scope. The last gives a `Ranking`."""
    numbers, scope = array("f", probe.vector), "" if probe.documents is None else _WITHIN
    given = {"vector": str(numbers.tolist()), "k": probe.k, "documents": sorted(probe.documents or ())}
    if not lists:
        return [(_EXACTLY.format(scope=scope), given)]
    probes = min(lists, math.ceil(1.5 * math.sqrt(lists / share)))
    return [(_PROBING, [str(probes), "off"]), (_BY_INDEX.format(scope=scope, size=len(numbers)), given)]


def store(connection: Connection, vectors: Mapping[bytes, bytes]) -> None:
    """Those that are not there yet, in pgvector's binary form."""
    held = {
        key for (key,) in connection.rows("SELECT key FROM embeddings WHERE key = ANY(%s)", list(vectors))
    }
    with connection.cursor().copy("COPY embeddings FROM STDIN (FORMAT BINARY)") as copy:
        for key in vectors.keys() - held:
            copy.write_row((key, struct.pack(">HH", len(vectors[key]) // 2, 0) + _swapped(vectors[key])))


def received(sent: bytes | None) -> bytes | None:
    return sent and _swapped(sent[4:])


def check_dimensions(name: str, stored: int | None, given: int) -> None:
    if stored not in (None, given):
        raise StoreError(
            f"the vectors of {name} have {stored} dimensions, and its embedder now gives {given}. "
            f"Run `index -c {shlex.quote(name)} --rebuild`."
        )


def _swapped(halves: bytes) -> bytes:
    (numbers := array("H", halves)).byteswap()
    return numbers.tobytes()
