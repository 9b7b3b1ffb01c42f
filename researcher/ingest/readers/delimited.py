"""CSV and TSV, with whatever delimiter the spreadsheet chose."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from researcher.core.document import Document
from researcher.ingest import limits
from researcher.ingest.readers.decoding import decode
from researcher.ingest.readers.grids.sheets import sheet_blocks
from researcher.ingest.structure.tree import Block, build_document
from researcher.language.cell_kinds import kind_of
from researcher.language.digits import DecimalMark

_EXCEL_HINT = re.compile(r"\Asep=.\n")
_MARKS: dict[str, DecimalMark] = {";": ",", ",": "."}
_MOST_QUOTES = 40


def read(data: bytes, name: str) -> Document:
    return build_document(read_sheets(data, name)[0][1], name)


def read_sheets(data: bytes, name: str) -> list[tuple[str, list[Block]]]:
    lines = _lines(data)
    return [(name, sheet_blocks(_records(lines, *_dialect(lines))))]


def usual_mark(data: bytes) -> DecimalMark | None:
    """Spreadsheets save with semicolons where the comma is the decimal mark."""
    delimiter, width = _dialect(_lines(data))
    return _MARKS.get(delimiter) if width else None


def _lines(data: bytes) -> list[str]:
    csv.field_size_limit(limits.TEXT_BYTES)
    return [f"{line}\n" for line in _EXCEL_HINT.sub("", decode(data)).split("\n")]


def _dialect(lines: list[str]) -> tuple[str, int]:
    """The delimiter and width that most rows agree on. Titles and decimal commas mislead `csv.Sniffer`."""

    def regularity(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in _records(lines[:200], delimiter, 0) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    found = {delimiter: regularity(delimiter) for delimiter in "\t;,|"}
    best = max(found, key=found.__getitem__)
    return best, found[best][1]


def _records(lines: list[str], delimiter: str, width: int) -> Iterator[list[str]]:
    """A quote that is never closed spoils its own line at most, and doesn't swallow those after it."""
    at = 0
    while at < len(lines):
        start, rest = at, map(lines.__getitem__, range(at, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            for row in reader:
                end = start + reader.line_num
                if end - at > 1 and _are_rows(lines[at:end], delimiter, width):
                    break
                yield row
                at = end
        if at < len(lines):
            yield _mended(lines[at].rstrip("\n"), delimiter, width)
            at += 1


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether lines that two stray quotes join are each a whole row, with a figure in the same place."""
    rows = [line.replace('"', "").strip("\n").split(delimiter) for line in lines if line.strip()]
    return all(len(row) == width for row in rows) and any(
        all(kind_of(cell.strip()) == "figure" for cell in column) for column in zip(*rows, strict=True)
    )


def _mended(line: str, delimiter: str, width: int) -> list[str]:
    """With the one quote taken out or put in that gives it as many cells as the other rows."""

    def cells(text: str, *, strict: bool = False) -> list[str]:
        try:
            return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=strict))
        except csv.Error:
            return []

    if line.count('"') % 2 == 0:
        return cells(line)
    quotes = [quote.start() for quote in re.finditer('"', line)][:_MOST_QUOTES]
    ends = [end.start() for end in re.finditer(f"{re.escape(delimiter)}|$", line)][:_MOST_QUOTES]
    tries = [*(line[:n] + line[n + 1 :] for n in quotes), *(f'{line[:n]}"{line[n:]}' for n in ends)]
    fitting = (row for text in tries if len(row := cells(text, strict=True)) == width)
    return next(fitting, None) or cells(line.replace('"', ""))
