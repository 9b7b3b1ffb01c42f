"""Bytes to text."""

from charset_normalizer import from_bytes

from researcher.core.errors import UnreadableFile
from researcher.ingest import limits

# Left to choose among all encodings, the library takes Western text for Central European or Japanese.
_USUAL = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251"]


def decode(data: bytes, charset: str | None = None) -> str:
    limits.check_bytes(len(data), limits.TEXT_BYTES, "text")
    # What is valid UTF-8 is UTF-8: the library would take a few emoji or symbols for Cyrillic.
    is_utf8 = not data.isascii() and data.decode(errors="ignore").encode() == data and b"\0" not in data
    match = from_bytes(data, cp_isolation=["utf_8"] if is_utf8 else [*_USUAL, charset or "ascii"]).best()
    if match is None:
        raise UnreadableFile("it is not text in any known encoding. Save it as UTF-8.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").replace("\0", "")
