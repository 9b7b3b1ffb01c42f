"""The cells of a sheet, read as a stream, with the values that the file stores."""

import re
from dataclasses import dataclass, field

from openpyxl.formula.translate import Translator
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from researcher.ingest import limits
from researcher.ingest.readers.excel.styles import Style, cell_styles, rich_runs, striking_rules
from researcher.ingest.readers.grids.cell_values import Format, shown
from researcher.ingest.readers.grids.merges import merge
from researcher.ingest.readers.office.package import ON, Element, Package, attribute, local
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.readers.office.runs import box, written

Place = tuple[int, int]  # a row and a column, from 0
_MARGIN_CODE = re.compile(r'&(?:(&)|"[^"]*"|K.{6}|\d+|.)')
_USUAL = Style()


@dataclass(slots=True)
class Sheet:
    rows: list[list[str]] = field(default_factory=list)
    areas: list[tuple[int, int, int, int]] = field(default_factory=list)  # of merged cells
    formulas: dict[Place, str] = field(default_factory=dict)  # those with no stored value
    errors: set[Place] = field(default_factory=set)
    emptied: set[int] = field(default_factory=set)  # the rows in which a cell is struck out

    def at(self, row: int, column: int) -> str:
        return self.rows[row][column] if row < len(self.rows) and column < len(self.rows[row]) else ""

    def put(self, row: int, column: int, text: str) -> None:
        limits.check(max(row, column), limits.CELLS, "cells")
        self.rows += [[] for _ in range(len(self.rows), row + 1)]
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = text

    def merged(self, added: dict[Place, str]) -> list[list[str]]:
        """Its rows, with `added` before the text of some cells."""
        for place, text in added.items():
            self.put(*place, f"{text} {self.at(*place)}")
        merge(self.rows, self.areas)
        return self.rows


class CellReader:
    def __init__(self, package: Package, written: Format, remarks: Remarks) -> None:
        self._package, self._written, self._remarks = package, written, remarks
        self._styles, self._striking = cell_styles(package), striking_rules(package)
        parts = package.targets("sharedStrings", package.main)
        self._strings = [rich_runs(string) for part in parts for string in package.streamed(part, "si")]
        self._is_from_1904 = attribute(package.document, "workbookPr", "date1904") in ON
        # A program that can't calculate may store 0 for every formula, and ask Excel to do it.
        is_unworked = attribute(package.document, "calcPr", "fullCalcOnLoad") in ON
        self._no_values = ("", "0") if is_unworked else ("",)

    def sheet(self, part: str) -> Sheet:
        sheet, top, cells = Sheet(), -1, 0
        shared: dict[str | None, Translator] = {}
        tags = "row", "col", "mergeCell", "cfRule", "headerFooter", "oleObject"
        for element in self._package.streamed(part, *tags):
            if element.get("hidden") in ON:
                self._remarks.note("has hidden rows or columns, which are read too")
            match local(element):
                case "row":
                    top = int(float(element.get("r", top + 2))) - 1
                    cells += self._row(element, top, sheet, shared)
                    limits.check(cells, limits.CELLS, "cells")
                case "mergeCell" if all(corners := range_boundaries(element.get("ref", "A:A"))):
                    left, upper, right, lower = corners
                    sheet.areas.append((upper - 1, left - 1, lower - upper + 1, right - left + 1))
                case "cfRule" if element.get("dxfId") in self._striking:
                    self._remarks.warn(
                        "a conditional format may strike out some cells, which are still read."
                    )
                case "headerFooter":
                    texts = (_MARGIN_CODE.sub(lambda code: code[1] or " ", e.text or "") for e in element)
                    self._remarks.margins += texts
                case "oleObject":
                    self._remarks.unread("an object embedded in a sheet")
        return sheet

    def _row(self, row: Element, top: int, sheet: Sheet, shared: dict[str | None, Translator]) -> int:
        """Returns its width."""
        left = width = 0
        for cell in row.iterchildren("{*}c"):
            left = column_index_from_string(ref.rstrip("0123456789")) if (ref := cell.get("r")) else left + 1
            if not len(cell):
                continue
            kind, style = cell.get("t", "n"), self._styles.get(cell.get("s", "0"), _USUAL)
            parts = {local(part): part for part in cell}
            value = parts["v"].text or "" if "v" in parts else ""
            if "f" in parts:
                formula, is_empty_text = (
                    parts["f"],
                    kind == "str" and "v" in parts and len(self._no_values) == 1,
                )
                if formula.text and formula.get("t") == "shared":
                    shared[formula.get("si")] = Translator(f"={formula.text}", _name(top, left))
                if value in self._no_values and not is_empty_text and not style.look.is_struck:
                    first = None if formula.text else shared.get(formula.get("si"))
                    text = first.translate_formula(_name(top, left)) if first else f"={formula.text or ''}"
                    sheet.formulas[top, left - 1] = text
            if kind == "e":
                sheet.errors.add((top, left - 1))
            if text := self._text(kind, value, parts.get("is"), style):
                sheet.put(top, left - 1, text)
            elif style.look.is_struck:
                sheet.emptied.add(top)
            width = max(width, left)
        return width

    def _text(self, kind: str, value: str, inline: Element | None, style: Style) -> str:
        if inline is not None or (kind == "s" and value):
            runs = self._strings[int(value)] if inline is None else rich_runs(inline)
            return written(((text, look or style.look) for text, look in runs), self._remarks)
        if kind == "n" and value:
            value = shown(float(value), style.code, self._written, is_from_1904=self._is_from_1904)
        elif kind == "b" and value:
            value = box(value in ON) if style.is_tick_box else str(value in ON).upper()
        elif kind == "d":
            value = value.removesuffix("Z").replace("T", " ").removesuffix(".000").removesuffix(" 00:00:00")
        return written([(value, style.look)], self._remarks)


def _name(top: int, column: int) -> str:
    return f"{get_column_letter(column)}{top + 1}"
