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

from researcher.core.call import POLL_SECONDS, current_call
from researcher.core.errors import UnreadableFile
from researcher.core.events import Progress, Reporter
from researcher.core.machine import cores
from researcher.core.results import IndexSummary
from researcher.core.settings import Settings
from researcher.ingest.embedding import Embedding
from researcher.ingest.identity import Vanished, moved_root, moves_with
from researcher.ingest.languages import suit_embedder
from researcher.ingest.roots import strayed, survey
from researcher.ingest.scanning import Found, digest, is_as_recorded
from researcher.ingest.settling import locked, settle
from researcher.ingest.worker import Worker
from researcher.models.catalogue import agreed_embedder, embedder_name
from researcher.store.collection import Collection
from researcher.store.records import Change, FileRecord, Move, Prepared, Update

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders

_READING = 4  # raise it when files are read or cut differently, and the next run reads them all again
_MOST_WORKERS = 4


def update(
    settings: Settings,
    encoders: "Encoders",
    collection: Collection,
    paths: Sequence[Path],
    barred: Sequence[Path],
    report: Reporter,
    *,
    exclude: Sequence[str] | None = None,
    rebuild: bool = False,
) -> IndexSummary:
    """Index `paths`, or with none, every folder that the collection knows, less the `barred` folders."""
    started, store = time.monotonic(), collection.store
    with locked(collection, report):
        # Until it has a vector, a collection is bound to no embedder.
        if is_unbound := rebuild or not store.has_vectors():
            encoders.check_embedder()  # before vectors are given up for it
            store.use_embedder(embedder_name(settings.embed_model))
        collection = collection.fresh()
        agreed_embedder(settings.embed_model, collection.name, collection.embedder)
        run = _Run(settings, encoders, collection, report, rebuild)
        run.go(paths, exclude, barred)
        if is_unbound and not settings.embed_model:
            suit_embedder(encoders, collection.fresh(), report)
        Embedding(encoders, collection.fresh()).finish(report)
        settle(encoders, collection)
    return IndexSummary(
        collection=collection.name,
        passages=store.catalogue().passage_count,
        skipped=tuple(sorted(run.skipped)),
        seconds=round(time.monotonic() - started, 2),
        **Counter(run.outcomes.values()),
    )


