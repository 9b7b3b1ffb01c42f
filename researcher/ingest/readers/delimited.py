"""CSV and TSV, with whatever delimiter the spreadsheet chose."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from researcher.core.document import Document
from researcher.ingest import limits
from researcher.ingest.readers.decoding import decode
from researcher.ingest.readers.grids import sheet_blocks
from researcher.ingest.structure.tree import Block, build_document

_EXCEL_HINT = re.compile(r"\Asep=.\n")


def read(data: bytes, name: str) -> Document:
    return build_document(read_sheets(data, name)[0][1], name)


def read_sheets(data: bytes, name: str) -> list[tuple[str, list[Block]]]:
    text = _EXCEL_HINT.sub("", decode(data))
    csv.field_size_limit(limits.TEXT_BYTES)
    delimiter = max("\t;,|", key=lambda candidate: _regularity(text[:100_000], candidate))
    return [(name, sheet_blocks(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)))]


def _regularity(sample: str, delimiter: str) -> tuple[int, int]:
    """How many rows agree on a width. `csv.Sniffer` is misled by title rows and decimal commas."""
    rows = islice(csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True), 200)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
