"""OpenDocument text, as LibreOffice writes it."""

from collections.abc import Iterator

from lxml import etree

from researcher.core.document import Document, Paragraph
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.readers.grids.merges import merge
from researcher.ingest.readers.grids.tables import flattened, make_table
from researcher.ingest.readers.word.list_numbers import spell
from researcher.ingest.readers.word.word_file import PENDING_CHANGES
from researcher.ingest.readers.word.xml_parts import Element
from researcher.ingest.structure.tree import (
    Block,
    Heading,
    Verbatim,
    append_section,
    build_document,
    with_title,
)

_TEXT, _TABLE, _STYLE, _OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("text", "table", "style", "office")
)
_SKIPPED = {f"{_TEXT}{name}" for name in ("tracked-changes", "table-of-content", "note-citation", "number")}
_SPACES = {f"{_TEXT}{name}" for name in ("s", "tab", "line-break")}
_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}


def read(data: bytes, name: str) -> Document:
    archive = limits.open_archive(data)
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise UnreadableFile("it is locked with a password. Save a copy with no password.")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
    names = [part for part in ("content.xml", "styles.xml") if part in archive.namelist()]
    for part in names:
        limits.check_bytes(archive.getinfo(part).file_size, limits.TEXT_BYTES, "text")
    parts = [etree.fromstring(archive.read(part), parser) for part in names]
    reader = _Reader(parts)
    document = build_document(with_title(reader.blocks(next(parts[0].iter(f"{_OFFICE}body")))), name)
    append_section(document, "Comments", reader.comments)
    if next(parts[0].iter(f"{_TEXT}changed-region"), None) is not None:
        document.notes.append(PENDING_CHANGES)
    return document


class _Counter:
    """The automatic numbers of one list style."""

    def __init__(self, style: Element | None) -> None:
        levels = [] if style is None else style
        self._levels = {int(level.get(f"{_TEXT}level", "0")): level for level in levels}
        self.counts: dict[int, int] = {}

    def next(self, depth: int) -> str:
        level = self._levels.get(depth)
        if level is None or level.tag == f"{_TEXT}list-level-style-bullet":
            return "" if level is None else "-"
        count = self.counts.get(depth, int(level.get(f"{_TEXT}start-value", "1")) - 1) + 1
        self.counts = {outer: n for outer, n in self.counts.items() if outer < depth} | {depth: count}
        shown = range(max(1, depth + 1 - int(level.get(f"{_TEXT}display-levels", "1"))), depth + 1)
        forms = {n: self._levels.get(n, level).get(f"{_STYLE}num-format", "") for n in shown}
        number = ".".join(
            filter(None, (spell(self.counts.get(n, 1), _FORMS.get(forms[n], "")) for n in shown))
        )
        return number and level.get(f"{_STYLE}num-prefix", "") + number + level.get(f"{_STYLE}num-suffix", "")


class _Reader:
    def __init__(self, parts: list[Element]) -> None:
        self.comments: list[str] = []
        self._lists: dict[str | None, _Counter] = {
            style.get(f"{_STYLE}name"): _Counter(style)
            for part in parts
            for style in part.iter(f"{_TEXT}list-style")
        }
        self._outline = _Counter(next(parts[-1].iter(f"{_TEXT}outline-style"), None))
        self._number = ""

    def blocks(self, parent: Element, counter: _Counter | None = None, depth: int = 0) -> Iterator[Block]:
        for child in parent:
            if child.tag in (f"{_TEXT}p", f"{_TEXT}h"):
                yield from self._paragraph(child)
            elif child.tag == f"{_TABLE}table":
                yield from self._table(child)
            elif child.tag == f"{_TEXT}list":
                inner = counter or self._lists.get(child.get(f"{_TEXT}style-name")) or _Counter(None)
                continued = child.get(f"{_TEXT}continue-numbering") == "true" or child.get(
                    f"{_TEXT}continue-list"
                )
                if not depth and not continued:
                    inner.counts = {}
                yield from self.blocks(child, inner, depth + 1)
            elif child.tag not in _SKIPPED:
                if (
                    counter
                    and child.tag == f"{_TEXT}list-item"
                    and len(child)
                    and child[0].tag != f"{_TEXT}list"
                ):
                    self._number = counter.next(depth)
                yield from self.blocks(child, counter, depth)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        number, self._number = self._number, ""
        asides: list[Block] = []
        text = "".join(self._text(paragraph, asides)).strip()
        if text and paragraph.tag == f"{_TEXT}h":
            rank = int(paragraph.get(f"{_TEXT}outline-level", "1"))
            yield Heading(f"{number or self._outline.next(rank)} {text}".strip(), rank)
        elif text and paragraph.get(f"{_TEXT}style-name") == "Title":
            yield Heading(text, 0)
        elif text:
            yield Paragraph(f"{number} {text}".strip())
        yield from asides

    def _text(self, parent: Element, asides: list[Block]) -> Iterator[str]:
        yield parent.text or ""
        for child in parent:
            if child.tag in _SPACES:
                yield " "
            elif child.tag == f"{_TEXT}note":
                asides.append(Verbatim(f"Footnote: {flattened(self.blocks(child))}"))
            elif child.tag == f"{_OFFICE}annotation":
                author = child.findtext("{*}creator") or "a reader"
                self.comments.append(f"Comment by {author}: {flattened(self.blocks(child))}")
            elif not str(child.tag).startswith(_TEXT):  # a frame or a shape
                asides += self.blocks(child)
            elif child.tag not in _SKIPPED:
                yield from self._text(child, asides)
            yield child.tail or ""

    def _table(self, table: Element) -> list[Block]:
        grid: list[list[str]] = []
        areas = []
        for row in _rows(table):
            line: list[str] = []
            for cell in row:
                down, across = (
                    int(cell.get(f"{_TABLE}number-{x}-spanned", "1")) for x in ("rows", "columns")
                )
                if down > 1 or across > 1:
                    areas.append((len(grid), len(line), down, across))
                times = min(int(cell.get(f"{_TABLE}number-columns-repeated", "1")), 64)
                line += [flattened(self.blocks(cell))] * times
            grid.append(line)
        merge(grid, areas)
        return make_table(grid, heading_rows=len(table.findall(f"{_TABLE}table-header-rows/*")))


def _rows(parent: Element) -> Iterator[Element]:
    for child in parent:
        yield from [child] if child.tag == f"{_TABLE}table-row" else _rows(child)