class _Run:
    def __init__(
        self,
        settings: Settings,
        encoders: "Encoders",
        collection: Collection,
        report: Reporter,
        rebuild: bool,
    ) -> None:
        self.outcomes: dict[str, str] = {}  # by path
        self.skipped: list[tuple[str, str]] = []
        self._settings, self._encoders, self._report, self._rebuild = settings, encoders, report, rebuild
        self._embedding = Embedding(encoders, collection)
        self._collection, self._apply = collection, collection.store.apply
        self._known = collection.store.files()
        self._episode = datetime.now().astimezone().isoformat(timespec="milliseconds")
        self._has_ocr = importlib.util.find_spec("rapidocr") is not None

    def go(self, paths: Sequence[Path], exclude: Sequence[str] | None, barred: Sequence[Path]) -> None:
        for path in paths:
            self._follow_root(path)
        found, gone = survey(self._collection, paths, exclude, barred, self._report)
        self.skipped += found.skipped
        names = {document.path: document.file for document in self._collection.documents.values()}
        if renamed := [Move(p, p, f.file) for p, f in found.files.items() if names.get(p, f.file) != f.file]:
            self._apply(Update(moves=renamed))
        stale = [file for file in found.files.values() if self._needs_reading(file)]
        new = [file for file in stale if str(file.path) not in names]
        absent = [*gone, *strayed(self._collection, found)] if new else gone
        vanished = Vanished(self._collection, absent, self._known, new)
        for done, (file, result) in enumerate(self._read(stale), 1):
            self._store(file, result, vanished)
            self._report.emit(Progress("Reading", done, len(stale)))
        if gone:
            removed = [
                self._change(path, names[path], "removed", []) for path in gone if path in vanished.left
            ]
            self._apply(Update(dropped=gone, changes=removed))

    def _follow_root(self, path: Path) -> None:
        """If `path` is in a root that has moved, its documents go with it, and none is read again."""
        collection = self._collection
        if any(map(path.is_relative_to, collection.roots)):
            return
        if not (moved := moved_root(self._settings, self._encoders, collection, path)):
            return
        root, place = moved
        given_up = [inner for inner in collection.roots if inner.is_relative_to(place)]
        given_up += [] if root.exists() else [root]  # one that was only emptied may be filled again
        moves, read = moves_with(self._known, root, place), {d.path for d in collection.documents.values()}
        logged = [self._change(m.path, m.file, "moved", [f"was {m.old}"]) for m in moves if m.old in read]
        roots = {**dict.fromkeys(given_up), place: collection.catalogue.roots[root]}
        self._apply(Update(roots=roots, moves=moves, changes=logged))
        self._collection, self._known = collection.fresh(), collection.store.files()

    def _needs_reading(self, file: Found) -> bool:
        known = self._known.get(str(file.path))
        if self._rebuild or not known or known.reading != self._reading(file, failed=bool(known.problem)):
            return True
        if (known.size, known.modified) != (file.size, file.modified):
            if known.problem or not is_as_recorded(known):
                return True
            self._apply(Update(files=[replace(known, modified=file.modified)]))
        if known.problem:
            self._skip(file, known)
        else:
            self.outcomes.setdefault(known.path, "unchanged")
        return False

    def _may_need_ocr(self, file: Found) -> bool:
        return self._has_ocr and file.path.suffix.lower() == ".pdf"

    def _reading(self, file: Found, *, failed: bool = False) -> str:
        """All that the result depends on besides the file."""
        s, ocr = self._settings, self._may_need_ocr(file)
        return f"{_READING} {s.chunk_size} {s.chunk_overlap}{' ocr' * ocr}{f' {s.read_timeout:g}' * failed}"

    def _read(self, files: list[Found]) -> Iterator[tuple[Found, Future[tuple[str, Prepared]]]]:
        """Reading comes first, since it makes a file searchable by keyword.

        A core that it leaves free embeds.
        """
        workers = [Worker(self._settings) for _ in range(min(cores(), _MOST_WORKERS, len(files)))]
        idle, waiting = list(workers), files[::-1]
        busy: dict[Future[tuple[str, Prepared]], tuple[Worker, Found]] = {}

        def read(worker: Worker, file: Found) -> tuple[str, Prepared]:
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
                    current_call().check()
                    embedded = len(busy) < cores() and self._embedding.step()
                    for future in wait(busy, 0 if embedded else POLL_SECONDS, FIRST_COMPLETED).done:
                        worker, file = busy.pop(future)
                        idle.append(worker)
                        hand_out()
                        yield file, future
            finally:
                for worker in workers:
                    worker.close()

    def _store(self, file: Found, result: Future[tuple[str, Prepared]], vanished: Vanished) -> None:
        path = str(file.path)
        last_good = known.digest if (known := self._known.get(path)) else None
        record = FileRecord(path, file.size, file.modified, last_good, self._reading(file))
        try:
            content, prepared = result.result()
        except UnreadableFile as error:
            record = replace(record, problem=str(error), reading=self._reading(file, failed=True))
            self._apply(Update(files=[record]))
            self._skip(file, record)
            return
        from researcher.knowledge.parties import with_parties

        prepared, moves, changes = with_parties(self._encoders, prepared), [], []
        if content == last_good:
            self.outcomes.setdefault(path, "unchanged")
        elif not last_good and (was := vanished.claimed_by(file, prepared)):
            moves = [Move(was[0], path, file.file)]
            changes = [self._change(path, file.file, "moved", [f"was {was[1]}"])]
        else:
            changes = [
                self._change(path, file.file, "changed" if last_good else "added", prepared.edition.facts)
            ]
        documents, files = [(path, file.file, prepared)], [replace(record, digest=content)]
        roots = dict.fromkeys(Path(move.old) for move in moves)  # where the file was indexed by itself
        self._apply(Update(roots=roots, moves=moves, documents=documents, files=files, changes=changes))
        for warning in prepared.outline.warnings:
            self._report.warn(f"{file.file}: {warning}")

    def _skip(self, file: Found, record: FileRecord) -> None:
        kept = " Its last good text is kept." if record.digest else ""
        self.skipped.append((file.file, f"{record.problem}{kept}"))

    def _change(self, path: str, file: str, action: str, facts: Sequence[str]) -> Change:
        self.outcomes[path] = action
        return Change(self._episode, path, file, action, facts)
