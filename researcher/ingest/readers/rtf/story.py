"""One flow of text, such as the body, a footnote or a text box, gathered into paragraphs and tables."""

from researcher.ingest.readers.grids.tables import flattened
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.readers.office.runs import Run, written
from researcher.ingest.readers.rtf.tables import Layout, table_blocks
from researcher.ingest.structure.tree import Block
from researcher.net.surrogates import mended

Item = str | Block  # a line whose part in the structure is not yet known, or what a table became


class Story:
    def __init__(self, remarks: Remarks) -> None:
        self.runs: list[Run] = []
        self.asides: list[Item] = []  # to follow the paragraph
        self.printed_number: str | None = None
        self.is_in_table = False
        self.layout: Layout = []
        self._remarks = remarks
        self._items: list[Item] = []
        self._cell: list[Item] = []
        self._row: list[list[Item]] = []
        self._rows: list[tuple[list[list[Item]], Layout]] = []

    def end_paragraph(self, number: str = "", *, ends_cell: bool = False) -> None:
        text = mended(written(self.runs, self._remarks).strip())  # pairs come in halves
        number = number if self.printed_number is None else self.printed_number
        items = [*(f"{number} {text}".strip().split("\n") if text else []), *self.asides]
        self.runs, self.asides, self.printed_number = [], [], None
        if ends_cell:
            self._row.append(self._cell + items)
            self._cell = []
        elif self.is_in_table or self._row:
            self._cell += items
        else:
            self._end_table()
            self._items += items

    def end_row(self) -> None:
        self._rows.append((self._row, list(self.layout)))
        self._row = []

    def finished(self) -> list[Item]:
        self.end_paragraph()
        if self._row:
            self.end_row()
        self._end_table()
        return self._items

    def _end_table(self) -> None:
        if all(len(row) == 1 for row, _ in self._rows):  # a frame around text
            self._items += (item for row, _ in self._rows for item in row[0])
        else:
            rows = [list(map(flat, row)) for row, _ in self._rows]
            self._items += table_blocks(rows, [layout for _, layout in self._rows])
        self._items += self._cell
        self._rows, self._cell = [], []


def flat(items: list[Item]) -> str:
    return " ".join(item if isinstance(item, str) else flattened([item]) for item in items)
