"""Where words stand: in a document's text, and on its pages."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """Offsets into the text that `research show` gives."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Box:
    """Fractions of a PDF page as it is displayed, from its top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


def boxes_within(layout: bytes, span: Span) -> list[Box]:
    """One for each printed line, around those of its words that lie in the span."""
    raise NotImplementedError
