"""A review as a workbook: the table, the quotations that its cells link to, and a key."""

import io
import math
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink

from researcher.core.plain_text import plain
from researcher.export.blocks import Quotation, quotations
from researcher.export.colours import HEADER, LINK, QUIET, RULE, UNSURE
from researcher.export.review import Review, shown

_TABLE, _QUOTATIONS = "Review", "Quotations"
_NARROWEST, _WIDEST, _WIDEST_LINK, _QUOTATION_WIDTH = 14, 42, 85, 95  # characters
_PRINTED_WIDTH = 260  # characters that are still legible across a page
_LINE_POINTS, _TALLEST_POINTS, _MOST_CHARS = 15, 409, 32_767  # the last two are Excel's limits
_SILENT = Quotation("The whole document was read, and no such clause was found.", "")
_TOP, _RULED = Alignment("left", "top", wrap_text=True), Border(*[Side("thin", color=RULE)] * 4)
_LINKED, _QUIET, _DOUBT = (
    Font(name="Calibri", color=LINK),
    Font(name="Calibri", color=QUIET),
    PatternFill("solid", UNSURE),
)


def workbook(review: Review) -> bytes:
    book = Workbook()
    book.properties.creator, table = None, book.active
    table.title, quoted = _TABLE, book.create_sheet(_QUOTATIONS)
    _put(table, 1, ["Document", *(column.name for column in review.columns)])
    _put(quoted, 1, ["Document", "Column", "Answer", "Confidence", "Where", "Clause"])
    at = 2
    for n, row in enumerate(review.rows, 2):
        _, *cells = _put(table, n, [row.label, *map(shown, row.cells)])
        for cell, column, answer in zip(cells, review.columns, row.cells, strict=True):
            _link(cell, f"{_QUOTATIONS}!A{at}:F{at}", is_quiet=not answer.sources)
            marked = [cell]
            for each in list(quotations(answer)) or [_SILENT]:
                own = _put(
                    quoted,
                    at,
                    [row.name, column.name, shown(answer), answer.confidence, each.place, each.text],
                )
                _link(own[1], f"{_TABLE}!{cell.coordinate}", is_quiet=not answer.sources)
                own[3].number_format, at = "0%", at + 1
                marked.append(own[2])
            for each in marked if answer.is_unsure else ():
                each.fill = _DOUBT
    _lay_out(table, frozen="B2")
    table.print_title_cols = "A:A"
    _lay_out(quoted, frozen="A2", last_width=_QUOTATION_WIDTH)
    _add_key(book.create_sheet("Key"), review)
    book.save(file := io.BytesIO())
    return file.getvalue()


def _add_key(sheet: Any, review: Review) -> None:
    notes = [*review.key, "Click a cell to see its clause, its place and its confidence."]
    rows = [
        [review.title, ""],
        *(["", each] for each in notes),
        *([x.name, x.question] for x in review.columns),
    ]
    for n, row in enumerate(rows, 1):
        _put(sheet, n, row)
    _lay_out(sheet, frozen=None, last_width=_QUOTATION_WIDTH)


def _put(sheet: Any, row: int, values: Sequence[str | float | None]) -> list[Any]:
    cells = []
    for n, value in enumerate(values, 1):
        cell = sheet.cell(row, n)
        if isinstance(value, str):
            cell.value = plain(value)[:_MOST_CHARS]
            cell.data_type, cell.quotePrefix = "s", value.startswith(("=", "+", "-", "@"))  # never a formula
        else:
            cell.value = value and math.floor(100 * value) / 100  # so that 79.6% doesn't show as sure
        cell.alignment, cell.border = _TOP, _RULED
        cells.append(cell)
    return cells


def _link(cell: Any, location: str, *, is_quiet: bool) -> None:
    cell.hyperlink, cell.font = Hyperlink(cell.coordinate, location=location), _QUIET if is_quiet else _LINKED


def _lay_out(sheet: Any, frozen: str | None, last_width: int = 0) -> None:
    """A width suits most of its column's cells. Heights are set, since not every program fits them."""
    widths = []
    for head, *cells in sheet.iter_cols():
        head.font, head.fill = Font(name="Calibri", bold=True), PatternFill("solid", HEADER)
        lengths = sorted(len(str(cell.value or "")) for cell in cells)
        longest_word = max(map(len, str(head.value or "").split()), default=0)
        width = min(_WIDEST, max(_NARROWEST, longest_word + 5, lengths[len(lengths) * 4 // 5] + 3))
        # LibreOffice doesn't wrap a link.
        widths.append(max(width, min(_WIDEST_LINK, lengths[-1] + 2)) if cells[0].hyperlink else width)
    widths[-1] = last_width or widths[-1]
    for n, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(n)].width = width
    for n, row in enumerate(sheet.iter_rows(values_only=True), 1):
        lines = (
            sum(len(part) // (width - 3) + 1 for part in str(value or "").split("\n"))
            for value, width in zip(row, widths, strict=True)
        )
        sheet.row_dimensions[n].height = min(_TALLEST_POINTS, _LINE_POINTS * max(lines) + 3)
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.page_setup.fitToWidth = math.ceil(sum(widths) / _PRINTED_WIDTH)
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    if frozen:
        sheet.freeze_panes, sheet.auto_filter.ref, sheet.print_title_rows = frozen, sheet.dimensions, "1:1"
