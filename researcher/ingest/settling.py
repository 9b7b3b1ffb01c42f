"""One writer at a time, and the work that follows any change to a collection's documents."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from researcher.core.events import Reporter
from researcher.store import embeddings
from researcher.store.collection import VECTORS_FILE, Collection


@contextmanager
def locked(collection: Collection, report: Reporter) -> Iterator[None]:
    lock = FileLock(collection.folder / "index.lock", mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        report.note(f"Waiting for another `index` of {collection.name} to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def settle(collection: Collection) -> None:
    """Also finishes what an interrupted run left undone."""
    if collection.meta("settled") == _state(collection):
        return
    from researcher.knowledge.revisions import revise
    from researcher.store import vectors

    for leftover in collection.folder.glob(".vectors-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    embeddings.drop_unused(collection)
    revise(collection)
    vectors.refresh(collection)
    collection.set_meta("settled", _state(collection))


def _state(collection: Collection) -> str:
    file = collection.folder / VECTORS_FILE
    return f"{embeddings.stamp(collection)} {file.stat().st_mtime_ns if file.exists() else 0}"
