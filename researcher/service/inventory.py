"""`list` and `changes`: what a collection holds, and how it came to."""

from dataclasses import dataclass
from pathlib import Path

from researcher.store.collection import Collection


@dataclass(frozen=True, slots=True, kw_only=True)
class CollectionInfo:
    name: str
    documents: int
    passages: int
    not_embedded: int
    embedder: str | None
    apart: bool
    paths: tuple[Path, ...]  # those that were given to `index`
    files: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ListedFile:
    collection: str
    file: str
    title: str


@dataclass(frozen=True, slots=True)
class FileChange:
    collection: str
    episode: str  # when the indexing run began
    path: str
    file: str
    action: str
    facts: tuple[str, ...]


def described(collection: Collection) -> CollectionInfo:
    files = tuple(listed.file for listed in files_in(collection))
    return CollectionInfo(
        name=collection.name,
        documents=len(files),
        passages=collection.catalogue.passage_count,
        not_embedded=collection.store.count_unembedded(),
        embedder=collection.embedder,
        apart=collection.apart,
        paths=tuple(collection.roots),
        files=files,
    )


def files_in(collection: Collection) -> list[ListedFile]:
    return [ListedFile(collection.name, d.file, d.title) for d in collection.documents.values()]


def changes_in(collection: Collection, since: str) -> list[FileChange]:
    return [
        FileChange(collection.name, c.episode, c.path, c.file, c.action, tuple(c.facts))
        for c in collection.store.changes(since)
    ]
