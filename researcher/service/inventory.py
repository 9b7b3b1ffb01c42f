"""`list` and `changes`: what a collection holds, and how it came to."""

from dataclasses import dataclass
from pathlib import Path

from researcher.store.collection import Collection


@dataclass(frozen=True, slots=True)
class FileWarning:
    file: str
    warning: str


@dataclass(frozen=True, slots=True)
class SkippedFile:
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class PicturedPage:
    file: str
    page: int
    read_by: str | None  # None until a vision model has read it
    problem: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class CollectionInfo:
    name: str
    documents: int
    passages: int
    not_embedded: int
    embedder: str | None
    apart: bool
    shared: bool = False  # it is in the team's database
    paths: tuple[Path, ...]  # those that were given to `index`
    files: tuple[str, ...]
    warnings: tuple[FileWarning, ...]
    skipped: tuple[SkippedFile, ...]
    pictures: tuple[PicturedPage, ...]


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
    documents, skipped = collection.documents.values(), collection.store.skipped()
    names = {each.path: each.file for each in documents} | {each.path: each.file for each in skipped}
    records = collection.store.files()
    return CollectionInfo(
        name=collection.name,
        documents=len(files),
        passages=collection.catalogue.passage_count,
        not_embedded=collection.store.count_unembedded(),
        embedder=collection.embedder,
        apart=collection.apart,
        shared=collection.is_shared,
        paths=tuple(collection.roots),
        files=files,
        warnings=tuple(FileWarning(d.file, each.text) for d in documents for each in d.warnings),
        skipped=tuple(SkippedFile(each.file, each.reason) for each in skipped),
        pictures=tuple(
            PicturedPage(file, each.page, each.read_by, each.problem)
            for path, file in names.items()
            if path in records
            for each in records[path].pictures
        ),
    )


def files_in(collection: Collection) -> list[ListedFile]:
    return [ListedFile(collection.name, d.file, d.title) for d in collection.documents.values()]


def changes_in(collection: Collection, since: str) -> list[FileChange]:
    return [
        FileChange(collection.name, c.episode, c.path, c.file, c.action, tuple(c.facts))
        for c in collection.store.changes(since)
    ]
