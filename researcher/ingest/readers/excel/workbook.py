"""A workbook's sheets, with a value for each formula that the file stores none for."""

import re
from collections.abc import Iterable
from functools import cached_property

from openpyxl.utils import get_column_letter, range_boundaries

from researcher.ingest import limits
from researcher.ingest.readers.excel.sheet_cells import CellReader, Sheet
from researcher.ingest.readers.grids.cell_values import Format
from researcher.ingest.readers.office.package import Package, local
from researcher.ingest.readers.office.remarks import Remarks

WORKED_OUT = "has formulas with no stored value, which were worked out on reading"

_RANGE = re.compile(r"(?:'?(.+?)'?!)?(\$?[A-Z]{1,3}\$?\d{1,7}(?::\$?[A-Z]{1,3}\$?\d{1,7})?)")
_CALL = re.compile(r""""[^"]*+"|'[^']*+'|\[[^][]*+\]|([\w.]++)(\()?""")


class Workbook:
    def __init__(self, data: bytes, written: Format) -> None:
        self.package, self.remarks = Package(data), Remarks()
        if local(self.package.document) != "workbook":
            raise ValueError("not a workbook")
        entries = {e.get("name", ""): e for e in self.package.document.iterfind("{*}sheets/{*}sheet")}
        self.parts = {name: part for name, entry in entries.items() if (part := self.package.linked(entry))}
        self.visible = [name for name in self.parts if entries[name].get("state", "visible") == "visible"]
        for name in entries.keys() - self.parts.keys():
            self.remarks.warn(f"the sheet {name} is missing from the file. Open it and save it again.")
        self._data, self._written = data, written
        self._reader = CellReader(self.package, written, self.remarks)
        self._sheets: dict[str, Sheet] = {}

    def sheet(self, name: str) -> Sheet:
        if name not in self._sheets:
            sheet = self._sheets[name] = self._reader.sheet(self.parts[name])
            if sheet.formulas:
                self._work_out(name, sheet)
        return self._sheets[name]

    def cells_of(self, reference: str, usual_sheet: str = "") -> list[str]:
        """Of a range or its name, along its one row or else row by row. Nothing for any other formula."""
        names = self.package.document.iterfind("{*}definedNames/{*}definedName")
        reference = next((name.text or "" for name in names if name.get("name") == reference), reference)
        found = _RANGE.fullmatch(reference.strip())
        if not found or (name := (found[1] or usual_sheet).replace("''", "'")) not in self.parts:
            return []
        sheet, (left, top, right, bottom) = self.sheet(name), range_boundaries(found[2])
        rows, columns = range(top - 1, min(bottom, len(sheet.rows))), range(left - 1, right)
        limits.check(len(rows) * len(columns), limits.CELLS, "cells")
        lines = [[sheet.at(row, column) for column in columns] for row in rows]
        return lines[0] if len(lines) == 1 else [" ".join(line).strip() for line in lines]

    def _work_out(self, name: str, sheet: Sheet) -> None:
        """One that fails is shown as it is written, so that no sum takes it for an empty cell."""
        worked = self._recalculated.sheet(self.parts[name]) if self._recalculated else None
        if not worked or _call_the_unknown(
            sheet.formulas[at] for at in sheet.formulas.keys() - worked.errors
        ):
            worked = Sheet(errors=set(sheet.formulas))
        for top, row in enumerate(worked.rows):  # a formula may also fill the cells beside it
            for left, text in enumerate(row):
                if text and not sheet.at(top, left):
                    sheet.put(top, left, text)
        failed = []
        for place, formula in sheet.formulas.items():
            if place in worked.errors:
                sheet.put(*place, formula)
                failed.append(f"{get_column_letter(place[1] + 1)}{place[0] + 1}")
            else:
                sheet.put(*place, worked.at(*place))
                self.remarks.note(WORKED_OUT)
        if failed:
            self.remarks.warn(
                f"on the sheet {name}, a formula that has no stored value and can't be worked out is read as "
                f"written: {failed[0]}{f' and {len(failed) - 1:,} more' * (len(failed) > 1)}. "
                "Open the file in a spreadsheet program and save it."
            )

    @cached_property
    def _recalculated(self) -> CellReader | None:
        import formualizer

        try:
            result = formualizer.recalculate_xlsx_bytes(self._data)
        except (OSError, RuntimeError):  # it refuses a whole workbook, for a circle of formulas and the like
            return None
        return CellReader(Package(result["bytes"]), self._written, Remarks())


def _call_the_unknown(formulas: Iterable[str]) -> bool:
    """An IFERROR hides that the library lacks a function, and then any value may be wrong."""
    import formualizer

    trial = formualizer.Workbook()
    trial.add_sheet("trial")
    for name in {name for formula in formulas for name, bracket in _CALL.findall(formula) if bracket}:
        trial.set_formula("trial", 1, 1, f"={name}()")
        if trial.evaluate_cell("trial", 1, 1) == {"type": "Error", "kind": "Name"}:
            return True
    return False
