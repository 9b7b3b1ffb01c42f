"""Word documents, as they would read with every tracked change accepted."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from researcher.core.document import Document, Paragraph
from researcher.ingest.readers.grids.merges import spanned, under, widened
from researcher.ingest.readers.grids.tables import flattened, make_table
from researcher.ingest.readers.office.equations import from_omml
from researcher.ingest.readers.office.graphics import GRAPHICS, Graphics
from researcher.ingest.readers.office.package import ON, Element, Package, local
from researcher.ingest.readers.office.remarks import PENDING_CHANGES, Remarks
from researcher.ingest.readers.office.runs import PLAIN, Look, Run, written
from researcher.ingest.readers.office.symbols import symbol_field
from researcher.ingest.readers.word.forms import field_value, fill_in_controls
from researcher.ingest.readers.word.list_numbers import Numbering
from researcher.ingest.readers.word.styles import Styles, W, value
from researcher.ingest.structure.marks import is_heading_like
from researcher.ingest.structure.tree import Block, Heading, Verbatim, build_document, with_title

_SKIPPED = {W + tag for tag in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")}
_CHANGES = [W + tag for tag in ("ins", "del", "moveFrom", "moveTo")]
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "Footnote", "endnoteReference": "Endnote"}
_UNNUMBERED = ("rPr/del", "rPr/vanish", "sectPr")
_CONTINUED = ("1", "continue")


def read(data: bytes, name: str) -> Document:
    package, remarks = Package(data), Remarks()
    margins, comments = package.parts("header") + package.parts("footer"), package.parts("comments")
    for part in (package.document, *margins):
        fill_in_controls(part)
    if next(package.document.iter(*_CHANGES), None) is not None:
        remarks.note(PENDING_CHANGES)
    reader = _Reader(package, remarks)
    document = build_document(with_title(reader.blocks(package.document)), name)
    remarks.margins += map(reader.flat, margins)
    for comment in (comment for part in comments for comment in part):
        remarks.comment(comment.get(f"{W}author"), reader.flat(comment))
    return remarks.added_to(document)


class _Reader:
    def __init__(self, package: Package, remarks: Remarks) -> None:
        self._remarks = remarks
        self._graphics = Graphics(package, remarks)
        self._styles = Styles(package)
        self._numbering = Numbering(package, self._styles)
        self._notes = {
            (kind, note.get(f"{W}id")): note
            for kind in _NOTES.values()
            for part in package.parts(f"{kind.lower()}s")
            for note in part
        }

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in _within(parent, "p", "tbl", "altChunk"):
            read = {"p": self._paragraph, "tbl": self._table}.get(local(element))
            yield from read(element) if read else self._graphics.blocks(element)

    def flat(self, parent: Element) -> str:
        return flattened(self.blocks(parent))

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        asides: list[Block] = []
        runs = self._runs(paragraph, value(paragraph, "pPr/pStyle"), PLAIN, asides)
        text = written(runs, self._remarks).strip()
        # An empty paragraph takes a number too, unless it is deleted, hidden or only holds a section break.
        if text or not any(value(paragraph, f"pPr/{path}") in ON for path in _UNNUMBERED):
            number = self._numbering.next(paragraph)
            if text:
                yield from self._styled(paragraph, f"{number} {text}".strip())
        yield from asides

    def _styled(self, paragraph: Element, text: str) -> Iterable[Block]:
        style = self._styles.name(paragraph)
        if style.startswith("toc"):
            return [Verbatim(text)]
        if style == "title":
            return [Heading(text, 0)]
        named = re.fullmatch(r"heading ?(\d)", style)
        rank = int(named[1]) if named else int(self._styles.setting(paragraph, "pPr/outlineLvl") or 9) + 1
        # Contracts give heading styles to whole clauses, for the sake of their numbers.
        if is_heading_like(text) and rank < 10:
            return [Heading(text, rank)]
        if is_heading_like(text) and len(text) < 100 and (size := self._bold_size(paragraph)):
            return [Heading(text, max(10, 200 - size), guessed=True)]
        return map(Paragraph, text.split("\n"))

    def _bold_size(self, paragraph: Element) -> int:
        """In half points, or 0 unless all of it is bold."""
        runs = [run for run in _within(paragraph, "r") if (run.findtext(f"{W}t") or "").strip()]
        inherited = self._styles.setting(paragraph, "rPr/b")
        if not runs or not all((value(run, "rPr/b") or inherited) in ON for run in runs):
            return 0
        size = value(runs[0], "rPr/sz") or self._styles.setting(paragraph, "rPr/sz") or ""
        return int(size) if size.isdecimal() else 22

    def _runs(self, parent: Element, style: str | None, look: Look, asides: list[Block]) -> Iterator[Run]:
        """Text boxes, graphics and notes go to `asides`, to follow the paragraph that they belong to."""
        for child in parent:
            if child.tag in _SKIPPED:
                continue
            match name := local(child):
                case "r":
                    yield from self._runs(child, style, self._styles.look(child, style), asides)
                case "t":
                    yield child.text or "", look
                case _ if name in _CHARACTERS:
                    yield _CHARACTERS[name], look
                case "sym":
                    sign = chr(int(child.get(f"{W}char", "20"), 16))
                    yield sign, look._replace(font=child.get(f"{W}font", ""))
                case "instrText" | "fldSimple" if found := symbol_field(_instruction(child)):
                    yield found[0], look._replace(font=found[1] or look.font)
                case "ffData":
                    yield field_value(child), look._replace(font="")
                case "textpath":  # WordArt, such as a watermark
                    asides.append(Verbatim(child.get("string", "")))
                case "oMath" | "oMathPara":
                    yield self._equation(child, style), look
                case _ if name in _NOTES or name in GRAPHICS or name == "txbxContent":
                    if look.is_hidden or (look.is_struck and name in _NOTES):
                        yield name, look  # to be noted as left out
                    else:
                        asides += self._aside(child)
                case _:
                    yield from self._runs(child, style, look, asides)

    def _equation(self, equation: Element, style: str | None) -> str:
        def text_of(run: Element) -> str:
            return written(self._runs(run, style, self._styles.look(run, style), []), self._remarks)

        text = from_omml(equation, text_of)
        return f" {text} " if local(equation) == "oMathPara" else text

    def _aside(self, element: Element) -> Iterable[Block]:
        if kind := _NOTES.get(local(element)):
            note = self._notes.pop((kind, element.get(f"{W}id")), None)
            return [] if note is None else [Verbatim(f"{kind}: {self.flat(note)}")]
        return self.blocks(element) if local(element) == "txbxContent" else self._graphics.blocks(element)

    def _table(self, table: Element) -> Iterator[Block]:
        rows = [row for row in _within(table, "tr") if row.find(f"{W}trPr/{W}del") is None]
        cells = [[(cell, list(self.blocks(cell))) for cell in _within(row, "tc")] for row in rows]
        if all(len(row) == 1 for row in cells):  # a frame around text
            yield from (block for row in cells for block in row[0][1])
            return
        grid: list[list[str]] = []
        for row, contents in zip(rows, cells, strict=True):
            line = [""] * min(int(value(row, "trPr/gridBefore") or 0), 64)
            for cell, blocks in contents:
                own = widened(flattened(blocks), int(value(cell, "tcPr/gridSpan") or 1))
                above = grid[-1][len(line) : len(line) + len(own)] if grid else []
                if value(cell, "tcPr/vMerge") in _CONTINUED and not own[0]:
                    own[: len(above)] = map(under, above)
                elif value(cell, "tcPr/hMerge") in _CONTINUED and line and not own[0]:
                    own = widened(spanned(line[-1]), len(own) + 1)[1:]
                line += own
            grid.append(line)
        repeated = takewhile(lambda row: value(row, "trPr/tblHeader") in ON, rows)
        yield from make_table(grid, heading_rows=len(list(repeated)))


def _instruction(field: Element) -> str:
    return field.get(f"{W}instr") or field.text or ""


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements with these names, through any content controls and insertions around them."""
    tags = [W + name for name in names]
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _SKIPPED:
            yield from _within(child, *names)
