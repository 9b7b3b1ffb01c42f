"""The files of one indexing run: which need reading, and what becomes of each."""

import importlib.util
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from researcher.core.call import POLL_SECONDS, current_call
from researcher.core.errors import UnreadableFile
from researcher.core.events import Progress, Reporter
from researcher.core.machine import cores
from researcher.core.settings import Settings
from researcher.ingest.embedding import Embedding
from researcher.ingest.identity import Vanished, moved_root, moves_with
from researcher.ingest.pictures import Pictures, taken_in
from researcher.ingest.reading import circumstances, may_hold_scans
from researcher.ingest.roots import strayed, survey
from researcher.ingest.scanning import Found, digest, is_as_recorded
from researcher.ingest.waiting import Waiting
from researcher.ingest.worker import Worker
from researcher.store.collection import Collection
from researcher.store.library import Library
from researcher.store.mounts import is_elsewhere
from researcher.store.records import Change, FileRecord, Move, Picture, Prepared, Skipped, Update
from researcher.store.sightings import Sightings

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders

_READING = 5  # raise it when files are read or cut differently, and the next run reads them all again
_MOST_WORKERS = 4
_ONLY_PICTURES = "it holds pictures, and no text. It takes a `vision_model` to read them."
_Read = tuple[str, Prepared, tuple[Picture, ...]]  # a file's digest, its document, and its pictures


