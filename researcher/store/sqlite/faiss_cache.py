"""The FAISS index: a cache of the database's vectors, rebuilt whenever it is missing, stale or damaged."""

import shutil
import tempfile
import threading
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from researcher.store.probes import Near, Ranking
from researcher.store.sqlite.database import AMONG, Database, listed
from researcher.store.sqlite.vector_stamp import check_dimensions, vector_stamp

EXACT_UP_TO = 200_000  # passages; an exact search of that many takes about 40 ms
_FORMAT = "1"
_TRAILER_BYTES = 96  # after the index, where FAISS doesn't read: the format, a checksum and the stamp
_PROBES = 48
_TRAINING_VECTORS_A_LIST = 40
_EMBEDDED = "FROM passage_keys JOIN embeddings USING (key)"
_PAGE = 20_000


class FaissCache:
    """An index is never changed once it is built, so any number of threads may search it."""

    def __init__(self, db: Database, file: Path) -> None:
        self._db, self._file = db, file
        self._loaded: tuple[object, Any] = None, None  # the revision, and the index for it
        self._stamp: str | None = None  # of the vectors in that index
        self._loading = threading.Lock()

    def search(self, probe: Near, revision: object) -> Ranking:
        index, vector = self._at(revision), np.frombuffer(probe.vector, np.float32)
        if index is None or probe.k < 1:
            return []
        if index.d != len(vector):
            check_dimensions(self._db, len(vector))
            return []  # the vectors are being made again
        among = None
        if probe.documents is not None:
            rows = self._db.rows(
                f"SELECT id FROM passages WHERE document_id {AMONG}", [listed(probe.documents)]
            )
            among = faiss.IDSelectorBatch(np.array([id for (id,) in rows], np.int64))
        parameters: Any = faiss.SearchParameters()
        if isinstance(index, faiss.IndexIVF):
            parameters = faiss.SearchParametersIVF()
            parameters.nprobe = (
                _PROBES if among is None else index.nlist
            )  # a few documents may lie in any list
        parameters.sel = among
        scores, ids = index.search(vector[None], min(probe.k, index.ntotal), params=parameters)
        return [(int(id), float(score)) for id, score in zip(ids[0], scores[0], strict=True) if id >= 0]

    def refresh(self) -> None:
        """Bring the file up to date with the database."""
        for leftover in self._file.parent.glob(".vectors-*"):
            shutil.rmtree(leftover, ignore_errors=True)
        if self._read()[1] != (stamp := vector_stamp(self._db)):
            self._rebuild(stamp)

    def _at(self, revision: object) -> Any:
        if self._loaded[0] != revision:
            with self._loading:
                if self._loaded[0] != revision:
                    self._loaded = revision, self._current()
        return self._loaded[1]

    def _current(self) -> Any:
        if (stamp := vector_stamp(self._db)) == self._stamp:  # as after a rename
            return self._loaded[1]
        index, stored = self._read()
        # While a large collection is being indexed, its last index beats minutes of waiting.
        if stored != stamp and not isinstance(index, faiss.IndexIVF):
            index, stored = self._rebuild(stamp), stamp
        self._stamp = stored
        return index

    def _read(self) -> tuple[Any, str | None]:
        try:
            data = np.fromfile(self._file, np.uint8)
        except OSError:
            return None, None
        body, trailer = data[:-_TRAILER_BYTES], data[-_TRAILER_BYTES:].tobytes().decode("latin-1").split()
        if trailer[:-1] != [_FORMAT, str(zlib.crc32(body.data))]:
            return None, None
        return faiss.deserialize_index(body), trailer[-1]

    def _rebuild(self, stamp: str) -> Any:
        index = None
        for ids, vectors in self._pages():
            index = index or self._empty(vectors.shape[1])
            index.add_with_ids(vectors, ids)
        with suppress(OSError):  # it is only a cache
            if index is None:
                self._file.unlink()
            else:
                self._write(faiss.serialize_index(index), stamp)
        return index

    def _write(self, body: NDArray[np.uint8], stamp: str) -> None:
        with tempfile.TemporaryDirectory(prefix=".vectors-", dir=self._file.parent) as scratch:
            draft = Path(scratch, self._file.name)
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                file.write(body.data)
                file.write(f"{_FORMAT} {zlib.crc32(body.data)} {stamp}".ljust(_TRAILER_BYTES).encode())
            draft.replace(self._file)

    def _empty(self, dimension: int) -> Any:
        count = self._db.value(f"SELECT count(*) {_EMBEDDED}")
        if count <= EXACT_UP_TO:
            return faiss.index_factory(dimension, "IDMap2,SQfp16", faiss.METRIC_INNER_PRODUCT)
        lists = int(count**0.5)
        index: Any = faiss.index_factory(dimension, f"IVF{lists},SQ8", faiss.METRIC_INNER_PRODUCT)
        every = max(1, count // (lists * _TRAINING_VECTORS_A_LIST))
        index.cp.min_points_per_centroid = 1
        index.train(np.concatenate([vectors for _, vectors in self._pages(every)]))
        return index

    def _pages(self, every: int = 1) -> Iterator[tuple[NDArray[np.int64], NDArray[np.float32]]]:
        """All passages' ids and vectors, or one in `every`, a page at a time."""
        sql = f"""SELECT passage_id, vector {_EMBEDDED} WHERE passage_id > ? AND passage_id % ? = 0
                  ORDER BY 1 LIMIT {_PAGE}"""
        last = 0
        while rows := self._db.rows(sql, [last, every]):
            for size in {len(vector) for _, vector in rows}:  # release 1.0 let sizes mix
                check_dimensions(self._db, size // 2)
            last, flat = rows[-1][0], np.frombuffer(b"".join(vector for _, vector in rows), "<f2")
            yield np.array([id for id, _ in rows], np.int64), flat.reshape(len(rows), -1).astype(np.float32)
