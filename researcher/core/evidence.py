"""Evidence: verbatim text and where it came from. Every agent returns this and nothing else."""

from dataclasses import dataclass
from typing import Literal

from researcher.core.document import Form
from researcher.core.positions import Box, Span

# Why a passage is here: it matches the question, it is a section or document asked for by name,
# a match refers to it, it is a link in a chain of entities, or it is already the answer (a sum, a summary).
# A remark is no source, but a line to end the answer with.
Role = Literal["match", "section", "reference", "hop", "result", "remark"]  # stored runs have "reference"
# How a passage stands on the date asked about. "unclear": it conflicts with another, in no known order.
Standing = Literal["current", "superseded", "upcoming", "draft", "unclear"]


@dataclass(frozen=True, slots=True)
class Coverage:
    """How many documents were read for a list, of those that it could draw on."""

    read: int
    of: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    kind: str = "document"  # "document", "web", or a specialist's own word
    text: str
    title: str = ""
    collection: str | None = None
    file: str | None = None  # relative to the folder that was indexed, with "/"
    path: str | None = None
    url: str | None = None
    page: int | None = None
    section: str | None = None
    score: float = 0.0  # 0 to 1, comparable within one search
    retrieved_at: str | None = None
    notes: tuple[str, ...] = ()  # shown beside the source: "read by OCR", "replaced on 2026-03-01"
    read_by: str | None = None  # the vision model whose words these are; they have no spans or boxes
    form: Form = "text"  # a table's text is its header line, then whole rows
    spans: tuple[Span, ...] = ()  # of the words quoted, or in a search of the whole passage
    boxes: tuple[Box, ...] = ()  # the same words on a PDF's pages
    short: str | None = None  # of a result, or of the remark that ends a list: its value alone
    said: str = ""  # of a result: what the answer says in place of its text
    coverage: Coverage | None = None  # of the remark that ends a list
    role: Role = "match"
    standing: Standing = "current"
    effective: str | None = None  # the ISO date from which the text applies
    clause: int | None = None  # shared by the versions of one statement, within a collection
    passage_id: int | None = None
    document_id: int | None = None
    # How it was found. Ranking works on hits of its own, and fills these in once it has done.
    asked: str | None = None  # the part of the question that it has to answer, where that is not all of it
    side: int = 0  # which side of a comparison it is for
    about: str = ""  # the question's names that its document or a hop ties it to, though it doesn't say them
    via: str | None = None  # the name that led here, for a hop
    signals: tuple[tuple[str, float], ...] = ()  # what put it at this rank

    @property
    def heading(self) -> str:
        """The nearest one that has words, not only a clause's number."""
        headings = (self.section or "").split(" > ")
        return next((each for each in reversed(headings) if any(map(str.isalpha, each))), headings[-1])

    @property
    def origin(self) -> str:
        """The file or URL, with its page and section."""
        page = f"p. {self.page}" if self.page else None
        return ", ".join(filter(None, (self.file or self.url or self.title, page, self.section)))