class Run:
    def __init__(
        self,
        settings: Settings,
        encoders: "Encoders",
        collection: Collection,
        library: Library,
        report: Reporter,
        rebuild: bool,
    ) -> None:
        self.outcomes: dict[str, str] = {}  # by path
        self.skipped: dict[str, Skipped] = {}  # by path
        self._found: dict[str, Found] = {}
        self._gone: list[str] = []
        self._vanished: Vanished | None = None
        self._touched: list[FileRecord] = []  # with a new time, and the same bytes
        self._said: set[str] = set()
        self._pictures = Pictures(settings, collection.store, library, report)
        self._settings, self._encoders, self._report, self._rebuild = settings, encoders, report, rebuild
        self._embedding = Embedding(encoders, collection)
        self._collection, self._apply = collection, collection.store.apply
        self._known = collection.store.files()
        self._episode = datetime.now().astimezone().isoformat(timespec="milliseconds")
        self._has_ocr = importlib.util.find_spec("rapidocr") is not None
        self._circumstances = cache(circumstances)  # it searches the PATH

    def survey(
        self, paths: Sequence[Path], exclude: Sequence[str] | None, barred: Sequence[Path]
    ) -> list[Found]:
        """The files that need reading."""
        for path in () if self._collection.is_shared else paths:
            self._follow_root(path)
        found, self._gone = survey(self._collection, paths, exclude, barred, self._report)
        self._found = found.files
        for path, (name, reason) in found.skipped.items():
            self.skipped[str(path)] = Skipped(_storable(str(path)), _storable(name), reason)
        names = {document.path: document.file for document in self._collection.documents.values()}
        if renamed := [Move(p, p, f.file) for p, f in found.files.items() if names.get(p, f.file) != f.file]:
            self._apply(Update(moves=renamed))
        stale = [file for file in found.files.values() if self._needs_reading(file)]
        if sharing := self._collection.store.sharing:
            stale = self._less_what_it_never_had(stale, sharing.sightings())
        if self._touched:
            self._apply(Update(files=self._touched))
        new = [file for file in stale if str(file.path) not in names]
        absent = [*self._gone, *strayed(self._collection, found)] if new else self._gone
        self._vanished = Vanished(self._collection, absent, self._known, new)
        return stale

    def read(self, waiting: Waiting) -> None:
        total = len(waiting.left)
        for file, result, busy in self._read(waiting):
            self._store(file, result, waiting)
            # Each machine embeds what it has read, or they would all embed the same.
            while self._collection.is_shared and self._embedding.step(str(file.path)):
                current_call().check()
            self._report.emit(Progress("Reading", total - len(waiting.left) - busy, total))

    def is_still_due(self, file: Found) -> bool:
        self._known |= self._collection.store.files([str(file.path)])
        return self._needs_reading(file)

    def catch_up(self, files: Sequence[Found]) -> None:
        """With what other machines made of them."""
        own = self.outcomes.keys() | self.skipped.keys()
        others = {str(x.path): x for x in files if str(x.path) not in own}
        for path, record in self._collection.store.files(list(others)).items():
            if record.problem:
                self._skip(others[path], record)
            else:
                self.outcomes[path] = "unchanged"

    def drop_the_gone(self, paths: Sequence[Path]) -> None:
        """But not one that has come back, and that another machine has stored since."""
        store = self._collection.store
        if gone := {path for path, now in store.files(self._gone).items() if now == self._known[path]}:
            left = self._collection.fresh().documents.values()
            removed = [self._change(x.path, x.file, "removed", []) for x in left if x.path in gone]
            self._apply(Update(dropped=sorted(gone), changes=removed))
        if store.sharing:
            here = self.outcomes.keys() | self.skipped.keys()
            store.sharing.sightings().add(x for path, x in store.files().items() if path in here)
        self._vanished = None
        self._record_skipped(paths)

    def _less_what_it_never_had(self, stale: list[Found], seen: Sightings) -> list[Found]:
        """An old or partial copy of the team's folder neither deletes their files nor turns them back."""
        name, absent = self._collection.name, [path for path in self._gone if not seen.has(path)]
        self._gone = [path for path in self._gone if seen.has(path)]
        known = ((file, self._known.get(str(file.path))) for file in stale)
        older = {
            own.path
            for file, own in known
            if own and own.digest and not seen.has(own.path, own.digest) and _is_older(file, own)
        }
        for paths, state, fix in (
            (absent, "has never been in this machine's folder", "To drop it, use `research remove`"),
            (sorted(older), "is older here", "To replace it, save it again"),
        ):
            if paths:
                others = f" (like {len(paths) - 1:,} more)" * (len(paths) > 1)
                self._report.warn(f"{paths[0]}{others} {state}, so {name} keeps its own. {fix}.")
        return [file for file in stale if str(file.path) not in older]

    def add_pictures(self) -> bool:
        """Whether any document gained by them. It is read again, to be stored whole with their words."""
        gained = False
        self._embedding = Embedding(self._encoders, self._collection.fresh())  # its embedder may be new
        for file in self._pictures.read(self._found):
            self._known = self._collection.store.files([str(file.path)])
            self.read(Waiting([file], self._collection.store))
            self._record_skipped([file.path])
            gained = True
        return gained

    def _record_skipped(self, paths: Sequence[Path]) -> None:
        """What was skipped in the folders that this run left alone stays so."""
        before, roots = self._collection.store.skipped(), self._collection.fresh().roots
        seen = paths or [root for root in roots if not is_elsewhere(root)]
        kept = [each for each in before if _is_in(each.path, roots) and not _is_in(each.path, seen)]
        if (now := {*kept, *self.skipped.values()}) != set(before):
            self._apply(Update(skipped=list(now)))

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
        if self._rebuild or not known or self._would_read_otherwise(file, known):
            return True
        if (known.size, known.modified) != (file.size, file.modified):
            if known.problem or not is_as_recorded(known):
                return True
            self._touched.append(replace(known, modified=file.modified))
        if known.problem:
            self._skip(file, known)
        else:
            self.outcomes.setdefault(known.path, "unchanged")
        return False

    def _would_read_otherwise(self, file: Found, known: FileRecord) -> bool:
        """Machines that share a collection differ in their set-up, and must not undo one another's work."""
        if self._collection.is_shared and not known.problem:
            return int(known.reading.split()[0]) < _READING
        return known.reading != self._reading(file, failed=bool(known.problem))

    def _may_need_ocr(self, file: Found) -> bool:
        return self._has_ocr and may_hold_scans(file.path.suffix.lower())

    def _reading(self, file: Found, *, failed: bool = False) -> str:
        """All that the result depends on besides the file."""
        s, ocr = self._settings, self._may_need_ocr(file)
        around = self._circumstances(file.path.suffix.lower(), s.encoding)
        optional = f"{' ocr' * ocr}{around}{f' {s.read_timeout:g}' * failed}"
        return f"{_READING} {s.chunk_size} {s.chunk_overlap}{optional}"

    def _read(self, waiting: Waiting) -> Iterator[tuple[Found, Future[_Read], int]]:
        """Reading comes first, since it makes a file searchable by keyword.

        A core that it leaves free embeds. With each file comes how many others are being read.
        """
        workers = [Worker(self._settings) for _ in range(min(cores(), _MOST_WORKERS, len(waiting.left)))]
        idle, embeds = list(workers), not self._collection.is_shared
        busy: dict[Future[_Read], tuple[Worker, Found]] = {}
        by_content = {r.digest: r.pictures for r in self._known.values() if r.pictures and not r.problem}

        def read(worker: Worker, file: Found) -> _Read:
            try:
                content, known = digest(file.path), self._known.get(str(file.path))
                is_same = known and (known.size, known.modified) == (file.size, file.modified)
                seen = (known.pictures if known and is_same else ()) or by_content.get(content, ())
                readings = self._pictures.readings(seen)
                prepared = worker.read(
                    file.path, file.file, file.size, may_need_ocr=self._may_need_ocr(file), readings=readings
                )
            except OSError as error:
                raise UnreadableFile(f"{error.strerror}. Check its permissions.") from None
            return content, prepared, taken_in(prepared.pictured_pages, seen, readings)

        def hand_out() -> None:
            while idle and (file := waiting.take()):
                job = idle.pop(), file
                busy[pool.submit(read, *job)] = job

        with ThreadPoolExecutor(_MOST_WORKERS) as pool:
            try:
                while busy or waiting.left:
                    current_call().check()
                    hand_out()
                    if waiting.left and not busy:  # other machines have the rest
                        time.sleep(POLL_SECONDS)
                    embedded = embeds and len(busy) < cores() and self._embedding.step()
                    for future in wait(busy, 0 if embedded else POLL_SECONDS, FIRST_COMPLETED).done:
                        worker, file = busy.pop(future)
                        idle.append(worker)
                        hand_out()
                        yield file, future, len(busy)
            finally:
                for worker in workers:
                    worker.close()

    def _store(self, file: Found, result: Future[_Read], waiting: Waiting) -> None:
        path, vanished = str(file.path), self._vanished
        last_good = known.digest if (known := self._known.get(path)) else None
        record = FileRecord(path, file.size, file.modified, last_good, self._reading(file))
        try:
            content, prepared, pictures = result.result()
            record = replace(record, pictures=pictures)
            if not prepared.passages:
                if pictures and all(each.read_by for each in pictures):
                    raise UnreadableFile(f"it holds no text, and {pictures[0].read_by} saw nothing in it.")
                why = _ONLY_PICTURES if pictures else "it holds no text."
                raise UnreadableFile(" ".join(prepared.outline.warnings) or why)
        except UnreadableFile as error:
            record = replace(record, problem=str(error), reading=self._reading(file, failed=True))
            if waiting.finish(file, Update(files=[record])):
                self._skip(file, record)
            return
        from researcher.knowledge.parties import with_parties

        prepared, moves, changes = with_parties(self._encoders, prepared), [], []
        if content == last_good:
            self.outcomes.setdefault(path, "unchanged")
        elif vanished and not last_good and (was := vanished.claimed_by(file, prepared)):
            moves = [Move(was[0], path, file.file)]
            changes = [self._change(path, file.file, "moved", [f"was {was[1]}"])]
        else:
            changes = [
                self._change(path, file.file, "changed" if last_good else "added", prepared.edition.facts)
            ]
        documents, files = [(path, file.file, prepared)], [replace(record, digest=content)]
        roots = dict.fromkeys(Path(move.old) for move in moves)  # where the file was indexed by itself
        waiting.finish(
            file, Update(roots=roots, moves=moves, documents=documents, files=files, changes=changes)
        )
        self.skipped.pop(path, None)
        for warning in (f"{file.file}: {each.text}" for each in prepared.warnings):
            if warning not in self._said:
                self._said.add(warning)
                self._report.warn(warning)

    def _skip(self, file: Found, record: FileRecord) -> None:
        kept = " Its last good text is kept." if record.digest else ""
        self.skipped[record.path] = Skipped(record.path, file.file, f"{record.problem}{kept}")

    def _change(self, path: str, file: str, action: str, facts: Sequence[str]) -> Change:
        self.outcomes[path] = action
        return Change(self._episode, path, file, action, facts)


def _is_older(file: Found, record: FileRecord) -> bool:
    with suppress(OSError):  # reading it will say why
        return file.path.stat().st_mtime_ns < record.modified and not is_as_recorded(record)
    return False


def _is_in(path: str, places: Sequence[Path]) -> bool:
    return any(map(Path(path).is_relative_to, places))


def _storable(name: str) -> str:
    """A file may be skipped for a name that is not UTF-8."""
    return name.encode(errors="backslashreplace").decode()
