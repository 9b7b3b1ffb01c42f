"""A value with all that it needs to be understood: a table's cell, or a figure in a sentence."""

from dataclasses import dataclass
from typing import Protocol

from researcher.tables.amounts import Amount, amount_in


class Cells(Protocol):
    def cell(self, row: int, column: int) -> "Cell | None": ...


@dataclass(frozen=True, slots=True)
class Cell:
    source: Cells
    text: str
    row: str  # its label, under its parents
    column: str  # every header cell above it
    line: str  # its row or its sentence, as the document has it
    years: tuple[int, ...]  # of its period
    amount: Amount | None

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.row, self.column)))

    @property
    def shown(self) -> str:
        """As it is written, unless the table adds a unit, or gives the sign as accountants do."""
        own, amount = amount_in(self.text), self.amount
        is_whole = amount is None or (own is not None and own.shown() == amount.shown() and own.value > 0)
        return self.text if amount is None or is_whole else amount.shown()
