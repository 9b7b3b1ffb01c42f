"""Excel 97-2003 workbooks, read as the newer ones are."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from researcher.core.document import Document
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.locked import LOCKED
from researcher.ingest.readers.grids.cell_values import Format, shown
from researcher.ingest.readers.grids.merges import merge
from researcher.ingest.readers.grids.number_formats import displayed, in_full
from researcher.ingest.readers.grids.sheets import sheet_blocks
from researcher.ingest.readers.grids.workbooks import warn_of_hidden, workbook_document
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.readers.office.runs import Look, Run, written
from researcher.ingest.structure.tree import Block

_SCRIPTS = {1: 1, 2: -1}


def read(data: bytes, name: str) -> Document:
    remarks = Remarks()
    return remarks.added_to(workbook_document(_sheets(data, displayed, remarks), name))


def read_sheets(data: bytes, name: str) -> list[tuple[str, list[Block]]]:
    """For arithmetic, so with the digits that the display rounds away."""
    return _sheets(data, in_full, Remarks())


def _sheets(data: bytes, form: Format, remarks: Remarks) -> list[tuple[str, list[Block]]]:
    try:
        book = xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableFile(LOCKED) from error
        raise
    found, hidden = [], []
    for sheet in book:
        if sheet.visibility:
            hidden.append(sheet.name)
        else:
            limits.check(sum(map(sheet.row_len, range(sheet.nrows))), limits.CELLS, "cells")
            rows = [
                [_shown(sheet, row, column, form, remarks) for column in range(sheet.row_len(row))]
                for row in range(sheet.nrows)
            ]
            merge(
                rows, ((top, left, end - top, right - left) for top, end, left, right in sheet.merged_cells)
            )
            found.append((sheet.name, sheet_blocks(rows)))
            for place, note in sorted(sheet.cell_note_map.items()):
                remarks.comment(
                    note.author,
                    note.text.removeprefix(f"{note.author}:"),
                    f"{sheet.name}!{xlrd.cellname(*place)}",
                )
        book.unload_sheet(sheet.number)
    warn_of_hidden(hidden, remarks)
    return [(name, blocks) for name, blocks in found if blocks]


def _shown(sheet: Any, row: int, column: int, form: Format, remarks: Remarks) -> str:
    book, kind, value = sheet.book, sheet.cell_type(row, column), sheet.cell_value(row, column)
    if value == "":
        return ""
    style = book.xf_list[sheet.cell_xf_index(row, column)]
    if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        code = getattr(book.format_map.get(style.format_key), "format_str", None) or "General"
        code = "yyyy-mm-dd" if kind == xlrd.XL_CELL_DATE and code == "General" else code
        value = shown(value, code, form, is_from_1904=bool(book.datemode))
    elif kind == xlrd.XL_CELL_BOOLEAN:
        value = str(bool(value)).upper()
    elif kind == xlrd.XL_CELL_ERROR:
        value = xlrd.error_text_from_code.get(value, "#N/A")
    changes = [(0, style.font_index), *sheet.rich_text_runlist_map.get((row, column), ())]
    return written(_runs(value, changes, book.font_list), remarks)


def _runs(text: str, changes: list[tuple[int, int]], fonts: list[Any]) -> Iterator[Run]:
    """Each change is an offset, and the font from there on."""
    for (start, number), (end, _) in pairwise([*changes, (len(text), 0)]):
        font = fonts[number if number < len(fonts) else 0]
        look = Look(_SCRIPTS.get(font.escapement, 0), is_struck=bool(font.struck_out), font=font.name)
        yield text[start:end], look
