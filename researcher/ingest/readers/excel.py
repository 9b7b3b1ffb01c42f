"""Excel workbooks: each visible sheet is a section, with its values as last calculated."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import openpyxl

from researcher.core.document import Document
from researcher.ingest import limits
from researcher.ingest.readers.grids import captioned, sheet_blocks
from researcher.ingest.structure.tree import Block, Heading, build_document

_LITERALS = re.compile(r'"[^"]*"|\\.')


def read(data: bytes, name: str) -> Document:
    blocks: list[Block] = []
    for sheet, contents in read_sheets(data, name):
        blocks += [Heading(sheet, 1), *captioned(contents, sheet)]
    document = build_document(blocks, name)
    document.title = name  # a sheet's name is seldom the workbook's subject
    return document


def read_sheets(data: bytes, name: str) -> list[tuple[str, list[Block]]]:
    limits.open_archive(data)
    with (
        warnings.catch_warnings(action="ignore"),  # about the styles and extensions that it would not save
        closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as workbook,
    ):
        visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        return [(sheet.title, blocks) for sheet in visible if (blocks := sheet_blocks(_rows(sheet)))]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # many programs state them wrongly
    cells = 0
    for row in sheet.iter_rows():
        cells += len(row)
        limits.check(cells, limits.CELLS, "cells")
        yield [_shown(cell) for cell in row]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if "%" in _LITERALS.sub("", cell.number_format):
            return f"{value * 100:.12g}%"
        return f"{value:.15g}"  # Excel's own precision, which hides binary noise
    return "" if value is None else str(value)
