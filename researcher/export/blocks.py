"""A page to write, whatever its format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from researcher.core.evidence import Evidence
from researcher.core.results import Answer


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int = 1  # 0 is the title


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    is_strong: bool = False
    is_aside: bool = False


@dataclass(frozen=True, slots=True)
class Quotation:
    text: str
    place: str


@dataclass(frozen=True, slots=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[tuple[str, bool]]]  # each cell's text, and whether it is unsure


Block = Heading | Text | Quotation | Grid


def quotations(answer: Answer) -> Iterator[Quotation]:
    """Each statement of it, with where that stands."""
    for claim in answer.claims:
        places = dict.fromkeys(place_of(answer.sources[n - 1], answer.file) for n in claim.sources)
        yield Quotation(claim.text, "; ".join(filter(None, places)))


def place_of(source: Evidence, within: str | None = None) -> str:
    """The sub-clause and the page, and the file unless it is the one being spoken of."""
    file = source.file or source.url or source.title
    headings = [each for each in (source.section or "").split(" > ") if each != source.title]
    parts = [file * (file != within), " > ".join(headings[-2:]), f"p. {source.page}" * bool(source.page)]
    retrieved = [f"retrieved {source.retrieved_at[:10]}"] if source.retrieved_at else []
    notes = "; ".join([*retrieved, *source.notes])
    return ", ".join(filter(None, parts)) + (f" ({notes})" if notes else "")


def percent(confidence: float | None) -> str:
    return "" if confidence is None else f"{int(100 * confidence)}%"
