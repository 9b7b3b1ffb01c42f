"""A workspace's collections, each in a folder of its own."""

import shutil
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from datetime import datetime
from pathlib import Path

from researcher.core.call import current_call
from researcher.core.errors import DamagedStore, StoreError
from researcher.store.origins import Origins
from researcher.store.records import Update
from researcher.store.sqlite.collection_reads import DATABASE_FILE, VECTORS_FILE
from researcher.store.sqlite.collection_writes import SqliteCollection
from researcher.store.sqlite.faults import damaged, explained
from researcher.store.sqlite.files import drop_log, log_of
from researcher.store.sqlite.locks import INDEX_LOCK, held
from researcher.store.sqlite.origins_file import ORIGINS_FILE, keep_origins, kept_origins

_KEPT, _ARRIVING = "damaged-", ".arriving-"


class SqliteStore:
    def __init__(self, home: Path) -> None:
        self._folder = home.absolute() / "collections"
        self._web = home / "web_cache" / ".index" / "web"  # hidden, so that indexing web_cache/ passes it by
        self._open: dict[Path, SqliteCollection] = {}
        self._lock = threading.Lock()

    def listing(self) -> tuple[list[str], None]:
        files = (
            path for name in (DATABASE_FILE, ORIGINS_FILE) for path in self._folder.glob(f"[!.]*/{name}")
        )
        return sorted({path.parent.name for path in files}), None

    def arranging(self, on_wait: Callable[[], None]) -> AbstractContextManager[None]:
        return held(self._folder / ".lock", on_wait)

    def open(self, name: str) -> SqliteCollection:
        folder = self._folder / name
        if not (folder / DATABASE_FILE).exists() and (folder / ORIGINS_FILE).exists():
            raise damaged(folder / DATABASE_FILE, "it is missing")
        return self._at(folder)

    def origins(self, name: str) -> Origins:
        return kept_origins(self._folder / name / DATABASE_FILE)

    def is_sound(self, name: str) -> bool:
        try:
            self.open(name).db.check()
        except DamagedStore:
            return False
        return True

    def replace_damaged(self, name: str, on_wait: Callable[[], None]) -> Path | None:
        folder = self._folder / name
        file, kept = folder / DATABASE_FILE, folder / f"{_KEPT}{datetime.now():%Y%m%dT%H%M%S%f}.sqlite"
        with held(folder / INDEX_LOCK, on_wait), explained(file):
            self._close(folder)
            # From here until the new file is in place, this copy marks the collection as damaged.
            keep_origins(file, origins := kept_origins(file))
            shutil.rmtree(draft := folder / ".draft", ignore_errors=True)
            with closing((new := SqliteCollection(draft)).db):
                new.apply(Update(roots=dict(origins.roots), meta={"apart": "yes"} if origins.apart else {}))
                new.db.scrub()
            for old, aside in ((file, kept), (log_of(file), log_of(kept))):
                if old.exists():
                    old.rename(aside)
            drop_log(file)
            (folder / VECTORS_FILE).unlink(missing_ok=True)  # its ids are about to be used again
            new.db.path.rename(file)
            shutil.rmtree(draft)
        return kept if kept.exists() else None

    def kept_damaged(self, name: str) -> list[Path]:
        return sorted((self._folder / name).glob(f"{_KEPT}*"))

    def delete(
        self,
        name: str,
        on_wait: Callable[[], None] = lambda: None,
        only_if: Callable[[], bool] = lambda: True,
    ) -> None:
        """File by file, since Windows can neither rename a folder that holds an open lock nor delete that."""
        folder = self._folder / name
        with held(folder / INDEX_LOCK, on_wait):
            if not only_if():
                return
            self._close(folder)
            try:
                # Once these two have gone, so has the collection.
                for file in (ORIGINS_FILE, DATABASE_FILE):
                    (folder / file).unlink(missing_ok=True)
                # Release 1.0 renamed a folder before it deleted it.
                for path in {*folder.iterdir(), *self._folder.glob(".deleted-*")} - {folder / INDEX_LOCK}:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
            except OSError as error:
                raise StoreError(
                    f"cannot delete {error.filename}: {error.strerror}. Close any program that has it open, "
                    "such as `research mcp` or `index --watch`, and run it again."
                ) from error
        with suppress(OSError):  # another run has come for the name
            (folder / INDEX_LOCK).unlink()
            folder.rmdir()

    def draft(self, name: str) -> SqliteCollection:
        return self._at(self._folder / f"{_ARRIVING}{name}")

    def publish(self, name: str) -> None:
        draft, folder = self._folder / f"{_ARRIVING}{name}", self._folder / name
        self._close(draft)
        with explained(folder):
            (folder / INDEX_LOCK).unlink(missing_ok=True)  # a deleted one may have left that, and no more
            with suppress(FileNotFoundError):
                folder.rmdir()
            draft.rename(folder)

    def has_web_cache(self) -> bool:
        return self._web.exists()

    def web_cache(self) -> SqliteCollection:
        try:
            cache = self._at(self._web)
            cache.catalogue()
            return cache
        except DamagedStore:
            current_call().report.warn(f"the web cache's index, {self._web}, was damaged, and starts afresh.")
        self._close(self._web)
        with explained(self._web):
            shutil.rmtree(self._web)
        return self._at(self._web)

    def close(self) -> None:
        for folder in list(self._open):
            self._close(folder)

    def _close(self, folder: Path) -> None:
        with self._lock:
            if opened := self._open.pop(folder, None):
                opened.db.close()

    def _at(self, folder: Path) -> SqliteCollection:
        with self._lock:
            # Another process may have removed it, and made a new one under the same name.
            if folder in self._open and self._open[folder].db.is_stale:
                self._open.pop(folder).db.close()
            if folder not in self._open:
                self._open[folder] = SqliteCollection(folder)
            return self._open[folder]
