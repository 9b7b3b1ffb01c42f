"""What every reader gives, and the passages cut from it."""

from dataclasses import dataclass, field
from typing import Literal

Form = Literal["text", "table"]
# The PDF lines that a text was read from, in its order: each one's text as printed, its page, and its
# words as `positions` packs them.
Printed = tuple[tuple[str, int, bytes], ...]


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    page: int | None = None
    printed: Printed = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class Table:
    header: tuple[str, ...]  # empty when the table has none
    rows: tuple[tuple[str, ...], ...]
    page: int | None = None
    caption: str = ""  # only one that the file itself gives it
    printed: Printed = field(default=(), repr=False)  # cell by cell


@dataclass(slots=True)
class Section:
    """A node of the section tree. The tree is a list in reading order, nested by `level`."""

    label: str = ""  # the number alone, as printed: "3", "III", "12.2", "B"
    title: str = ""
    heading: str = ""  # as printed: "Article 3 Termination"
    level: int = 0  # 0 is the text before the first heading
    page: int | None = None
    blocks: list[Paragraph | Table] = field(default_factory=list)
    printed: Printed = field(default=(), repr=False)  # of the heading


@dataclass(slots=True)
class Document:
    title: str
    sections: list[Section]
    notes: list[str] = field(default_factory=list)  # shown beside each source: "has pending tracked changes"
    warnings: list[str] = field(default_factory=list)  # each a cause, then a fix; they are stored
    ocr_pages: set[int] = field(default_factory=set)
    url: str | None = None  # set for a cached web page alone
    retrieved_at: str | None = None
    # Pages that only an eye can read in full: charts, diagrams, and scans that OCR could not read well.
    pictured_pages: set[int] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Outline:
    """A document without its text. Each section is its label, title, heading, level and page."""

    title: str
    sections: list[tuple[str, str, str, int, int | None]]
    notes: list[str]
    warnings: list[str]
    url: str | None
    retrieved_at: str | None

    @classmethod
    def of(cls, document: Document) -> "Outline":
        sections = [(s.label, s.title, s.heading, s.level, s.page) for s in document.sections]
        return cls(
            document.title, sections, document.notes, document.warnings, document.url, document.retrieved_at
        )


@dataclass(frozen=True, slots=True)
class Passage:
    """A verbatim stretch of a document, one paragraph to a line.

    A table passage is its header line, then whole rows, with " | " between cells.
    """

    text: str
    section: int  # the position in `Document.sections` of the deepest section that holds all of it
    headings: tuple[str, ...] = ()  # the path to that section, outermost first
    page: int | None = None
    kind: Form = "text"
    ocr: bool = False
    # Each stretch that it shares with the document's text: its offset here, its offset there, and its length.
    runs: tuple[tuple[int, int, int], ...] = ()
    layout: bytes = b""  # where its words stand on PDF pages, for `positions.boxes_within`
    table: int | None = None  # which of the document's tables it is a part of
    read_by: str | None = None  # the vision model whose words these are


@dataclass(frozen=True, slots=True)
class PlacedTable:
    """A table's cells, and where it stands in its document."""

    caption: str  # its own, then the lines just above it that are not sentences, one to a line
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    section: int
    page: int | None
    start: int  # in the document's text
    end: int
