"""What a store must do. Each call may be a round trip to a server, so each takes a batch.

A store is safe to share between threads and processes. Readers wait neither for a writer nor for one
another, and see a document whole or not at all. An id that is gone is left out of a result.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from researcher.core.document import PlacedTable, Section
from researcher.core.errors import Unreachable
from researcher.core.runs import StoredRun
from researcher.store.origins import Origins
from researcher.store.probes import Count, Keywords, Near, Ranking
from researcher.store.records import (
    Card,
    Catalogue,
    Change,
    Descent,
    EntityMention,
    Extracted,
    FileRecord,
    Link,
    PageReading,
    Skipped,
    StoredCell,
    StoredMention,
    StoredPassage,
    Thread,
    Unembedded,
    Update,
    Version,
)
from researcher.store.sightings import Sightings
from researcher.store.traces import Traces

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver

THREAD, DEEP = "thread:", "deep:"  # what a checkpoint's thread id begins with
Right = Literal["owner", "writer", "reader"]
Finding = tuple[Literal["ok", "note", "fail"], str, str]  # of a check: its state, what was seen, and the fix


class CollectionReader(Protocol):
    name: str

    def catalogue(self) -> Catalogue:
        """The same object for as long as nothing has changed."""

    def passages(self, ids: Sequence[int]) -> dict[int, StoredPassage]: ...

    def sections(self, document_ids: Sequence[int]) -> dict[int, list[Section]]:
        """Each tree without its text. `Passage.section` is an index into it."""

    def tables(self, document_ids: Sequence[int]) -> dict[int, list[PlacedTable]]:
        """`Passage.table` is an index into its document's."""

    def search(self, probes: Sequence[Keywords | Near]) -> list[Ranking]: ...

    def count(self, probes: Sequence[Count]) -> list[int]: ...

    def cards(self, document_ids: Sequence[int]) -> dict[int, Card]: ...

    def card_holders(self, terms: Sequence[str]) -> dict[str, set[int]]:
        """For each term, the documents whose card has it."""

    def mentions(self, keys: Sequence[str] | None) -> list[StoredMention]:
        """With these keys, or all. Each has its uses in all documents."""

    def entities(self, *, passage_ids: Sequence[int] = (), keys: Sequence[str] = ()) -> list[EntityMention]:
        """Those in the passages, and those with the keys."""

    def entity_keys(self, phrases: Sequence[str]) -> dict[str, list[str]]:
        """For each phrase, the keys that hold it as whole words."""

    def links(self, *, keys: Sequence[str] = (), relation: str | None = None) -> list[Link]:
        """Those from or to the keys, or else all of one relation."""

    def best_linked(self, limit: int) -> list[EntityMention]:
        """One mention of each of the entities with the most links, the most first."""

    def extracted(self, document_ids: Sequence[int]) -> dict[int, Extracted]: ...

    def files(self, paths: Sequence[str] | None = None) -> dict[str, FileRecord]: ...

    def skipped(self) -> list[Skipped]:
        """In the order of their names. One goes when its path is dropped."""

    def readings(self, images: Sequence[str]) -> list[PageReading]:
        """By any model, the oldest first. They outlast their files, until `erase`."""

    def has_readings(self) -> bool: ...

    def changes(self, since: str = "") -> list[Change]: ...

    def finds(self, since: str = "") -> dict[str, list[str]]:
        """The paths of the web pages retrieved at or after an ISO time, by query, the latest first."""

    def cells(self, document_ids: Sequence[int]) -> list[StoredCell]: ...

    def has_vectors(self) -> bool: ...

    def count_unembedded(self) -> int: ...

    def unembedded(self, after: int, limit: int, path: str | None = None) -> list[Unembedded]:
        """The next passages that have no vector, by id: of one document, or of all."""


class Queue(Protocol):
    """One run's part in the files that wait for any machine. What it claims is its own while it lives."""

    def offer(self, sizes: Mapping[str, int], under: Sequence[Path]) -> None:
        """All that need reading in those folders, in place of what waited there."""

    def claim(self, paths: Sequence[str]) -> tuple[str | None, set[str]]:
        """The first of them that is free, and the others that are not yet done."""

    def finish(self, path: str, update: Update) -> bool:
        """Stores it, unless the claim has passed to another run."""


class Sharing(Protocol):
    """What only a shared collection has."""

    right: Right

    def require(self, right: Right) -> None:
        """Raises `Forbidden`, before any work. The server would refuse anyway."""

    def members(self) -> dict[str, Right]: ...

    def grant(self, rights: Mapping[str, Right | None]) -> None: ...

    def mount(self, root: Path, place: Path) -> None:
        """This machine has that root at `place`."""

    def sightings(self) -> Sightings: ...

    def queue(self) -> AbstractContextManager[Queue]: ...

    def queued(self) -> dict[str, int]:
        """Each file's size."""

    def note_sending(self, what: str) -> None:
        """In the log of what left."""


