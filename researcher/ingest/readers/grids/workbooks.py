"""Sheets as one document, with a section for each."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from researcher.core.document import Document, Table
from researcher.ingest.readers.grids.tables import captioned
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.structure.tree import Block, Heading, build_document


def warn_of_hidden(sheets: list[str], remarks: Remarks) -> None:
    if sheets:
        remarks.warn(f"its hidden sheets are not read: {', '.join(sheets)}. Unhide any that should be.")


def workbook_document(
    sheets: Iterable[tuple[str, list[Block]]], name: str, drawn: Mapping[str, list[Block]] | None = None
) -> Document:
    """`drawn` has each sheet's charts and shapes, which follow its cells."""
    blocks: list[Block] = []
    for sheet, contents in sheets:
        if sum(isinstance(block, Table) for block in contents) == 1:  # the sheet's name is then its title
            contents = [replace(b, caption="") if isinstance(b, Table) else b for b in contents]
        if shown := [*contents, *(drawn or {}).get(sheet, ())]:
            blocks += [Heading(sheet, 1), *captioned(shown, sheet)]
    document = build_document(blocks, name)
    document.title = name  # a sheet's name is seldom the workbook's subject
    return document
