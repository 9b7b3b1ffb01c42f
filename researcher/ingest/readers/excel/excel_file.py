"""Each visible sheet is a section, with its values as last calculated, its charts and its shapes."""

from collections.abc import Iterator

from researcher.core.document import Document
from researcher.ingest.readers.excel.controls import controls
from researcher.ingest.readers.excel.styles import rich_runs
from researcher.ingest.readers.excel.workbook import Workbook
from researcher.ingest.readers.grids.number_formats import displayed, in_full
from researcher.ingest.readers.grids.sheets import sheet_blocks
from researcher.ingest.readers.grids.workbooks import warn_of_hidden, workbook_document
from researcher.ingest.readers.office.graphics import Graphics
from researcher.ingest.readers.office.package import ON, Element, attribute, find
from researcher.ingest.readers.office.runs import PLAIN, written
from researcher.ingest.structure.tree import Block


def read(data: bytes, name: str) -> Document:
    workbook = Workbook(data, displayed)
    graphics = Graphics(workbook.package, workbook.remarks, workbook.cells_of)
    sheets, drawn = [], {}
    for sheet in workbook.visible:
        sheets.append((sheet, _cells(workbook, sheet)))
        drawn[sheet] = [block for shape in _drawn(workbook, sheet) for block in graphics.within(shape)]
        _add_comments(workbook, sheet)
    warn_of_hidden([sheet for sheet in workbook.parts if sheet not in workbook.visible], workbook.remarks)
    return workbook.remarks.added_to(workbook_document(sheets, name, drawn))


def read_sheets(data: bytes, name: str) -> list[tuple[str, list[Block]]]:
    """For arithmetic, so with the digits that the display rounds away, and no chart to repeat them."""
    workbook = Workbook(data, in_full)
    return [(sheet, blocks) for sheet in workbook.visible if (blocks := _cells(workbook, sheet))]


def _cells(workbook: Workbook, name: str) -> list[Block]:
    sheet = workbook.sheet(name)
    rows = sheet.merged(controls(workbook, name))
    return sheet_blocks(row for n, row in enumerate(rows) if any(row) or n not in sheet.emptied)


def _drawn(workbook: Workbook, sheet: str) -> Iterator[Element]:
    """From the top down. A form control has a hidden twin among the shapes."""
    for drawing in workbook.package.parts("drawing", workbook.parts[sheet]):
        for anchor in sorted(drawing, key=lambda anchor: int(anchor.findtext("{*}from/{*}row") or 0)):
            if attribute(anchor, "*/*/cNvPr", "hidden") not in ON:
                yield anchor


def _add_comments(workbook: Workbook, sheet: str) -> None:
    package, remarks, part = workbook.package, workbook.remarks, workbook.parts[sheet]
    people = {
        person.get("id"): person.get("displayName") for each in package.parts("person") for person in each
    }
    threaded = [c for each in package.parts("threadedComment", part) for c in each.iter("{*}threadedComment")]
    # Each thread is also given as an old comment, under an apology to old programs.
    repeated = {comment.get("ref") for comment in threaded}
    for each in package.parts("comments", part):
        authors = {str(n): author.text for n, author in enumerate(each.iter("{*}author"))}
        for comment in each.iter("{*}comment"):
            if comment.get("ref") not in repeated and (body := find(comment, "text")) is not None:
                author = authors.get(comment.get("authorId", ""))
                text = written(((text, look or PLAIN) for text, look in rich_runs(body)), remarks)
                remarks.comment(author, text.removeprefix(f"{author}:"), f"{sheet}!{comment.get('ref')}")
    for comment in threaded:
        author = people.get(comment.get("personId"))
        remarks.comment(author, comment.findtext("{*}text") or "", f"{sheet}!{comment.get('ref')}")
