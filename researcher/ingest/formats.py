"""Which format a file is in. Its content outranks its suffix."""

import io
import re
import zipfile
from contextlib import suppress

from researcher.core.errors import UnreadableFile
from researcher.ingest.locked import LOCKED
from researcher.ingest.readers.decoding import marked_encoding

PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp")
TEXTS = (".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml", ".eml", ".mbox")

_SIGNATURES = {
    ".pdf": rb"\s*%PDF-\d",
    ".rtf": rb"\s*\{\\rtf",
    ".png": rb"\x89PNG\r\n",
    ".jpg": rb"\xff\xd8\xff",
    ".tif": rb"II\*\x00|MM\x00\*",
    ".webp": rb"RIFF....WEBP",
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Office's old formats, and what it wraps a locked file in
_STREAMS = {
    "WordDocument": ".doc",
    "Workbook": ".xls",
    "Book": ".xls",
    "PowerPoint Document": ".ppt",
    "__properties_version1.0": ".msg",
}
_FOLDERS = {"word": ".docx", "xl": ".xlsx", "ppt": ".pptx"}
_MEDIA_TYPES = {b".text": ".odt", b".spreadsheet": ".ods", b".presentation": ".odp", b"/epub": ".epub"}
_PACKAGES = (".docx", ".docm", ".xlsx", ".xlsm", ".pptx", ".odt", ".ods", ".odp", ".epub")
# What programs export under Office's suffixes. LibreOffice opens Office's own XML as it does the old formats.
_EXPORTS = {
    ".doc": r"(?s)<\?xml.*<(?:w:wordDocument|pkg:package)\b",
    ".xml": r"(?s)<\?xml.*<(?:\w+:)?Workbook\b",
    ".html": r"(?is)(?=<).*<(?:!doctype html|html|body|table|div|p)\b",
    ".mbox": r"From \S+ .*\n[\w-]+:",
    ".eml": r"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*(?:mime-version|received|from):.*\n(?:[\w-]+:|\s)",
}
_HEAD = 4096


def format_of(data: bytes, suffix: str) -> str:
    """As its usual suffix. A file that shows no sign of another format keeps its own."""
    if data.startswith(_COMPOUND_FILE):
        return _of_compound_file(data) or suffix
    if data.startswith(b"PK\x03\x04"):
        return _of_archive(data) or (suffix if suffix in _PACKAGES else ".zip")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, data[:_HEAD].removeprefix(b"\xef\xbb\xbf"), re.DOTALL):
            return kind
    return suffix if suffix in TEXTS else _of_text(data, suffix)


def _of_compound_file(data: bytes) -> str | None:
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(data)) as file:
        if file.exists("EncryptedPackage"):
            raise UnreadableFile(LOCKED)
        return next((kind for stream, kind in _STREAMS.items() if file.exists(stream)), None)


def _of_archive(data: bytes) -> str | None:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if "[Content_Types].xml" in names or "_rels/.rels" in names:
            folders = {name.partition("/")[0] for name in names}
            return next((kind for folder, kind in _FOLDERS.items() if folder in folders), None)
        if "mimetype" in names:
            with archive.open("mimetype") as member:
                stated = member.read(100)
            return next((kind for ending, kind in _MEDIA_TYPES.items() if ending in stated), None)
    return None


def _of_text(data: bytes, suffix: str) -> str:
    head = data[:_HEAD].decode(marked_encoding(data) or "latin-1", "replace").lstrip()
    if "\0" in head or "%PDF-" in head:
        return suffix
    for kind, opening in _EXPORTS.items():
        if re.match(opening, head) and (kind == ".html" or suffix not in (".csv", ".tsv")):
            return kind
    if suffix == ".xls" or (suffix == ".xlsx" and re.search(r"[\t;,].*\n", head)):
        return ".csv"
    return ".txt" if suffix == ".doc" else suffix
