"""Any table, typed and ready for a query."""

from dataclasses import replace

from researcher.core.document import Table
from researcher.language.digits import DecimalMark
from researcher.tables.records.column_types import typed
from researcher.tables.records.workbook import Workbook

SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


class Records:
    def __init__(self, table: Table, name: str, mark: DecimalMark | None = None) -> None:
        self.table, self.typed = table, typed(table, mark)
        self.book = Workbook.of_tables([(name, self.typed.header, self.typed.rows)])
        sheet = self.book.sheet(name)
        # Amounts that could not be read are still amounts: a question about them is told why.
        columns = [
            replace(column, kind=kind, values=self._whole_numbers(n)) if kind != "text" else column
            for n, (column, kind) in enumerate(zip(sheet.columns, self.typed.kinds, strict=True))
        ]
        self.sheet = replace(sheet, columns=tuple(columns))

    def _whole_numbers(self, column: int) -> tuple[str, ...]:
        cells = {row[column] for row in self.typed.rows}
        return tuple(f"{each:.0f}" for each in cells if isinstance(each, int | float) and not each % 1)
