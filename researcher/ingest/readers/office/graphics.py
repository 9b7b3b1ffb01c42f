"""What stands among a document's text and is kept in a part of its own: charts, SmartArt and other files."""

from collections import defaultdict
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import replace
from pathlib import PurePosixPath

from researcher.core.document import Document, Table
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits, reading
from researcher.ingest.readers.grids.merges import merge
from researcher.ingest.readers.grids.tables import make_table
from researcher.ingest.readers.office.charts import CellsOf, Chart
from researcher.ingest.readers.office.drawn_text import paragraphs
from researcher.ingest.readers.office.package import Element, Package, find, local
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.structure.tree import Block, Heading, Verbatim

GRAPHICS = ("chart", "relIds", "oleObj", "OLEObject", "altChunk", "control", "txBody", "tbl")

_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/rtf": ".rtf",
    "application/rtf": ".rtf",
    "message/rfc822": ".eml",
    "multipart/related": ".eml",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml": ".docx",
}
_DEPTH = ContextVar("depth of embedded files", default=0)


class Graphics:
    def __init__(self, package: Package, remarks: Remarks, cells_of: CellsOf = lambda _: []) -> None:
        self._package, self._remarks, self._cells_of = package, remarks, cells_of
        self._seen: set[str] = set()

    def within(self, parent: Element, page: int | None = None) -> Iterator[Block]:
        for child in parent:
            yield from (self.blocks if local(child) in GRAPHICS else self.within)(child, page)

    def blocks(self, element: Element, page: int | None = None) -> Iterator[Block]:
        """Of an element that is named in `GRAPHICS`."""
        match local(element):
            case "txBody":
                yield from (Verbatim(text, page) for text in paragraphs(element, self._remarks))
            case "tbl":
                yield from make_table(self._grid(element), page)
            case "control":
                self._remarks.unread("an ActiveX control, such as a tick box,")
            case "chart":
                for name in self._new(element, "id", "a chart"):
                    yield from self._chart(name, page)
            case "relIds":
                for name in self._new(element, "dm", "a diagram"):
                    yield from (Verbatim(text, page) for text in self._diagram(self._package.xml(name)))
            case _:
                program = element.get("progId") or element.get("ProgID")
                what = f"an embedded object ({program})" if program else "an embedded file"
                for name in self._new(element, "id", what):
                    yield from self._file(name, what, page, is_inline=local(element) == "altChunk")

    def _new(self, element: Element, attribute: str, what: str) -> Iterator[str]:
        """The part that it refers to, unless that has been read before."""
        name = self._package.linked(element, attribute)
        if name is None:
            self._remarks.unread(f"{what} that is kept outside the file")
        elif name not in self._seen:
            self._seen.add(name)
            yield name

    def _flat(self, body: Element | None) -> str:
        return " ".join(paragraphs(body, self._remarks))

    def _grid(self, table: Element) -> list[list[str]]:
        rows = [row.findall("{*}tc") for row in table.iterchildren("{*}tr")]
        grid = [[self._flat(cell) for cell in row] for row in rows]
        areas = (
            (top, left, int(cell.get("rowSpan", "1")), int(cell.get("gridSpan", "1")))
            for top, row in enumerate(rows)
            for left, cell in enumerate(row)
            if not {"1", "true"} & {cell.get("hMerge"), cell.get("vMerge")}
        )
        merge(grid, (area for area in areas if area[2:] != (1, 1)))
        return grid

    def _chart(self, name: str, page: int | None) -> Iterator[Block]:
        blocks = list(Chart(self._package.xml(name), self._flat, self._cells_of).blocks(page))
        if not blocks:
            self._remarks.unread("a chart whose figures are not in the file")
        yield from blocks
        for drawing in self._package.parts("chartUserShapes", name):
            yield from self.within(drawing, page)

    def _diagram(self, model: Element) -> Iterator[str]:
        """In the order of its outline, with a dash before whatever stands under something else."""
        texts = {point.get("modelId"): self._flat(find(point, "t")) for point in model.iter("{*}pt")}
        links = [link for link in model.iter("{*}cxn") if link.get("type", "parOf") == "parOf"]
        under = defaultdict(list)
        for link in sorted(links, key=lambda link: int(link.get("srcOrd", "0"))):
            under[link.get("srcId")].append(link.get("destId"))
        held = {link.get("destId") for link in links}
        waiting = [(point, "") for point in sorted(texts, key=held.__contains__)[::-1]]
        while waiting:
            point, mark = waiting.pop()
            if text := texts.pop(point, ""):
                yield mark + text
            waiting += [(inner, "- " if text else mark) for inner in reversed(under.pop(point, []))]

    def _file(self, name: str, what: str, page: int | None, *, is_inline: bool) -> Iterator[Block]:
        suffix = _SUFFIXES.get(self._package.content_type(name), PurePosixPath(name).suffix.lower())
        if suffix not in reading.SUFFIXES:
            self._remarks.unread(what)
            return
        outside = _DEPTH.set(_DEPTH.get() + 1)
        try:
            limits.check(_DEPTH.get(), limits.ATTACHMENT_DEPTH, "levels of files above it")
            document = reading.read_bytes(self._package.data(name), f"embedded{suffix}")
        except UnreadableFile as error:
            self._remarks.warn(f"{what} was skipped: {error}")
            return
        finally:
            _DEPTH.reset(outside)
        for note in document.notes:
            self._remarks.note(note)
        for warning in document.warnings:
            self._remarks.warn(f"in {what}, {warning}")
        for block in _blocks_of(document):  # an object's headings and numbers open no sections around it
            yield replace(block if is_inline or isinstance(block, Table) else Verbatim(block.text), page=page)


def _blocks_of(document: Document) -> Iterator[Block]:
    for section in document.sections:
        first = section.blocks[0] if section.blocks else None
        is_run_in = first and not isinstance(first, Table) and first.text.startswith(section.heading)
        if section.level and not (section.label and is_run_in):
            yield Heading(section.heading, section.level)
        yield from section.blocks
