"""Word documents, as they would read with every tracked change accepted."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from researcher.core.document import Document, Paragraph
from researcher.ingest.readers.grids.merges import spanned, under, widened
from researcher.ingest.readers.grids.tables import flattened, make_table
from researcher.ingest.readers.word.list_numbers import Numbering
from researcher.ingest.readers.word.xml_parts import Element, Package, Styles, W, value
from researcher.ingest.structure.marks import is_heading_like
from researcher.ingest.structure.tree import (
    Block,
    Heading,
    Verbatim,
    append_section,
    build_document,
    with_title,
)

PENDING_CHANGES = "has pending tracked changes"

# A fallback repeats its sibling for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_SKIPPED = {f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}rPr", f"{W}sdtPr", f"{W}rt", _FALLBACK}
_CHANGES = [W + tag for tag in ("ins", "del", "moveFrom", "moveTo")]
_CHARACTERS = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_NOTES = {f"{W}footnoteReference": "Footnote", f"{W}endnoteReference": "Endnote"}
_ON = ("1", "true", "on")
_CONTINUED = ("1", "continue")


def read(data: bytes, name: str) -> Document:
    package = Package(data)
    reader = _Reader(package)
    document = build_document(with_title(reader.blocks(package.document)), name)
    margins = (part for kind in ("header", "footer") for part in package.parts(kind))
    append_section(document, "Headers and footers", filter(_has_words, map(reader.flat, margins)))
    comments = (
        f"Comment by {comment.get(f'{W}author') or 'a reader'}: {reader.flat(comment)}"
        for part in package.parts("comments")
        for comment in part
    )
    append_section(document, "Comments", comments)
    if next(package.document.iter(*_CHANGES), None) is not None:
        document.notes.append(PENDING_CHANGES)
    return document


def _has_words(text: str) -> bool:
    return not re.fullmatch(r"(?i)(?:page|of|[\W\d])*", text)


class _Reader:
    def __init__(self, package: Package) -> None:
        self._styles = Styles(package)
        self._numbering = Numbering(package, self._styles)
        self._notes = {
            (kind, note.get(f"{W}id")): note
            for kind in _NOTES.values()
            for part in package.parts(f"{kind.lower()}s")
            for note in part
        }

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in _within(parent, "p", "tbl"):
            yield from self._paragraph(element) if element.tag == f"{W}p" else self._table(element)

    def flat(self, parent: Element) -> str:
        return flattened(self.blocks(parent))

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        asides: list[Block] = []
        text = "".join(self._text(paragraph, asides)).strip()
        # An empty paragraph takes a number too, unless it was deleted or only holds a section break.
        if text or (value(paragraph, "pPr/rPr/del") or value(paragraph, "pPr/sectPr")) is None:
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
        if not runs or not all((value(run, "rPr/b") or inherited) in _ON for run in runs):
            return 0
        size = value(runs[0], "rPr/sz") or self._styles.setting(paragraph, "rPr/sz") or ""
        return int(size) if size.isdecimal() else 22

    def _text(self, parent: Element, asides: list[Block]) -> Iterator[str]:
        """Text boxes and notes go to `asides`, to follow the paragraph that they belong to."""
        for child in parent:
            tag = str(child.tag)
            if tag in _SKIPPED or (tag == f"{W}r" and value(child, "rPr/vanish") in _ON):
                continue
            if tag.endswith("}t"):  # of a run or an equation
                yield child.text or ""
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            elif tag == f"{W}txbxContent":
                asides += self.blocks(child)
            elif tag in _NOTES:
                note = self._notes.pop((_NOTES[tag], child.get(f"{W}id")), None)
                if note is not None:
                    asides.append(Verbatim(f"{_NOTES[tag]}: {self.flat(note)}"))
            else:
                yield from self._text(child, asides)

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
        repeated = takewhile(lambda row: value(row, "trPr/tblHeader") in _ON, rows)
        yield from make_table(grid, heading_rows=len(list(repeated)))


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements with these names, through any content controls and insertions around them."""
    tags = [W + name for name in names]
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _SKIPPED:
            yield from _within(child, *names)
