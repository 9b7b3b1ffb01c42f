"""What goes into a store, and comes out of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from researcher.core.document import Outline, Passage, PlacedTable

PARTY_TO = "party to"  # the link from a party to its contract


@dataclass(frozen=True, slots=True)
class ReadWarning:
    """Something that a reader dropped or doubted."""

    text: str
    pages: tuple[int, ...] = ()  # whose passages it concerns; with none, it concerns them all


@dataclass(frozen=True, slots=True)
class StoredDocument:
    id: int  # kept when the file is changed, renamed or moved
    path: str
    file: str
    title: str
    notes: tuple[str, ...]
    url: str | None
    retrieved_at: str | None
    passage_ids: range  # in reading order; an id is never used again for other text
    has_sections: bool  # whether a heading divides its passages
    warnings: tuple[ReadWarning, ...] = ()


@dataclass(frozen=True, slots=True)
class StoredPassage:
    id: int
    document_id: int
    passage: Passage
    vector: bytes | None  # half-precision and little-endian; None until it is embedded


@dataclass(frozen=True, slots=True)
class Picture:
    """A page for a vision model to read."""

    page: int
    image: str | None = None  # the hash of the page as rendered, once it has been
    read_by: str | None = None  # the model whose reading the document has taken in
    problem: str | None = None  # why the last try failed
    tried: str | None = None  # stands for what must change before it is tried again


@dataclass(frozen=True, slots=True)
class PageReading:
    image: str
    model: str
    text: str
    whole: bool  # False where it was cut at the limit


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class FileRecord:
    """A file as it was when last tried. With both `digest` and `problem`, its last good text is kept."""

    path: str
    size: int
    modified: int
    digest: str | None
    reading: str
    problem: str | None = None
    pictures: tuple[Picture, ...] = ()


class Card(NamedTuple):
    """The terms that a question may call a document by."""

    title: list[str]
    opening: list[str]  # its first lines, where the parties, the kind and the period stand
    names: list[str]  # the names and years that it uses most


@dataclass(frozen=True, slots=True)
class StoredMention:
    key: str
    kind: str
    text: str
    uses: int


class EntityMention(NamedTuple):
    passage_id: int
    key: str
    name: str
    kind: str


class Link(NamedTuple):
    passage_id: int
    subject: str
    relation: str
    object: str


@dataclass(frozen=True, slots=True)
class Edition:
    """Dates are in ISO form. `target` is the sentence that names the document which it changes."""

    made: str | None
    effective: str | None
    draft: bool
    relation: str
    target: str

    @property
    def since(self) -> str | None:
        return self.effective or self.made

    @property
    def facts(self) -> list[str]:
        stated = {f"dated {self.made}": self.made, f"takes effect {self.effective}": self.effective}
        return [
            fact
            for fact, holds in (stated | {"a draft": self.draft, self.target: self.target}).items()
            if holds
        ]


@dataclass(frozen=True, slots=True)
class Descent:
    later: int
    relation: str  # "amends", "may amend", "replaces", or "rivals" for two editions in no known order
    earlier: int
    effective: str | None


@dataclass(frozen=True, slots=True)
class Version:
    clause: int
    place: int | None
    passage_id: int
    text: str
    effective: str | None


@dataclass(frozen=True, slots=True)
class Change:
    episode: str
    path: str
    file: str
    action: str
    facts: Sequence[str]


@dataclass(frozen=True, slots=True)
class Prepared:
    """All that is stored of one document. An entity's `passage_id` is a position in `passages` here."""

    outline: Outline
    passages: list[Passage]
    tables: list[PlacedTable]
    vector_keys: list[bytes]  # a hash of each passage's text to embed, so that one text is embedded once
    keywords: list[tuple[str, str, str]]  # the terms of each passage's title, headings and text
    card: Card
    mentions: list[StoredMention]
    entities: list[EntityMention]
    links: list[Link]
    edition: Edition
    warnings: tuple[ReadWarning, ...] = ()
    pictured_pages: tuple[int, ...] = ()  # kept with its `FileRecord`


class Extracted(NamedTuple):
    """What a copy needs of a document, and no question does."""

    vector_keys: list[bytes]
    keywords: list[tuple[str, str, str]]
    mentions: list[StoredMention]
    links: list[Link]


class StoredCell(NamedTuple):
    """What `each` found for one question in one document."""

    document_id: int
    question: str
    state: str  # stands for all else that it depends on
    content: str


class Move(NamedTuple):
    old: str
    path: str
    file: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Update:
    """Changes that are stored together or not at all, in the order of these fields."""

    meta: dict[str, str] = field(default_factory=dict)
    roots: dict[Path, list[str] | None] = field(
        default_factory=dict
    )  # with what each excludes; None drops it
    dropped: Sequence[str] = ()  # paths
    moves: Sequence[Move] = ()
    documents: Sequence[tuple[str, str, Prepared]] = ()  # each under its path and its file's name
    ids: dict[str, tuple[int, int]] = field(
        default_factory=dict
    )  # of a copy, and of its first passage, by path
    files: Sequence[FileRecord] = ()
    skipped: Sequence[Skipped] | None = None  # in place of all the earlier ones
    readings: Sequence[PageReading] = ()
    changes: Sequence[Change] = ()


@dataclass(frozen=True, eq=False)
class Catalogue:
    """What is known of a collection's documents without their text, at one moment."""

    revision: object
    meta: dict[str, str]
    roots: dict[Path, list[str]]  # the folders and files that were indexed, with the globs that each excludes
    documents: dict[int, StoredDocument]  # in the order of their file names
    passage_count: int
    titled: dict[str, list[int]]  # the documents, by the entity key of their title
    parties: dict[int, frozenset[str]]  # of those documents that name any
    editions: dict[int, Edition]
    lineage: list[Descent]
    clauses: dict[int, list[Version]]  # each with its versions, from the first
    derived: dict[object, object] = field(default_factory=dict)  # see `Collection.cached`


class Unembedded(NamedTuple):
    id: int
    key: bytes
    title: str
    passage: Passage
    among: int  # how many passages its document has


class Thread(NamedTuple):
    name: str
    at: str
    turns: int
    question: str
