"""OpenDocument spreadsheets. A cell holds both its value and its text as displayed."""

import re
from collections.abc import Iterator

from lxml import etree
from openpyxl.utils import get_column_letter

from researcher.core.document import Document
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.locked import LOCKED, is_a_locked_opendocument
from researcher.ingest.readers.grids.merges import merge
from researcher.ingest.readers.grids.number_formats import displayed, in_full
from researcher.ingest.readers.grids.sheets import sheet_blocks
from researcher.ingest.readers.grids.workbooks import warn_of_hidden, workbook_document
from researcher.ingest.readers.office.package import Element, local
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.readers.office.runs import PLAIN, Look, Run, written
from researcher.ingest.readers.opendocument.styles import OFFICE, STYLE, TABLE, TEXT
from researcher.ingest.structure.tree import Block, Verbatim

_SPANS = "rows-spanned", "columns-spanned"
_COLUMNS = 16_384
_GAP = 2  # so many empty rows divide a sheet as well as any more
_DIGITS = re.compile(r"\d(?:.*\d)?")
_CODE = re.compile(r"0\d+|\(?\d+\)?[ -]\d+-\d+")


def read(data: bytes, name: str) -> Document:
    book = _Book(data, for_arithmetic=False)
    return book.remarks.added_to(workbook_document(book.sheets(), name))


def read_sheets(data: bytes, name: str) -> list[tuple[str, list[Block]]]:
    return _Book(data, for_arithmetic=True).sheets()


class _Book:
    def __init__(self, data: bytes, *, for_arithmetic: bool) -> None:
        archive = limits.open_archive(data)
        if is_a_locked_opendocument(archive):
            raise UnreadableFile(LOCKED)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
        names = ["content.xml", *{"styles.xml"}.intersection(archive.namelist())]
        for part in names:
            limits.check_bytes(archive.getinfo(part).file_size, limits.TEXT_BYTES, "text")
        parts = [etree.fromstring(archive.read(part), parser) for part in names]
        self._content, self._for_arithmetic, self.remarks = parts[0], for_arithmetic, Remarks()
        self._styles = {s.get(f"{STYLE}name"): s for part in parts[::-1] for s in part.iter(f"{STYLE}style")}
        self._settings: dict[str | None, dict[str, str]] = {None: {}}

    def sheets(self) -> list[tuple[str, list[Block]]]:
        found, hidden = [], []
        for sheet in self._content.iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table"):
            name = sheet.get(f"{TABLE}name", "")
            if self._set_by(sheet.get(f"{TABLE}style-name")).get("display") == "false":
                hidden.append(name)
                continue
            drawn = (p for p in sheet.iter(f"{TEXT}p") if ":drawing:" in str(next(p.iterancestors()).tag))
            boxes = [Verbatim(self._text([paragraph], PLAIN)) for paragraph in drawn]
            found.append((name, [*sheet_blocks(self._grid(sheet, name)), *boxes]))
        warn_of_hidden(hidden, self.remarks)
        return [(name, blocks) for name, blocks in found if blocks]

    def _grid(self, sheet: Element, name: str) -> list[list[str]]:
        """Sheets end in a million empty rows, written as one that is repeated."""
        column_styles: list[str | None] = []
        for column in sheet.iter(f"{TABLE}table-column"):
            times = min(_count(column, "columns-repeated"), _COLUMNS - len(column_styles))
            column_styles += [column.get(f"{TABLE}default-cell-style-name")] * times
        grid: list[list[str]] = []
        areas = []
        number, cells, merged_to = 1, 0, 0
        for row in sheet.iterfind(f".//{TABLE}table-row"):
            if next(row.iterancestors(f"{TABLE}table")) is not sheet:
                continue
            line: list[str] = []
            at = 0
            for cell in row:
                times, down, across = (_count(cell, x) for x in ("columns-repeated", *_SPANS))
                style = cell.get(f"{TABLE}style-name") or next(iter(column_styles[at : at + 1]), None)
                if text := self._shown(cell, self._look(style, PLAIN)):
                    limits.check(cells + at + times, limits.CELLS, "cells")
                    line += [""] * (at - len(line)) + [text] * times
                    if down > 1 or across > 1:
                        areas.append((len(grid), at, down, across))
                        merged_to = max(merged_to, len(grid) + min(down, _COLUMNS))
                for note in cell.iterchildren(f"{OFFICE}annotation"):
                    text = self._text(note.findall(f".//{TEXT}p"), PLAIN)
                    place = f"{name}!{get_column_letter(min(at + 1, _COLUMNS))}{number}"
                    self.remarks.comment(note.findtext("{*}creator"), text, place)
                at += times
            times = _count(row, "rows-repeated")
            limits.check(cells := cells + times * len(line), limits.CELLS, "cells")
            grid += [
                list(line) for _ in range(times if line else min(times, max(_GAP, merged_to - len(grid))))
            ]
            number += times
        merge(grid, areas)
        return grid

    def _shown(self, cell: Element, look: Look) -> str:
        kind, paragraphs = cell.get(f"{OFFICE}value-type"), cell.findall(f"{TEXT}p")
        text, value = self._text(paragraphs, look), cell.get(f"{OFFICE}value")
        if look.is_struck or (paragraphs and text.startswith(("#", "Err:")) and text.strip("#")):
            return text
        if kind == "date":
            return cell.get(f"{OFFICE}date-value", text).replace("T", " ").removesuffix(" 00:00:00")
        if value and (not text.strip("#") or (self._for_arithmetic and not _CODE.fullmatch(text))):
            before, after, *_ = *_DIGITS.split(text.strip("#").replace('"', "")), ""
            code = "0.##########%" if kind == "percentage" else f'"{before}"General"{after}"'
            return (in_full if self._for_arithmetic else displayed)(float(value), code)
        if not paragraphs and kind is None and cell.get(f"{TABLE}formula"):
            self.remarks.warn("some of its formulas have no stored value. Open it and save it again.")
        return text if paragraphs else cell.get(f"{OFFICE}string-value", "")

    def _text(self, paragraphs: list[Element], look: Look) -> str:
        return " ".join(written(self._runs(paragraph, look), self.remarks) for paragraph in paragraphs)

    def _runs(self, parent: Element, around: Look) -> Iterator[Run]:
        look = self._look(parent.get(f"{TEXT}style-name"), around)
        yield " " if local(parent) in ("s", "tab", "line-break") else parent.text or "", look
        for child in parent:
            yield from self._runs(child, look)
            yield child.tail or "", look

    def _look(self, style: str | None, around: Look) -> Look:
        settings = self._set_by(style)
        if line := settings.get("text-line-through-style"):
            around = around._replace(is_struck=line != "none")
        if place := settings.get("text-position"):
            script = -1 if place.startswith(("sub", "-")) else int(not place.startswith("0"))
            around = around._replace(script=script)
        return around._replace(font=font) if (font := settings.get("font-name")) else around

    def _set_by(self, name: str | None) -> dict[str, str]:
        """All of a style's properties, with those that it inherits."""
        if name not in self._settings:
            self._settings[name] = {}  # ends a circle of styles
            if (style := self._styles.get(name)) is not None:
                own = {str(k).rpartition("}")[2]: str(v) for part in style for k, v in part.attrib.items()}
                self._settings[name] = self._set_by(style.get(f"{STYLE}parent-style-name")) | own
        return self._settings[name]


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{TABLE}number-{what}", "1")))
