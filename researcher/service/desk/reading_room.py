"""A document laid out for reading, from its passages alone, since its file may be changed or elsewhere."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from researcher.core.document import Passage, Section
from researcher.core.positions import Box, Span, boxes_within

_SHEET_CHARS = 12_000  # of a document that has no pages


@dataclass(slots=True)
class Line:
    """A paragraph, a heading or a table's row."""

    start: int  # in the document's text
    text: str
    kind: Literal["text", "heading", "row"]
    sheet: int
    table: int | None = None
    level: int = 0
    read_by: str | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Entry:
    """Of the outline."""

    heading: str
    level: int
    sheet: int
    start: int


class LaidOut:
    def __init__(self, passages: Sequence[Passage], sections: Sequence[Section]) -> None:
        self.has_pages = any(passage.page for passage in passages)
        self.lines: list[Line] = []
        self.outline: list[Entry] = []
        self._sections, self._next_section = sections, 0
        self._layouts: list[tuple[int, int, bytes]] = []
        for passage in passages:
            self._add(passage)
        self._starts = [line.start for line in self.lines]
        self.sheets = max((line.sheet for line in self.lines), default=1)

    def lines_in(self, span: Span) -> list[Line]:
        first, last = bisect_right(self._starts, span.start), bisect_right(self._starts, span.end - 1)
        return [line for line in self.lines[max(0, first - 1) : last] if line.end > span.start]

    def words_in(self, span: Span) -> list[str]:
        """Line by line."""
        return [x.text[max(0, span.start - x.start) : span.end - x.start] for x in self.lines_in(span)]

    def find(self, text: str, near: int) -> Span | None:
        """Where one line's worth of text stands: of several places, the nearest to an offset."""
        starts = [line.start + at for line in self.lines if (at := line.text.find(text)) >= 0]
        start = min(starts, key=lambda start: (start < near, abs(start - near)), default=None)
        return None if start is None else Span(start, start + len(text))

    def boxes(self, span: Span) -> list[Box]:
        met = (layout for start, end, layout in self._layouts if start < span.end and span.start < end)
        return list(dict.fromkeys(box for layout in met for box in boxes_within(layout, span)))

    def _add(self, passage: Passage) -> None:
        pieces = list(self._new_in(passage))
        if pieces and passage.kind == "table":
            self._enter_up_to(passage, pieces[0][0])
        for start, text in pieces:
            last = self.lines[-1] if self.lines else None
            sheet = self._sheet(passage, start)
            if last and passage.kind == last.kind == "text" and last.sheet == sheet and start - last.end < 2:
                last.text += " " * (start - last.end) + text  # a paragraph that was cut in two
                continue
            kind: Literal["row", "text"] = "row" if passage.kind == "table" else "text"
            self.lines.append(line := Line(start, text, kind, sheet, passage.table, read_by=passage.read_by))
            if kind == "text":
                self._enter_at(line, passage)
        if passage.runs:
            ends = [at + length for _, at, length in passage.runs]
            self._layouts.append((passage.runs[0][1], max(ends), passage.layout))

    def _new_in(self, passage: Passage) -> Iterator[tuple[int, str]]:
        """Its lines with their offsets, less what it repeats: an overlap, or a table's header."""
        seen = self.lines[-1].end if self.lines else 0
        # A passage of format 1 doesn't know its place.
        for here, at, length in passage.runs or [(0, seen + 2, len(passage.text))]:
            for line in passage.text[here : here + length].split("\n"):
                if (new := line[max(0, seen - at) :]).strip():
                    yield max(at, seen), new
                at += len(line) + 1

    def _sheet(self, passage: Passage, start: int) -> int:
        last = self.lines[-1].sheet if self.lines else 1
        return (passage.page or last) if self.has_pages else min(last + 1, 1 + start // _SHEET_CHARS)

    def _enter_at(self, line: Line, passage: Passage) -> None:
        """The line may begin the next section, or one up to the passage's own."""
        upcoming = (n for n in range(self._next_section, len(self._sections)) if self._sections[n].heading)
        for n in upcoming:
            section = self._sections[n]
            if line.text.startswith(section.heading):
                if line.text == section.heading:
                    line.kind, line.level = "heading", section.level
                self.outline.append(Entry(section.heading, section.level, line.sheet, line.start))
                self._next_section = n + 1
                return
            if n > passage.section:
                return

    def _enter_up_to(self, passage: Passage, start: int) -> None:
        """A heading just above a table is in no passage's text."""
        unseen = [x for x in self._sections[self._next_section : passage.section + 1] if x.heading]
        at, sheet = start - sum(len(each.heading) + 2 for each in unseen), self._sheet(passage, start)
        for section in unseen:
            if at >= (self.lines[-1].end if self.lines else 0):
                self.lines.append(Line(at, section.heading, "heading", sheet, level=section.level))
            self.outline.append(Entry(section.heading, section.level, sheet, at))
            at += len(section.heading) + 2
        self._next_section = max(self._next_section, passage.section + 1)
