"""The figures of a passage, as a table of one column, so that they are picked and computed on alike."""

import re
from dataclasses import replace

from researcher.language.currencies import SIGN
from researcher.language.dates import find_dates
from researcher.language.quantities import SCALE, Quantity, find_quantities
from researcher.language.sentences import sentence_spans
from researcher.tables.amounts import amount_in, amount_of
from researcher.tables.cells import Cell

_OPENING, _CLOSING = re.compile(rf"{SIGN} ?\($"), re.compile(rf"\)(?: ?{SCALE})?")
_TO = re.compile(" (?:to|and) | ?[-–] ?")


class Prose:
    def __init__(self, text: str) -> None:
        self.text, dates = text, find_dates(text)
        found = find_quantities(text)
        self.figures = [
            self._whole(x) for x in found if not any(each.start <= x.start < each.end for each in dates)
        ]

    def _whole(self, figure: Quantity) -> Quantity:
        """With the brackets that make it negative, as in "$(4.2) million"."""
        opening, closing = (
            _OPENING.search(self.text, max(0, figure.start - 4), figure.start),
            _CLOSING.match(self.text, figure.end),
        )
        return replace(figure, start=opening.start(), end=closing.end()) if opening and closing else figure

    def cell(self, row: int, column: int) -> Cell | None:
        figure = self.figures[row]
        start = self.text.rfind("\n", 0, figure.start) + 1
        paragraph = self.text[start:].partition("\n")[0]
        first, last = next(each for each in sentence_spans(paragraph) if start + each[1] > figure.start)
        written = self.text[figure.start : figure.end]
        amount = (amount_in(written) if "(" in written[:4] else None) or amount_of(figure, written)
        following = self.figures[row + 1 : row + 2]
        if following and not amount.scale and _TO.fullmatch(self.text, figure.end, following[0].start):
            # "$4 to $5 million"
            upper = amount_of(following[0], self.text[following[0].start : following[0].end])
            amount = replace(amount, scale=upper.scale) if amount.value < upper.value else amount
        return Cell(
            self, written, "", "", paragraph[first:last], (), replace(amount, scale=amount.scale or 1)
        )
