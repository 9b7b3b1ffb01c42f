"""The figures of a passage, as a table of one column, so that they are picked and computed on alike."""

from dataclasses import replace

from researcher.language.dates import find_dates
from researcher.language.quantities import find_quantities
from researcher.language.sentences import sentence_spans
from researcher.tables.amounts import amount_of
from researcher.tables.cells import Cell


class Prose:
    def __init__(self, text: str) -> None:
        self.text, dates = text, find_dates(text)
        self.figures = [
            each
            for each in find_quantities(text)
            if not any(dated.start <= each.start < dated.end for dated in dates)
        ]

    def cell(self, row: int, column: int) -> Cell | None:
        figure = self.figures[row]
        start = self.text.rfind("\n", 0, figure.start) + 1
        paragraph = self.text[start:].partition("\n")[0]
        first, last = next(each for each in sentence_spans(paragraph) if start + each[1] > figure.start)
        written = self.text[figure.start : figure.end]
        amount = amount_of(figure, written)
        return Cell(
            self, written, "", "", paragraph[first:last], (), replace(amount, scale=amount.scale or 1)
        )