class CollectionStore(CollectionReader, Protocol):
    @property
    def sharing(self) -> Sharing | None: ...

    def indexing(self, on_wait: Callable[[], None]) -> AbstractContextManager[None]:
        """Held by one indexing run or removal at a time. `on_wait` is called if another has it."""

    def apply(self, update: Update) -> None:
        """A document keeps its id when it is stored again or moved.

        Its changes follow a move, and it takes the place of any document that was at its new path.
        """

    def add_vectors(self, vectors: Mapping[bytes, bytes]) -> None:
        """By their passages' keys."""

    def use_embedder(self, name: str) -> None:
        """Drops every vector."""

    def drop_unused_vectors(self) -> None: ...

    def set_timeline(self, lineage: Sequence[Descent], versions: Sequence[Version]) -> None: ...

    def set_finds(self, paths: Mapping[str, Sequence[str]]) -> list[str]:
        """Each query's pages, in place of its earlier ones. Returns those that no query has any more."""

    def keep_cell(self, cell: StoredCell, passage_ids: Sequence[int]) -> None:
        """In place of its document's last for that question. It lasts only while all those passages do."""

    def is_settled(self) -> bool:
        """Whether no passage or vector has come or gone since `settle`."""

    def settle(self, seen: Catalogue | None = None) -> None:
        """Bring whatever speeds a search up to date. What was written after `seen` stays unsettled."""

    def erase(self, paths: Sequence[str]) -> None:
        """Forget these files' changes, and leave no trace of anything that has been dropped.

        That takes every reading whose image no file has.
        """


class History(Protocol):
    """Past runs, conversations and paused research."""

    @property
    def checkpoints(self) -> "BaseCheckpointSaver[str]": ...

    def save(self, run: StoredRun) -> None: ...

    def find(self, id: str) -> StoredRun | None: ...

    def get(self, name: str) -> StoredRun:
        """By its id, the start of its id, or "last"."""

    def runs(self, terms: Sequence[str] = (), since: str = "") -> Iterator[StoredRun]:
        """Those that have all of the terms, the latest first."""

    def threads(self) -> list[Thread]: ...

    def openings(self) -> dict[str, str]:
        """The first question of each thread."""

    def turns(self, thread: str) -> list[StoredRun]:
        """The earliest first. A thread that is named after a run begins with that run."""

    def note_turn(self, name: str, at: str, question: str) -> None:
        """Also drops the thread's earlier checkpoints, since the latest holds all that is needed."""

    def drop_checkpoints(self, thread_id: str) -> None: ...

    def delete_thread(self, name: str) -> None: ...

    def purge(self, traces: Traces) -> int:
        """Delete and count the runs that hold or name these files. Their threads and checkpoints go too."""

    def close(self) -> None: ...


class Store(Protocol):
    """A workspace's collections."""

    def listing(self) -> tuple[list[str], Unreachable | None]:
        """Their names, and why shared ones may be missing."""

    def arranging(self, on_wait: Callable[[], None]) -> AbstractContextManager[None]:
        """Held while paths are given to collections, or removed. Take it before any `indexing`."""

    def open(self, name: str) -> CollectionStore:
        """Made if it isn't there. This, or any later call, may raise `DamagedStore`."""

    def origins(self, name: str) -> Origins:
        """Of a damaged collection, as far as they can be told."""

    def is_sound(self, name: str) -> bool:
        """Reads all of it."""

    def replace_damaged(self, name: str, on_wait: Callable[[], None]) -> Path | None:
        """With an empty collection of the same origins. Returns where what was left of it is kept."""

    def kept_damaged(self, name: str) -> list[Path]:
        """The files that `replace_damaged` has kept."""

    def delete(self, name: str, on_wait: Callable[[], None] = ..., only_if: Callable[[], bool] = ...) -> None:
        """Waits for its `indexing`, then asks `only_if`. It may be damaged, or half deleted."""

    def draft(self, name: str) -> CollectionStore:
        """One that is being copied in, and is not listed until it is published."""

    def publish(self, name: str) -> None: ...

    def has_web_cache(self) -> bool: ...

    def web_cache(self) -> CollectionStore: ...

    def close(self) -> None: ...


class Team(Protocol):
    """The shared collections that one login may read."""

    @property
    def address(self) -> str:
        """With no password."""

    def names(self) -> list[str]: ...

    def open(self, shared_name: str, name: str) -> CollectionStore:
        """One that `names` has given, under this workspace's name for it."""

    def draft(self, name: str) -> CollectionStore: ...

    def publish(self, name: str) -> None: ...

    def delete(self, name: str) -> None: ...

    def check_roles(self, roles: Sequence[str]) -> None: ...

    def examine(self) -> dict[str, Finding]: ...

    def close(self) -> None: ...
