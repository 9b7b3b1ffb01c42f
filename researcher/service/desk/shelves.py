"""The library: collections, their documents, what was skipped or doubted, and folders to choose from."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from researcher.core.call import current_call
from researcher.core.errors import Missing, ResearcherError, Unreachable, UsageError
from researcher.core.plain_text import plain
from researcher.ingest.reading import SUFFIXES
from researcher.resources import Resources
from researcher.service.desk.listing import Listing, listing
from researcher.store.collection import Collection
from researcher.store.interface import Right
from researcher.store.library import checked_name
from researcher.store.mounts import is_elsewhere
from researcher.store.records import StoredDocument
from researcher.store.uploads import Uploads

_MOST_FOLDERS = 500


@dataclass(frozen=True, slots=True, kw_only=True)
class Shelf:
    name: str
    documents: int = 0
    passages: int = 0
    not_embedded: int = 0
    problems: int = 0
    folders: tuple[str, ...] = ()  # but that of the uploads
    apart: bool = False
    right: Right | None = None  # where it is shared
    damage: str | None = None


@dataclass(frozen=True, slots=True)
class Shelved:
    collection: str
    id: int
    file: str
    path: str
    title: str
    passages: int
    warnings: int
    uploaded: bool


@dataclass(frozen=True, slots=True)
class Problem:
    kind: Literal["skipped", "doubtful"]
    file: str
    path: str
    reason: str
    document: int | None = None
    uploaded: bool = False


@dataclass(frozen=True, slots=True)
class Folder:
    path: str
    parent: str | None
    folders: list[tuple[str, str]]  # each one's name and path
    readable_files: int


def document_in(resources: Resources, name: str, id: int) -> tuple[Collection, StoredDocument]:
    library = resources.library()
    if name not in library.names() or id not in library.open(name).documents:
        raise Missing("that document is no longer in the library.")
    return library.open(name), library.open(name).documents[id]


class Shelves:
    def __init__(self, resources: Resources) -> None:
        self._resources, self._uploads = resources, Uploads(resources.settings.home)

    def all(self) -> list[Shelf]:
        library = self._resources.library()
        damaged = library.damaged()
        return [
            Shelf(name=name, damage=str(damaged[name]))
            if name in damaged
            else self._shelf(library.open(name))
            for name in library.names()
        ]

    def outage(self) -> str | None:
        return next((str(x) for x in self._resources.library().unread() if isinstance(x, Unreachable)), None)

    def in_play(self) -> list[str]:
        with suppress(ResearcherError):  # a question will say what is wrong
            return [each.name for each in self._resources.library().for_question()]
        return []

    def documents(self, names: Sequence[str], query: str, offset: int) -> Listing[Shelved]:
        library = self._resources.library()
        chosen = [library.open(name) for name in names] or library.own()
        held = ((each.name, document) for each in chosen for document in each.documents.values())
        found = listing(held, offset, query, lambda each: f"{each[1].file} {each[1].title}")
        return Listing([self._shelved(*each) for each in found.items], found.total)

    def problems(self, name: str, query: str, offset: int) -> Listing[Problem]:
        found = self._resources.library().open(name).cached(_problems)
        own = listing(found, offset, query, lambda each: f"{each.file} {each.reason}")
        return Listing([replace(x, uploaded=self._uploads.holds(x.path)) for x in own.items], own.total)

    def watched(self) -> list[str]:
        return self._resources.notebook.watched()

    def watch(self, name: str, *, on: bool) -> None:
        self._resources.notebook.watch(self._resources.library().known(name) if on else name, on=on)

    def folder(self, path: str) -> Folder:
        """The names of the folders in it, so that a person can walk to theirs."""
        place = _typed(path) if path else Path.home()
        try:
            entries = [each for each in os.scandir(place) if not each.name.startswith(".")]
        except OSError as error:
            raise UsageError(f"cannot open {path}: {error.strerror}. Choose another folder.") from None
        inner = [(x.name, x.path) for x in entries if os.path.isdir(x) and plain(x.path) == x.path]  # noqa: PTH112 - Path's own raises
        return Folder(
            str(place),
            None if place.parent == place else str(place.parent),
            sorted(inner, key=lambda each: each[0].casefold())[:_MOST_FOLDERS],
            sum(Path(each.name).suffix.lower() in SUFFIXES for each in entries),
        )

    def to_add(self, path: str, collection: str | None) -> Path:
        """Checked now, while the person can still put it right."""
        if collection is not None:
            checked_name(collection)
        if not path.strip() or not os.path.lexists(place := _typed(path)):
            raise UsageError(f"there is no file or folder at {path!r}. Check the path.")
        return place

    def _shelf(self, collection: Collection) -> Shelf:
        return Shelf(
            name=collection.name,
            documents=len(collection.documents),
            passages=collection.catalogue.passage_count,
            not_embedded=collection.cached(_not_embedded),
            problems=len(collection.cached(_problems)),
            folders=tuple(
                str(root)
                for root in collection.roots
                if not (self._uploads.holds(root) or is_elsewhere(root))
            ),
            apart=collection.apart,
            right=collection.store.sharing.right if collection.store.sharing else None,
        )

    def _shelved(self, name: str, document: StoredDocument) -> Shelved:
        about = len(document.passage_ids), len(document.warnings), self._uploads.holds(document.path)
        return Shelved(name, document.id, document.file, document.path, document.title, *about)


def _typed(path: str) -> Path:
    """A file manager's "Copy as path" adds quotes."""
    try:
        return current_call().locate(path.strip().strip("\"'")).resolve()
    except (RuntimeError, ValueError):
        raise UsageError(f"{path!r} is not a path. Check it, or choose the folder from the list.") from None


def _not_embedded(collection: Collection) -> int:
    return collection.store.count_unembedded()


def _problems(collection: Collection) -> list[Problem]:
    return [Problem("skipped", x.file, x.path, x.reason) for x in collection.store.skipped()] + [
        Problem("doubtful", document.file, document.path, warning.text, document.id)
        for document in collection.documents.values()
        for warning in document.warnings
    ]
