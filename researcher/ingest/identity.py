"""Which known document a file is, when it turns up under another name or in another folder."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

from researcher.core.document import Passage
from researcher.ingest.scanning import Found, digest
from researcher.store.collection import Collection
from researcher.store.records import PARTY_TO, EntityMention, FileRecord, Move, Prepared

_FILES_COMPARED = 40
_PASSAGES_COMPARED, _PAIRS_COMPARED = 20, 2000


def moved_root(collection: Collection, path: Path) -> tuple[Path, Path] | None:
    """A root that has gone and its new place, if most of its files are at `path` or a folder above it."""
    for root in collection.roots:
        if not root.exists():
            known = [r for r in collection.store.files().values() if Path(r.path).is_relative_to(root)]
            sample = known[:: 1 + len(known) // _FILES_COMPARED]
            for place in (path, *path.parents):
                there = sum(_has_content(place / Path(r.path).relative_to(root), r) for r in sample)
                if 2 * there > len(sample):
                    return root, place
    return None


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
        """One that shares most of its wording with it, and is not that wording with other names filled in."""
        new = _word_pairs(prepared.passages) if self._others else set()
        parties = {link.subject for link in prepared.links if link.relation == PARTY_TO}
        names = _names(each for each in prepared.entities if each.passage_id < _PASSAGES_COMPARED)
        shares = Counter[str]()
        for path in filter(self.left.__contains__, self._others):
            document = self.left[path]
            compared = document.passage_ids[:_PASSAGES_COMPARED]
            if path not in self._wording:
                stored = self._collection.passages(compared).values()
                self._wording[path] = _word_pairs([each.passage for each in stored])
            shared, own = len(new & self._wording[path]), len(self._wording[path])
            same_parties = parties == self._collection.catalogue.parties.get(document.id, set())
            if 2 * shared > max(len(new), own) and same_parties:
                had = _names(chain.from_iterable(self._collection.entities_in(compared).values()))
                if had <= names or names <= had:
                    shares[path] = shared
        return next((path for path, _ in shares.most_common(1)), None)


def _names(entities: Iterable[EntityMention]) -> set[str]:
    """Not its title, which may be only the name of its file."""
    return {entity.key for entity in entities if entity.kind != "document"}


def _word_pairs(passages: Sequence[Passage]) -> set[tuple[str, str]]:
    words = chain.from_iterable(passage.text.split() for passage in passages[:_PASSAGES_COMPARED])
    return set(islice(pairwise(words), _PAIRS_COMPARED))


def _has_content(path: Path, record: FileRecord) -> bool:
    return path.is_file() and path.stat().st_size == record.size and _digest(path) == record.digest


def _digest(path: Path) -> str:
    try:
        return digest(path)
    except OSError:
        return ""  # reading it will say why
