"""OpenDocument text, as LibreOffice writes it."""

import posixpath
import zipfile
from collections.abc import Iterator

from researcher.core.document import Document, Paragraph
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.locked import LOCKED, is_a_locked_opendocument
from researcher.ingest.readers.grids.merges import merge
from researcher.ingest.readers.grids.tables import flattened, make_table
from researcher.ingest.readers.office.charts import chart_table
from researcher.ingest.readers.office.equations import from_mathml
from researcher.ingest.readers.office.package import Element, find, local, parsed
from researcher.ingest.readers.office.remarks import HIDDEN, PENDING_CHANGES, Remarks
from researcher.ingest.readers.office.runs import PLAIN, Look, Run, written
from researcher.ingest.readers.opendocument.forms import control_value, field_value
from researcher.ingest.readers.opendocument.list_numbers import Counter, Lists
from researcher.ingest.readers.opendocument.styles import DRAW, FORM, OFFICE, STYLE, TABLE, TEXT, Styles
from researcher.ingest.structure.tree import Block, Heading, Verbatim, build_document, with_title

_SKIPPED = {"tracked-changes", "table-of-content", "note-citation", "number", "ruby-text", "forms", "script"}
_HEADING_ROWS, _IS_HIDDEN = f"{TABLE}table-header-rows/*", f"{TEXT}is-hidden"
_LINK = "{http://www.w3.org/1999/xlink}href"
_ID = "{http://www.w3.org/XML/1998/namespace}id"


def read(data: bytes, name: str) -> Document:
    archive, remarks = limits.open_archive(data), Remarks()
    if is_a_locked_opendocument(archive):
        raise UnreadableFile(LOCKED)
    files = _Files(archive)
    styles, [content] = files.take("styles.xml"), files.take("content.xml")
    if next(content.iter(f"{TEXT}changed-region"), None) is not None:
        remarks.note(PENDING_CHANGES)
    blocks = _Reader([*styles, content], files, remarks).blocks(next(content.iter(f"{OFFICE}body")))
    document = build_document(with_title(blocks), name)
    margins = _Reader(styles, files, remarks)
    for page in (page for part in styles for page in part.iter(f"{STYLE}master-page")):
        remarks.margins += (margins.flat(each) for each in page if each.get(f"{STYLE}display") != "false")
    return remarks.added_to(document)


class _Files:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._unread = archive, set(archive.namelist())

    def take(self, name: str) -> list[Element]:
        """Each is given once, so that no object can hold itself."""
        if name not in self._unread:
            return []
        self._unread.remove(name)
        limits.check_bytes(self._archive.getinfo(name).file_size, limits.TEXT_BYTES, "text")
        return [parsed(self._archive.read(name))]


