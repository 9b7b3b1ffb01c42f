"""The FAISS index: a cache of the database's vectors, rebuilt whenever it is missing, stale or damaged."""

import tempfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from researcher.core.errors import StoreError
from researcher.store import embeddings
from researcher.store.collection import VECTORS_FILE, Collection

Vectors = NDArray[np.float32]
EXACT_UP_TO = 200_000  # passages; an exact search of that many takes about 40 ms
_FORMAT = "1"
_TRAILER_BYTES = 96  # after the index, where FAISS doesn't read: the format, a checksum and the stamp
_PROBES = 48
_TRAINING_VECTORS_A_LIST = 40


def nearest(
    collection: Collection, vector: Vectors, k: int, passage_ids: Sequence[int] | None = None
) -> list[tuple[int, float]]:
    """Passage ids with their cosines, best first."""
    index = collection.cached(_current)
    if index is None:
        return []
    if index.d != len(vector):
        raise StoreError(
            f"the vectors of {collection.name} don't fit its embedder, {collection.embedder}, any more. "
            "Run `index --rebuild`."
        )
    among = None if passage_ids is None else faiss.IDSelectorBatch(np.array(passage_ids, np.int64))
    parameters: Any = faiss.SearchParameters()
    if isinstance(index, faiss.IndexIVF):
        parameters = faiss.SearchParametersIVF()
        parameters.nprobe = _PROBES if among is None else index.nlist  # a few documents may lie in any list
    parameters.sel = among
    scores, ids = index.search(vector[None], min(k, index.ntotal), params=parameters)
    return [(int(id), float(score)) for id, score in zip(ids[0], scores[0], strict=True) if id >= 0]


def of_passages(collection: Collection, ids: Iterable[int]) -> dict[int, Vectors]:
    rows = embeddings.of_passages(collection, ids)
    return dict(zip([id for id, _ in rows], _matrix(rows), strict=True)) if rows else {}


def refresh(collection: Collection) -> None:
    """Bring the file up to date with the database."""
    stamp = embeddings.stamp(collection)
    if _read(collection)[1] != stamp:
        _rebuild(collection, stamp)


def _current(collection: Collection) -> Any:
    stamp = embeddings.stamp(collection)
    index, stored = _read(collection)
    # While a large collection is being indexed, its last index is better than minutes of waiting.
    return index if stored == stamp or isinstance(index, faiss.IndexIVF) else _rebuild(collection, stamp)


def _read(collection: Collection) -> tuple[Any, str | None]:
    try:
        data = np.fromfile(collection.folder / VECTORS_FILE, np.uint8)
    except OSError:
        return None, None
    body, trailer = data[:-_TRAILER_BYTES], data[-_TRAILER_BYTES:].tobytes().decode("latin-1").split()
    if trailer[:-1] != [_FORMAT, str(zlib.crc32(body.data))]:
        return None, None
    return faiss.deserialize_index(body), trailer[-1]


def _rebuild(collection: Collection, stamp: str) -> Any:
    index = None
    for rows in embeddings.pages(collection):
        vectors = _matrix(rows)
        index = index or _empty(collection, vectors.shape[1])
        index.add_with_ids(vectors, np.array([id for id, _ in rows], np.int64))
    target = collection.folder / VECTORS_FILE
    with suppress(OSError):  # it is only a cache
        if index is None:
            target.unlink()
        else:
            _write(faiss.serialize_index(index), stamp, target)
    return index


def _write(body: NDArray[np.uint8], stamp: str, target: Path) -> None:
    with tempfile.TemporaryDirectory(prefix=".vectors-", dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            file.write(body.data)
            file.write(f"{_FORMAT} {zlib.crc32(body.data)} {stamp}".ljust(_TRAILER_BYTES).encode())
        draft.replace(target)


def _empty(collection: Collection, dimension: int) -> Any:
    count = embeddings.count_passages(collection) - embeddings.count_missing(collection)
    if count <= EXACT_UP_TO:
        return faiss.index_factory(dimension, "IDMap2,SQfp16", faiss.METRIC_INNER_PRODUCT)
    lists = int(count**0.5)
    index: Any = faiss.index_factory(dimension, f"IVF{lists},SQ8", faiss.METRIC_INNER_PRODUCT)
    every = max(1, count // (lists * _TRAINING_VECTORS_A_LIST))
    index.cp.min_points_per_centroid = 1
    index.train(np.concatenate([_matrix(rows) for rows in embeddings.pages(collection, every)]))
    return index


def _matrix(rows: Sequence[tuple[int, bytes]]) -> Vectors:
    flat = np.frombuffer(b"".join(vector for _, vector in rows), "<f2")
    return flat.reshape(len(rows), -1).astype(np.float32)
