"""Where a quotation stands: its offsets in the document's text, and its boxes on a PDF's pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from researcher.core.document import Passage
from researcher.core.evidence import Evidence
from researcher.core.positions import Span, boxes_within
from researcher.store.collection import Collection

_BREAK = 2  # the most characters between two paragraphs of a document's text


def located(collections: Sequence[Collection], source: Evidence, quotations: Sequence[str] = ()) -> Evidence:
    """With the spans of the quotations, or else of all its text. What has no known place gets none."""
    collection = next((each for each in collections if each.name == source.collection), None)
    if not collection or not source.passage_id or source.spans:
        return source
    passages = _passages_under(collection, source)
    stretches = _stretches(passages)
    spans = list(_spans(stretches, source.text))
    if quotations:
        # Only within its own text: it may be one clause of a passage whose others use the same words.
        own = [_cut(stretches, span) for span in spans]
        spans = sorted({span for each in quotations for span in _spans(own, each)}, key=lambda s: s.start)
    boxes = (box for span in spans for passage in passages for box in boxes_within(passage.layout, span))
    return replace(source, spans=tuple(spans), boxes=tuple(dict.fromkeys(boxes)))


def _passages_under(collection: Collection, source: Evidence) -> list[Passage]:
    """Its own, and those that follow where it is a section joined from several."""
    first = source.passage_id or 0
    own = collection.passages([first]).values()
    if all(source.text in stored.passage.text for stored in own):
        return [stored.passage for stored in own]
    following = [p.passage for p in collection.passages_of(source.document_id or 0) if p.id >= first]
    return [*following[:1], *takewhile(lambda p: p.text.partition("\n")[0] in source.text, following[1:])]


def _stretches(passages: Sequence[Passage]) -> list[tuple[int, str]]:
    """The parts of the document's text that the passages show, each with its offset."""
    runs = sorted((there, p.text[here : here + length]) for p in passages for here, there, length in p.runs)
    stretches: list[tuple[int, str]] = []
    for offset, text in runs:
        start, known = stretches[-1] if stretches else (0, "")
        if not stretches or offset > start + len(known) + _BREAK:
            stretches.append((offset, text))
        else:
            stretches[-1] = (
                start,
                known.ljust(offset - start, "\n") + text[max(0, start + len(known) - offset) :],
            )
    return stretches


def _cut(stretches: Sequence[tuple[int, str]], span: Span) -> tuple[int, str]:
    offset, text = max(stretch for stretch in stretches if stretch[0] <= span.start)
    return span.start, text[span.start - offset : span.end - offset]


def _spans(stretches: Sequence[tuple[int, str]], quotation: str) -> Iterator[Span]:
    """One, unless its lines stand apart in the document, as a table's repeated header and its rows do."""
    span = None
    for line in quotation.split("\n"):
        if found := _find(stretches, line, span.end if span else 0):
            if span and found.start > span.end + _BREAK:
                yield span
                span = None
            span = Span((span or found).start, found.end)
    if span:
        yield span


def _find(stretches: Sequence[tuple[int, str]], text: str, after: int) -> Span | None:
    """As a whole line if it is one, since the row "1 | 5" is also the end of the row "11 | 5"."""
    for edge in ("\n", "") if (text := text.strip()) else ():
        for offset, stretch in stretches:
            if (at := f"{edge}{stretch}{edge}".find(f"{edge}{text}{edge}", max(0, after - offset))) >= 0:
                return Span(offset + at, offset + at + len(text))
    return None