class _Reader:
    def __init__(self, parts: list[Element], files: _Files, remarks: Remarks) -> None:
        self._files, self._remarks = files, remarks
        self._styles = Styles(parts)
        self._lists = Lists(parts, self._styles)
        controls = (control for part in parts for form in part.iter(f"{FORM}form") for control in form)
        self._controls = {control.get(_ID) or control.get(f"{FORM}id"): control for control in controls}
        self._number: str | None = None  # for the next paragraph

    def flat(self, parent: Element) -> str:
        return flattened(self.blocks(parent))

    def blocks(self, parent: Element, counter: Counter | None = None, depth: int = 0) -> Iterator[Block]:
        for child in parent:
            yield from self._block(child, counter, depth)

    def _block(self, element: Element, counter: Counter | None = None, depth: int = 0) -> Iterator[Block]:
        start = element.get(f"{TEXT}start-value")
        match name := local(element):
            case "p" | "h":
                yield from self._paragraph(element)
            case "table":
                yield from make_table(self._grid(element), heading_rows=len(element.findall(_HEADING_ROWS)))
            case "list":
                yield from self.blocks(element, counter or self._lists.counter(element), depth + 1)
            case "list-item" | "list-header" if counter:
                first = next((child for child in element if local(child) != "soft-page-break"), None)
                if first is not None and local(first) != "list":
                    self._number = counter.next(depth, start) if name == "list-item" else ""
                yield from self.blocks(element, counter, depth)
            case "numbered-paragraph":
                self._number = self._lists.counter(element).next(int(element.get(f"{TEXT}level", "1")), start)
                yield from self.blocks(element)
            case "section" if element.get(f"{TEXT}display") == "none" or element.get(_IS_HIDDEN) == "true":
                self._remarks.note(HIDDEN)
            case "control":
                yield Verbatim(self._control(element))
            case "object":
                yield from self._object(element)
            case "object-ole":
                self._remarks.unread("an embedded object")
            case _ if name not in _SKIPPED:
                yield from self.blocks(element)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        number, self._number = self._number, None
        if any(
            field.get(_IS_HIDDEN) == "true" for field in paragraph.iterchildren(f"{TEXT}hidden-paragraph")
        ):
            self._remarks.note(HIDDEN)
            return
        asides: list[Block] = []
        text = written(self._runs(paragraph, PLAIN, asides), self._remarks).strip()
        rank = int(paragraph.get(f"{TEXT}outline-level", "1")) if local(paragraph) == "h" else 0
        is_unnumbered = paragraph.get(f"{TEXT}is-list-header") == "true"
        if rank and not number and not is_unnumbered and self._styles.list_style(paragraph) != "":
            restarts = paragraph.get(f"{TEXT}restart-numbering") == "true"
            start = paragraph.get(f"{TEXT}start-value", "1" if restarts else None)
            number = self._lists.outline.next(rank, start)
        styles = [style.get(f"{STYLE}name") for style in self._styles.lineage(paragraph)[:2]]
        if text and rank:
            yield Heading(f"{number or ''} {text}".strip(), rank)
        elif text and "Title" in (paragraph.get(f"{TEXT}style-name"), *styles):
            yield Heading(text, 0)
        elif text:
            yield Paragraph(f"{number or ''} {text}".strip())
        yield from asides

    def _runs(self, parent: Element, around: Look, asides: list[Block]) -> Iterator[Run]:
        look = self._styles.look(parent, around)
        yield parent.text or "", look
        for child in parent:
            match name := local(child):
                case "s" | "tab" | "line-break":
                    yield " ", look
                case "note" if look.is_struck or look.is_hidden:
                    yield name, look  # to be noted as left out
                case "note":
                    asides.append(Verbatim(f"Footnote: {self.flat(child)}"))
                case "annotation":
                    self._remarks.comment(child.findtext("{*}creator"), self.flat(child))
                case "hidden-text":
                    is_hidden = child.get(_IS_HIDDEN) == "true"
                    text = child.text or child.get(f"{TEXT}string-value", "")
                    yield text, look._replace(is_hidden=look.is_hidden or is_hidden)
                case "fieldmark" | "fieldmark-start":
                    yield field_value(child), look._replace(font="")
                case "control":
                    yield f" {self._control(child)} ", look._replace(font="")
                case _ if str(child.tag).startswith(DRAW):  # a frame or a shape
                    for block in self._block(child):
                        if isinstance(block, _Equation):
                            yield block.text, look._replace(font="")
                        else:
                            asides.append(block)
                case _ if name not in _SKIPPED:
                    yield from self._runs(child, look, asides)
            yield child.tail or "", look

    def _control(self, shape: Element) -> str:
        control = self._controls.get(shape.get(f"{DRAW}control", ""))
        return "" if control is None else control_value(control)

    def _object(self, holder: Element) -> Iterator[Block]:
        """An equation, a chart or a whole document."""
        path = posixpath.normpath(posixpath.join(holder.get(_LINK, ""), "content.xml"))
        contents = list(holder) or self._files.take(path)
        if not contents:
            self._remarks.unread("an object that is kept outside the file")
        for content in contents:
            if local(content) == "math":
                yield _Equation(from_mathml(content))
            elif (chart := find(content, "body/chart/chart")) is not None:
                yield from self._chart(chart)
            elif (body := find(content, "body")) is not None:
                yield from _Reader([content], self._files, self._remarks).blocks(body)

    def _chart(self, chart: Element) -> list[Block]:
        rows = [row for table in chart.iter(f"{TABLE}table") for row in self._grid(table)]
        if not rows:
            self._remarks.unread("a chart whose figures are not in the file")
            return []
        titles = map(self.flat, chart.iter("{*}title", "{*}subtitle"))
        return chart_table(titles, ([cell if cell != "NaN" else "" for cell in row] for row in rows))

    def _grid(self, table: Element) -> list[list[str]]:
        grid: list[list[str]] = []
        areas = []
        for row in _rows(table):
            line: list[str] = []
            for cell in row:
                down, across = (int(cell.get(f"{TABLE}number-{x}-spanned", "1")) for x in ("rows", "columns"))
                if down > 1 or across > 1:
                    areas.append((len(grid), len(line), down, across))
                times = min(int(cell.get(f"{TABLE}number-columns-repeated", "1")), 64)
                line += [self.flat(cell)] * times
            grid.append(line)
        merge(grid, areas)
        return grid


class _Equation(Verbatim):
    """Unlike the rest of what a frame may hold, it is a part of the sentence around it."""


def _rows(parent: Element) -> Iterator[Element]:
    for child in parent:
        yield from [child] if child.tag == f"{TABLE}table-row" else _rows(child)
