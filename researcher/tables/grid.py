"""One model of a table, whatever file it came from: each cell knows its row, column, period and unit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from researcher.language.dates import years_in
from researcher.language.digits import DecimalMark, decimal_mark
from researcher.language.quantities import digits_of
from researcher.tables.amounts import PERCENT, Amount, amount_in
from researcher.tables.bands import amounts_in, holders, ranges_of
from researcher.tables.cells import Cell
from researcher.tables.headers import Cells, columns_under, header_length, is_a_new_header
from researcher.tables.units import Units, units_in

_SAMPLE = 200  # rows


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    parents: tuple[str, ...]  # the sub-headings that it stands under, outermost first
    cells: dict[int, str]  # those that are filled, by column; the label is the first column's
    line: str  # as the document has it

    @property
    def path(self) -> str:
        return " > ".join([*(each.rstrip(":") for each in self.parents), self.label or "total"])


class Grid:
    def __init__(self, header: Cells, rows: Sequence[Cells], caption: str = "") -> None:
        """`caption` is what stands just above the table, where it may state its period and units."""
        given = [row for row in (header, *rows) if any(row)]
        width = max(map(len, given), default=1)
        padded = [(*row, *[""] * (width - len(row))) for row in given]
        length = header_length(padded, declared=any(header))
        self.caption = caption
        self.columns: list[tuple[str, ...]] = columns_under(padded[:length]) or [()] * width
        self.rows: list[Row] = []
        self._read(padded[:length], padded[length:], [" | ".join(row) for row in given[length:]])
        if ranges := ranges_of([(row.label, row.cells.get(1, "")) for row in self.rows]):
            self.rows = [replace(row, label=label) for row, label in zip(self.rows, ranges, strict=True)]

    def holding(self, question: str) -> dict[int, str]:
        """The rows that have a band which holds an amount of the question, each with that amount."""
        if not amounts_in(question):
            return {}
        found = holders([row.label for row in self.rows], question)
        for column in range(1, len(self.columns)):
            found |= holders([row.cells.get(column, "") for row in self.rows], question)
        return found

    def _read(self, header: Sequence[Cells], body: Sequence[Cells], lines: Sequence[str]) -> None:
        parents: tuple[str, ...] = ()
        headings: list[str] = []
        n = offset = section = 0
        is_by_period = any(years_in(cell) for line in header for cell in line[1:])
        while n < len(body):
            row = body[n]
            if not any(row[1:]) and len(row) > 1:
                headings.append(row[0])
            elif self.rows and is_a_new_header(row, body[n - 1 - len(headings)], is_by_period=is_by_period):
                # Another period's figures under the same labels, so they get columns of their own.
                length = max(1, header_length(body[n:], declared=True))
                offset, parents = len(self.columns) - 1, ()
                self.columns += _renamed(header, body[n : n + length])[1:]
                headings += filter(None, [row[0]])
                n += length - 1
            else:
                if headings:
                    parents, section = (
                        (*parents[: max(0, len(parents) - len(headings))], *headings),
                        len(self.rows),
                    )
                cells = {k + offset * bool(k): cell for k, cell in enumerate(row) if cell}
                self.rows.append(Row(row[0], parents[-2:], cells, lines[n]))
                headings = []
                if parents and _closes(self.rows[section:]):
                    parents, section = parents[:-1], len(self.rows)
            n += 1

    def column_name(self, column: int) -> str:
        return " ".join(self.columns[column])

    def cell(self, row: int, column: int) -> Cell | None:
        own, name = self.rows[row], self.column_name(column)
        if (text := own.cells.get(column)) is None:
            return None
        years = years_in(name) or years_in(own.label) or years_in(own.path) or years_in(self.column_name(0))
        amount = amount_in(text, self._mark) if column else None
        amount = amount and self._in_units(amount, row, column)
        return Cell(self, text, own.path, name, own.line, tuple(years), amount)

    def _in_units(self, amount: Amount, row: int, column: int) -> Amount:
        path, name = self.rows[row].path, self.column_name(column)
        if amount.unit or amount.scale:
            return amount
        if not amount.currency and self._is_percentage(row, column):
            return replace(amount, unit=PERCENT)
        stated = [units_in(path), units_in("\n".join(self.columns[column])), *self._units]
        scale = next((each.scale_of(f"{path} {name}") for each in stated if each.scale), None)
        is_a_count = "shares" in f"{path} {name}".lower()
        currency = amount.currency or ("" if is_a_count else self._currency(row, column, stated))
        return replace(amount, scale=scale, currency=currency)

    def _is_percentage(self, row: int, column: int) -> bool:
        labels = (self.rows[row].label, *self.columns[column][-1:])
        if any(label.startswith(PERCENT) or label.endswith(("(%)", f" {PERCENT}")) for label in labels):
            return True
        return all(each.endswith((PERCENT, "%)")) for each in self._signed_around(row, column))

    def _currency(self, row: int, column: int, stated: Sequence[Units]) -> str:
        if not any(map(_currency_of, self._written(column, self.rows[:_SAMPLE]))):
            return next((each.currency for each in stated if each.currency), "")
        has_decimals, around = "." in self.rows[row].cells[column], self._signed_around(row, column)
        return (
            _currency_of(around[0])
            if all(_currency_of(x) and ("." in x) == has_decimals for x in around)
            else ""
        )

    def _signed_around(self, row: int, column: int) -> list[str]:
        """Accountants give a sign on the first row and on the total, and mean it for those between."""
        sides = (self.rows[:row][::-1], self.rows[row + 1 :])
        return [next(filter(_unit_of, self._written(column, each[:_SAMPLE])), "") for each in sides]

    @staticmethod
    def _written(column: int, rows: Iterable[Row]) -> list[str]:
        return [row.cells[column] for row in rows if column in row.cells]

    @cached_property
    def _units(self) -> list[Units]:
        """The nearest first."""
        subheadings = dict.fromkeys(parent for row in self.rows[:1] for parent in row.parents)
        return [*map(units_in, ("\n".join(self.columns[0]), *subheadings, self.caption))]

    @cached_property
    def _mark(self) -> DecimalMark | None:
        cells = (cell for row in self.rows[:_SAMPLE] for n, cell in row.cells.items() if n)
        return decimal_mark(digits for cell in cells if (digits := digits_of(cell)))


def _renamed(header: Sequence[Cells], lines: Sequence[Cells]) -> list[tuple[str, ...]]:
    """A lone period stands over the columns of the first header, in place of that one's."""
    named = [cell for line in lines for cell in line[1:] if cell]
    if len(named) > 1 or not header:
        return columns_under(lines)
    return [(*named, *(each for each in column if not years_in(each))) for column in columns_under(header)]


def _closes(rows: Sequence[Row]) -> bool:
    """Whether the last row adds up the others, and so ends their sub-heading."""
    if not 2 < len(rows) < _SAMPLE:
        return False
    column = max(rows[-1].cells)
    *parts, total = (amount_in(row.cells.get(column, "-")) for row in rows)
    return bool(total and total.value and total.value == sum(each.value for each in parts if each))


def _currency_of(cell: str) -> str:
    return amount.currency if (amount := amount_in(cell)) else ""


def _unit_of(cell: str) -> str:
    return amount.currency or amount.unit if (amount := amount_in(cell)) else ""
