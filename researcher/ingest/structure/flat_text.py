"""A document as one text, and where each heading, paragraph and table row stands in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from researcher.core.document import Document, Paragraph, PlacedTable, Printed, Section, Table
from researcher.core.positions import pack_line
from researcher.ingest.structure.fitting import fitted
from researcher.ingest.structure.marks import is_title_case

_CAPTION = 250  # the most text before a table that is taken for its caption
_BETWEEN_BLOCKS, _BETWEEN_CELLS = "\n\n", " | "


@dataclass(frozen=True, slots=True)
class TableAt:
    table: Table
    number: int
    section: int
    lead: list[str]  # the lines just above it that read as a caption
    lines: list[tuple[int, str]]  # the offset and text of its header, even an empty one, and of each row
    end: int

    def placed(self) -> PlacedTable:
        table, start = self.table, self.lines[0][0]
        # What stands between its own caption and the table belongs too, such as the units.
        below = self.lead[self.lead.index(table.caption) + 1 :] if table.caption in self.lead else self.lead
        caption = "\n".join(filter(None, [table.caption, *below]))
        return PlacedTable(caption, table.header, table.rows, self.section, table.page, start, self.end)


class FlatText:
    def __init__(self, document: Document) -> None:
        # For each section, the offset of its heading, and each block with its own.
        self.sections: list[tuple[int, list[tuple[int, Paragraph | TableAt]]]] = []
        self.tables: list[TableAt] = []
        self._parts: list[tuple[int, str, Printed]] = []
        self._next = 0
        above: list[Paragraph] = []  # the lines since the last table
        for n, section in enumerate(document.sections):
            blocks: list[tuple[int, Paragraph | TableAt]] = []
            if heading := heading_line(section):
                above.append(Paragraph(heading, section.page))
            self.sections.append((self._write(heading, section.printed), blocks))
            for block in section.blocks:
                if isinstance(block, Table):
                    table = self._write_table(block, n, _lead(above, block))
                    blocks.append((table.lines[0][0], table))
                    above = []
                else:
                    blocks.append((self._write(block.text, block.printed), block))
                    above.append(block)
        self.text = _BETWEEN_BLOCKS.join([text for _, text, _ in self._parts])

    def layout(self, stretches: Iterable[tuple[int, int]]) -> bytes:
        """Of the printed lines that reach into any of these stretches, each a start and an end."""
        starts, ends, lines = self._printed_lines
        met = {
            n for start, end in stretches for n in range(bisect_right(ends, start), bisect_left(starts, end))
        }
        return b"".join([lines[n] for n in sorted(met)])

    @cached_property
    def _printed_lines(self) -> tuple[list[int], list[int], list[bytes]]:
        starts, ends, lines = [], [], []
        for at, text, printed in self._parts:
            for start, end, page, words in fitted(text, printed):
                starts.append(at + start)
                ends.append(at + end)
                lines.append(pack_line(at + start, page, words))
        return starts, ends, lines

    def _write(self, text: str, printed: Printed) -> int:
        if not text:
            return max(0, self._next - len(_BETWEEN_BLOCKS))
        start, self._next = self._next, self._next + len(text) + len(_BETWEEN_BLOCKS)
        self._parts.append((start, text, printed))
        return start

    def _write_table(self, table: Table, section: int, lead: list[str]) -> TableAt:
        text = table_text(table)
        at = start = self._write(text, table.printed)
        lines = []
        for row in (table.header, *table.rows):
            line = _BETWEEN_CELLS.join(row)
            lines.append((at, line))
            at += len(line) + bool(row)
        self.tables.append(TableAt(table, len(self.tables), section, lead, lines, start + len(text)))
        return self.tables[-1]


def table_text(table: Table) -> str:
    return "\n".join(_BETWEEN_CELLS.join(row) for row in (table.header, *table.rows) if row)


def heading_line(section: Section) -> str:
    """The heading, unless it is run into the section's first paragraph."""
    first = section.blocks[0] if section.blocks else None
    run_in = section.label and isinstance(first, Paragraph) and first.text.startswith(section.heading)
    return "" if run_in else section.heading


def _lead(above: Sequence[Paragraph], table: Table) -> list[str]:
    """The lines just above a table that are not sentences: its name, its dates, its units."""
    lines: list[str] = []
    room = _CAPTION
    for line in reversed(above):
        room -= len(line.text) + 1
        if room < 0 or line.page != table.page or (line.text[-1] in ".:" and not is_title_case(line.text)):
            break
        lines.append(line.text)
    return lines[::-1]
