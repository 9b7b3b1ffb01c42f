"""Excel workbooks: each visible sheet is a section, with its values as last calculated."""

import datetime
import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from researcher.core.document import Document, Table
from researcher.ingest import limits
from researcher.ingest.readers.grids.merges import merge
from researcher.ingest.readers.grids.number_formats import displayed, in_full
from researcher.ingest.readers.grids.sheets import sheet_blocks
from researcher.ingest.readers.grids.tables import captioned
from researcher.ingest.structure.tree import Block, Heading, build_document

_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)["']""")
_Format = Callable[[float, str], str]


def read(data: bytes, name: str) -> Document:
    blocks: list[Block] = []
    for sheet, contents in _sheets(data, displayed):
        if sum(isinstance(block, Table) for block in contents) == 1:  # the sheet's name is then its title
            contents = [replace(b, caption="") if isinstance(b, Table) else b for b in contents]
        blocks += [Heading(sheet, 1), *captioned(contents, sheet)]
    document = build_document(blocks, name)
    document.title = name  # a sheet's name is seldom the workbook's subject
    return document


def read_sheets(data: bytes, name: str) -> list[tuple[str, list[Block]]]:
    """For arithmetic, so with the digits that the display rounds away."""
    return _sheets(data, in_full)


def _sheets(data: bytes, written: _Format) -> list[tuple[str, list[Block]]]:
    limits.open_archive(data)
    with (
        warnings.catch_warnings(action="ignore"),  # about the styles and extensions that it would not save
        closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as workbook,
    ):
        visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        return [(sheet.title, blocks) for sheet in visible if (blocks := sheet_blocks(_rows(sheet, written)))]


def _rows(sheet: Any, written: _Format) -> list[list[str]]:
    sheet.reset_dimensions()  # many programs state them wrongly
    rows, cells = [], 0
    for row in sheet.iter_rows():
        cells += len(row)
        limits.check(cells, limits.CELLS, "cells")
        rows.append([_shown(cell, written) for cell in row])
    merge(rows, _merged_areas(sheet))
    return rows


def _merged_areas(sheet: Any) -> Iterator[tuple[int, int, int, int]]:
    """openpyxl gives them only for a sheet that it holds whole, at many times the memory."""
    with sheet._get_source() as source:
        rest = b""
        while chunk := source.read(1 << 20):
            whole, _, rest = (rest[-200:] + chunk).rpartition(b">")
            for area in _MERGED.findall(whole) if b"mergeCell" in whole else ():
                left, top, right, bottom = range_boundaries(area.decode())
                yield top - 1, left - 1, bottom - top + 1, right - left + 1


def _shown(cell: Any, written: _Format) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return written(value, cell.number_format or "General")
    return "" if value is None else str(value)
