"""A document's text, made harmless for a terminal, a file of XML or a spreadsheet."""

import re

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    """Without escapes, direction overrides, or anything that XML forbids."""
    return CONTROLS.sub("", text)


def inert(cell: str) -> str:
    """For CSV: a spreadsheet would run a cell that begins like a formula."""
    cell = " ".join(plain(cell).split())
    return f"'{cell}" if cell.startswith(tuple("=+-@＝＋－＠")) else cell
