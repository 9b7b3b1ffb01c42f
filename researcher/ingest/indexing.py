"""One indexing run: bring a collection up to date with its folders."""

import importlib.util
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from researcher.core.errors import UnreadableFile
from researcher.core.events import Progress, Reporter
from researcher.core.machine import cores
from researcher.core.results import IndexSummary
from researcher.ingest.embedding import Embedding
from researcher.ingest.roots import survey
from researcher.ingest.scanning import Found, digest, is_as_recorded
from researcher.ingest.settling import locked, settle
from researcher.ingest.worker import Worker
from researcher.models.catalogue import agreed_embedder, embedder_name
from researcher.resources import Resources
from researcher.store import documents, embeddings, passages, timeline
from researcher.store.collection import Collection
from researcher.store.documents import FileRecord

if TYPE_CHECKING:
    from researcher.ingest.preparing import Prepared

_READING = 1  # raise it when files are read or cut differently, and the next run reads them all again
_MOST_WORKERS = 4


def update(
    resources: Resources,
    collection: Collection,
    paths: Sequence[Path],
    report: Reporter,
    *,
    exclude: Sequence[str] | None = None,
    rebuild: bool = False,
) -> IndexSummary:
    """Index `paths`, or with none, every folder that the collection knows."""
    started, setting = time.monotonic(), resources.settings.embed_model
    with locked(collection, report):
        # Until it has a vector, a collection is bound to no embedder.
        if rebuild or not embeddings.any_made(collection):
            resources.encoders.check_embedder()  # before vectors are given up for it
            embeddings.restart(collection, embedder_name(setting))
        agreed_embedder(setting, collection.name, collection.embedder)
        run = _Run(resources, collection, report, rebuild)
        run.go(paths, exclude)
        settle(collection)
    return IndexSummary(
        collection=collection.name,
        passages=embeddings.count_passages(collection),
        skipped=tuple(sorted(run.skipped)),
        seconds=round(time.monotonic() - started, 2),
        **run.counts,
    )


class _Run:
    def __init__(self, resources: Resources, collection: Collection, report: Reporter, rebuild: bool) -> None:
        self.counts: Counter[str] = Counter()
        self.skipped: list[tuple[str, str]] = []
        self._settings, self._collection, self._report = resources.settings, collection, report
        self._embedding = Embedding(resources, collection)
        self._known = documents.files(collection)
        self._rebuild, self._barred = rebuild, resources.library.barred_to(collection)
        self._episode = datetime.now().astimezone().isoformat(timespec="milliseconds")
        self._has_ocr = importlib.util.find_spec("rapidocr") is not None
        self._gone: dict[str, str] = {}  # the names of documents whose files have gone, by path
        self._gone_digests: dict[str | None, list[str]] = {}

    def go(self, paths: Sequence[Path], exclude: Sequence[str] | None) -> None:
        found, gone = survey(self._collection, paths, exclude, self._barred, self._report)
        self.skipped += found.skipped
        names = {document.path: document.file for document in passages.documents(self._collection).values()}
        renamed = [(f.file, path) for path, f in found.files.items() if names.get(path, f.file) != f.file]
        documents.rename(self._collection, renamed)
        self._gone = {path: names[path] for path in gone if path in names}
        for path in self._gone:
            self._gone_digests.setdefault(self._known[path].digest, []).append(path)
        stale = [file for file in found.files.values() if self._needs_reading(file)]
        for done, (file, result) in enumerate(self._read(stale), 1):
            self._store(file, result)
            self._report.emit(Progress("Reading", done, len(stale)))
        with self._collection.db.transaction():
            documents.delete(self._collection, gone)
            for path, name in self._gone.items():
                self._log(path, name, "removed", [])
        self._embedding.finish(self._report)

    def _needs_reading(self, file: Found) -> bool:
        known = self._known.get(str(file.path))
        if self._rebuild or not known or known.reading != self._reading(file, failed=bool(known.problem)):
            return True
        if (known.size, known.modified) != (file.size, file.modified):
            if known.problem or not is_as_recorded(known):
                return True
            documents.record(self._collection, replace(known, modified=file.modified))
        if known.problem:
            self._skip(file, known)
        else:
            self.counts["unchanged"] += 1
        return False

    def _may_need_ocr(self, file: Found) -> bool:
        return self._has_ocr and file.path.suffix.lower() == ".pdf"

    def _reading(self, file: Found, *, failed: bool = False) -> str:
        """All that the result depends on besides the file."""
        s, ocr = self._settings, self._may_need_ocr(file)
        return f"{_READING} {s.chunk_size} {s.chunk_overlap}{' ocr' * ocr}{f' {s.read_timeout:g}' * failed}"

    def _read(self, files: list[Found]) -> Iterator[tuple[Found, Future[tuple[str, "Prepared"]]]]:
        """Reading comes first, since it makes a file searchable by keyword.

        A core that it leaves free embeds.
        """
        workers = [Worker(self._settings) for _ in range(min(cores(), _MOST_WORKERS, len(files)))]
        idle, waiting = list(workers), files[::-1]
        busy: dict[Future[tuple[str, Prepared]], tuple[Worker, Found]] = {}

        def read(worker: Worker, file: Found) -> tuple[str, "Prepared"]:
            try:
                return digest(file.path), worker.read(
                    file.path, file.file, file.size, may_need_ocr=self._may_need_ocr(file)
                )
            except OSError as error:
                raise UnreadableFile(f"{error.strerror}. Check its permissions.") from None

        def hand_out() -> None:
            while idle and waiting:
                job = idle.pop(), waiting.pop()
                busy[pool.submit(read, *job)] = job

        with ThreadPoolExecutor(_MOST_WORKERS) as pool:
            try:
                hand_out()
                while busy:
                    embedded = len(busy) < cores() and self._embedding.step()
                    for future in wait(busy, 0 if embedded else None, FIRST_COMPLETED).done:
                        worker, file = busy.pop(future)
                        idle.append(worker)
                        hand_out()
                        yield file, future
            finally:
                for worker in workers:
                    worker.close()

    def _store(self, file: Found, result: Future[tuple[str, "Prepared"]]) -> None:
        from researcher.ingest.saving import save

        path = str(file.path)
        last_good = known.digest if (known := self._known.get(path)) else None
        record = FileRecord(path, file.size, file.modified, last_good, self._reading(file))
        try:
            content, prepared = result.result()
        except UnreadableFile as error:
            record = replace(record, problem=str(error), reading=self._reading(file, failed=True))
            documents.record(self._collection, record)
            self._skip(file, record)
            return
        action, facts = "changed" if last_good else "added", prepared.edition.facts
        with self._collection.db.transaction():
            if not last_good and self._gone_digests.get(content):
                old = self._gone_digests[content].pop()
                documents.delete(self._collection, [old])
                timeline.follow_move(self._collection, old, path)
                action, facts = "moved", [f"was {self._gone.pop(old)}"]
            save(self._collection, path, file.file, prepared)
            documents.record(self._collection, replace(record, digest=content))
            if content == last_good:
                self.counts["unchanged"] += 1
            else:
                self._log(path, file.file, action, facts)
        for warning in prepared.outline.warnings:
            self._report.warn(f"{file.file}: {warning}")

    def _skip(self, file: Found, record: FileRecord) -> None:
        kept = " Its last good text is kept." if record.digest else ""
        self.skipped.append((file.file, f"{record.problem}{kept}"))

    def _log(self, path: str, file: str, action: str, facts: Sequence[str]) -> None:
        self.counts[action] += 1
        timeline.log(self._collection, timeline.Change(self._episode, path, file, action, facts))
