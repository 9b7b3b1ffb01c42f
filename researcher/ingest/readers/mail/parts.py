"""What all messages have: the headers that a person sees, a body in one form or two, and attachments."""

import io
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.errors import HeaderParseError
from email.header import decode_header
from typing import Self

from researcher.core.document import Document, Table
from researcher.core.errors import UnreadableFile
from researcher.ingest.omissions.comparing import missing, warn_of_missing, warn_of_undecoded
from researcher.ingest.readers.decoding import decode
from researcher.ingest.readers.enclosures import Enclosure, enclose
from researcher.ingest.readers.html import held_in_html, html_blocks
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.readers.text import text_blocks
from researcher.ingest.structure.tree import Block, Verbatim, build_document, tidy

_ENCODED_WORDS = re.compile(
    r"=\?[\w*.:-]+\?[bq]\?[^?]*\?=(?:\s*=\?[\w*.:-]+\?[bq]\?[^?]*\?=)*", re.IGNORECASE
)
_LARGEST_ORNAMENT = 600 * 250  # a banner under a signature
_SPELLED_OUT = re.compile("[²³¹⁰-₎☐☒]")
_SYMBOL_FONT = re.compile(r"(?i)(?:font-family:|face=)\s*(?:[\"']|&quot;)?(?:symbol|wingdings)")


@dataclass(slots=True)
class Body:
    blocks: list[Block] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)  # all of its text, in no order
    is_rich: bool = False  # plain text would lose some of its meaning

    @classmethod
    def plain(cls, text: str) -> Self:
        return cls(text_blocks(text), held=[text])

    @classmethod
    def html(cls, text: str) -> Self:
        body = cls(held=list(held_in_html(text)))
        remarks = Remarks()
        with suppress(RecursionError):  # the other form will then do, or else a warning
            body.blocks = html_blocks(text, remarks)
        body.notes = remarks.added_to(Document("", [])).notes
        has_table = any(isinstance(block, Table) and block.header for block in body.blocks)
        is_spelled_out = _SYMBOL_FONT.search(text) or any(map(_SPELLED_OUT.search, body.held))
        body.is_rich = bool(has_table or body.notes or is_spelled_out)
        return body

    def add(self, other: "Body") -> None:
        self.blocks += other.blocks
        self.notes += [note for note in other.notes if note not in self.notes]
        self.held += other.held
        self.is_rich |= other.is_rich

    def or_else(self, richer: "Body") -> "Body":
        """Of two forms of one body, the plainer is cleaner, if it says as much."""
        if richer.is_rich or not self.blocks or (richer.blocks and missing(self.blocks, richer.held)[0]):
            return richer
        return self


def header_text(value: str) -> str:
    """With its encoded words decoded, each by the charset that it declares."""

    def decoded(words: re.Match[str]) -> str:
        try:
            pieces = decode_header(" ".join(words[0].split()))
            return "".join(decode(data, (charset or "").partition("*")[0]) for data, charset in pieces)
        except (HeaderParseError, UnreadableFile):
            return words[0]

    return tidy(_ENCODED_WORDS.sub(decoded, value))


def is_ornament(picture: bytes) -> bool:
    """Of the pictures that a body shows, a logo or an icon, and not a pasted page or screen."""
    from PIL import Image

    with suppress(Exception), Image.open(io.BytesIO(picture)) as opened:
        return opened.format == "GIF" or opened.width * opened.height <= _LARGEST_ORNAMENT
    return True


def mail_document(
    headers: Mapping[str, str], body: Body, attachments: Iterable[Enclosure], name: str
) -> Document:
    shown = {header: header_text(value) for header, value in headers.items()}
    lines = [Verbatim(f"{header}: {value}") for header, value in shown.items() if value]
    document = build_document([*lines, *body.blocks], name)
    document.title = shown["Subject"] or name
    document.notes += body.notes
    warn_of_missing(document, body.held)
    warn_of_undecoded(document)
    enclose(document, "attachment", attachments)
    return document
