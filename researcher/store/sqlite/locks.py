"""Locks between processes. The system lets go of one when its holder is killed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from researcher.core.call import POLL_SECONDS, current_call
from researcher.store.sqlite.faults import explained

INDEX_LOCK = "index.lock"


@contextmanager
def held(path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """`on_wait` is called if another has it."""
    from filelock import FileLock, Timeout

    # Not bound to a thread, since a generator that holds it may be resumed on another.
    lock = FileLock(path, mode=0o600, thread_local=False)
    with explained(path.parent):
        for folder in reversed([folder for folder in path.parents if not folder.exists()]):
            folder.mkdir(mode=0o700, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
        while not lock.is_locked:
            current_call().check()
            with suppress(Timeout):
                lock.acquire(timeout=POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()
