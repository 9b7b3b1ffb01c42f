"""Which known document a file is, when it turns up under another name or in another folder."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from researcher.core.document import Passage
from researcher.core.errors import UnreadableFile
from researcher.core.settings import Settings
from researcher.ingest.scanning import Found, digest
from researcher.ingest.worker import Worker
from researcher.store.collection import Collection
from researcher.store.records import PARTY_TO, EntityMention, FileRecord, Move, Prepared, StoredDocument

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders

_FILES_COMPARED = 40
_PASSAGES_COMPARED, _PAIRS_COMPARED = 20, 2000


def moved_root(
    settings: Settings, encoders: "Encoders", collection: Collection, path: Path
) -> tuple[Path, Path] | None:
    """A root that has gone or been emptied, and its new place: at, above or under `path`.

    That is where most of its files are, as they were or edited.
    """
    for root in (root for root in collection.roots if not root.exists() or is_empty(root)):
        records = collection.store.files().values()
        known = [r for r in records if r.digest and Path(r.path).is_relative_to(root)]
        sample = {Path(r.path).relative_to(root): r for r in known[:: 1 + len(known) // _FILES_COMPARED]}
        for place in chain([path], path.parents, _places_under(path, sample)):
            # Path's own test raises where a folder may not be read.
            there = {place / x: sample[x] for x in sample if os.path.isfile(place / x)}  # noqa: PTH113
            if 2 * len(there) <= len(sample):
                continue
            others = {file: record for file, record in there.items() if not _has_content(file, record)}
            needed = len(sample) // 2 + 1 - (len(there) - len(others))
            with closing(Worker(settings)) as worker:
                edited = (
                    file for file in others if _is_edited(worker, encoders, collection, others[file], file)
                )
                if needed <= 0 or len(list(islice(edited, needed))) == needed:
                    return root, place
    return None


def is_empty(folder: Path) -> bool:
    try:
        return next(folder.iterdir(), None) is None
    except OSError:
        return False


def moves_with(known: Iterable[str], root: Path, place: Path) -> list[Move]:
    """Each file under the root, at its new place."""
    base = place if place.is_dir() else place.parent
    paths = {old: place / Path(old).relative_to(root) for old in known if Path(old).is_relative_to(root)}
    return [Move(old, str(new), new.relative_to(base).as_posix()) for old, new in paths.items()]


class Vanished:
    """The documents whose files have gone, each until a new file is found to be it."""

    def __init__(
        self,
        collection: Collection,
        gone: Sequence[str],
        known: Mapping[str, FileRecord],
        new: Sequence[Found],
    ) -> None:
        self._collection, absent = collection, set(gone)
        self.left = {d.path: d for d in collection.documents.values() if d.path in absent}
        by_size = defaultdict(list)
        for path in self.left:
            by_size[known[path].size].append(known[path])
        # Those that were only renamed are paired off first, so that no look-alike takes their place.
        self._renamed: dict[Path, str] = {}
        for file in new:
            content = _digest(file.path) if by_size[file.size] else ""
            if same := next((record for record in by_size[file.size] if record.digest == content), None):
                by_size[file.size].remove(same)
                self._renamed[file.path] = same.path
        self._others = [record.path for records in by_size.values() for record in records]
        self._wording: dict[str, set[tuple[str, str]]] = {}

    def claimed_by(self, file: Found, prepared: Prepared) -> tuple[str, str] | None:
        """The path and the name that the file had."""
        old = self._renamed.get(file.path) or self._edited(prepared)
        return (old, self.left.pop(old).file) if old else None

    def _edited(self, prepared: Prepared) -> str | None:
        others = [self.left[path] for path in self._others if path in self.left]
        return _earlier_edition(self._collection, others, prepared, self._wording)


def _earlier_edition(
    collection: Collection,
    documents: Sequence[StoredDocument],
    prepared: Prepared,
    wording: dict[str, set[tuple[str, str]]],
) -> str | None:
    """One that shares most of its wording with it, and is not that wording with other names filled in.

    `wording` remembers each one's, by its path.
    """
    new = _word_pairs(prepared.passages) if documents else set()
    parties = {link.subject for link in prepared.links if link.relation == PARTY_TO}
    names = _names(each for each in prepared.entities if each.passage_id < _PASSAGES_COMPARED)
    shares = Counter[str]()
    for document in documents:
        path, compared = document.path, document.passage_ids[:_PASSAGES_COMPARED]
        if path not in wording:
            wording[path] = _word_pairs([each.passage for each in collection.passages(compared).values()])
        shared, own = len(new & wording[path]), len(wording[path])
        same_parties = parties == collection.catalogue.parties.get(document.id, set())
        if 2 * shared > max(len(new), own) and same_parties:
            had = _names(chain.from_iterable(collection.entities_in(compared).values()))
            if had <= names or names <= had:
                shares[path] = shared
    return next((path for path, _ in shares.most_common(1)), None)


def _is_edited(
    worker: Worker, encoders: "Encoders", collection: Collection, record: FileRecord, file: Path
) -> bool:
    from researcher.knowledge.parties import with_parties

    if file.name != Path(record.path).name:  # a loose file under a new name is for `Vanished`
        return False
    try:
        prepared = worker.read(file, file.name, file.stat().st_size, may_need_ocr=False, readings={})
    except (UnreadableFile, OSError):
        return False
    known = [each for each in collection.documents.values() if each.path == record.path]
    return bool(_earlier_edition(collection, known, with_parties(encoders, prepared), {}))


def _places_under(path: Path, files: Iterable[Path]) -> Iterator[Path]:
    """The folders under it that have what any of these relative paths begins with."""
    if firsts := {file.parts[0] for file in files if file.parts}:
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            if folder != str(path) and not firsts.isdisjoint((*folders, *names)):
                yield Path(folder)


def _names(entities: Iterable[EntityMention]) -> set[str]:
    """Not its title, which may be only the name of its file."""
    return {entity.key for entity in entities if entity.kind != "document"}


def _word_pairs(passages: Sequence[Passage]) -> set[tuple[str, str]]:
    words = chain.from_iterable(passage.text.split() for passage in passages[:_PASSAGES_COMPARED])
    return set(islice(pairwise(words), _PAIRS_COMPARED))


def _has_content(path: Path, record: FileRecord) -> bool:
    return path.stat().st_size == record.size and _digest(path) == record.digest


def _digest(path: Path) -> str:
    try:
        return digest(path)
    except OSError:
        return ""  # reading it will say why
