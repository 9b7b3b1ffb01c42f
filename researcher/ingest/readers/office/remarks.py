"""What a reader has to say beside a document's text."""

import re

from researcher.core.document import Document
from researcher.ingest.readers.formatting import STRUCK
from researcher.ingest.structure.tree import append_section, tidy

PENDING_CHANGES = "has pending tracked changes"
HIDDEN = "has hidden text, which is not read"

_NOTHING_LEFT = {
    STRUCK: "all of its text is struck out, and such text is not read.",
    HIDDEN: "all of its text is hidden, and such text is not read.",
}


class Remarks:
    def __init__(self) -> None:
        self.margins: list[str] = []  # headers and footers
        self._comments: list[str] = []
        self._notes: dict[str, None] = {}
        self._warnings: dict[str, None] = {}

    def note(self, text: str) -> None:
        self._notes[text] = None

    def warn(self, text: str) -> None:
        self._warnings[tidy(text)] = None

    def unread(self, what: str) -> None:
        self.warn(f"{what} is not read. If it matters, index a copy saved as PDF.")

    def comment(self, author: str | None, text: str, place: str = "") -> None:
        if text.strip():
            self._comments.append(
                f"Comment by {tidy(author or '') or 'a reader'}{place and f' on {place}'}: {text}"
            )

    def added_to(self, document: Document) -> Document:
        if not document.sections:
            document.warnings += [_NOTHING_LEFT[note] for note in self._notes if note in _NOTHING_LEFT]
        append_section(document, "Headers and footers", filter(_has_words, self.margins))
        append_section(document, "Comments", self._comments)
        document.notes += self._notes
        document.warnings += self._warnings
        return document


def _has_words(text: str) -> bool:
    return not re.fullmatch(r"(?i)(?:page|of|[\W\d])*", text)
