"""Read any file that we know into a `Document`. A format's libraries load only when it is met."""

import importlib
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from researcher.core.document import Document, Table
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.language.digits import DecimalMark

# Each module under `readers` has `read(data, name)`.
_READERS = {
    ".txt": "text",
    ".text": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf.pdf_file",
    ".png": "picture",
    ".docx": "word.word_file",
    ".docm": "word.word_file",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".pptx": "slides",
    ".odt": "opendocument",
    ".rtf": "rtf.rtf_file",
    ".epub": "epub",
    ".eml": "mail",
    ".msg": "outlook",
}
_OLD_FORMATS = {".doc": "docx", ".xls": "xlsx", ".ppt": "pptx"}
_OFFICE = ("word.word_file", "excel", "slides")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what Office wraps a locked file in, and its old formats too

SUFFIXES = frozenset(_READERS) | frozenset(_OLD_FORMATS)


def read_document(path: Path, *, or_pictures: bool = False) -> Document:
    """Raises `UnreadableFile` alone, with the cause and the fix but not the file's name."""
    document = read_bytes(_load(path), path.name)
    if not (document.sections or (or_pictures and document.pictured_pages)):
        raise UnreadableFile(" ".join(document.warnings) or "it holds no text.")
    return document


def read_bytes(data: bytes, file_name: str) -> Document:
    """For a file that is not on disk, such as an attachment."""
    name = Path(file_name)
    with _reader(name.suffix.lower(), data) as reader:
        document: Document = reader.read(data, name.stem)
    return document


def render_page(path: Path, page: int) -> bytes:
    """As a PNG."""
    data = _load(path)
    with _reader(path.suffix.lower(), data) as reader:
        png: bytes = reader.render(data, page)
    return png


def read_tables(path: Path) -> list[tuple[str, Table]]:
    """The tables of a CSV, TSV or Excel file, each with its sheet's name or the file's."""
    if _READERS.get(path.suffix.lower()) not in ("delimited", "excel"):
        raise UnreadableFile("it is not a spreadsheet. Save it as .csv or .xlsx.")
    data = _load(path)
    with _reader(path.suffix.lower(), data) as reader:
        sheets = reader.read_sheets(data, path.stem)
    return [(name, block) for name, blocks in sheets for block in blocks if isinstance(block, Table)]


def usual_mark(path: Path) -> DecimalMark | None:
    """The decimal mark that a spreadsheet's format suggests."""
    from researcher.ingest.readers import delimited

    return delimited.usual_mark(_load(path)) if _READERS.get(path.suffix.lower()) == "delimited" else None


def _load(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFile("it is not a regular file.")
        limits.check_bytes(status.st_size, limits.FILE_BYTES, "data")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableFile(
            f"it can't be opened ({error.strerror}). Check its path and permissions."
        ) from error


@contextmanager
def _reader(suffix: str, data: bytes) -> Iterator[ModuleType]:
    if new := _OLD_FORMATS.get(suffix):
        raise UnreadableFile(
            f"the old {suffix} format is not read. "
            f"Save it as .{new}, or convert it with `soffice --convert-to {new} FILE`."
        )
    if suffix not in _READERS:
        raise UnreadableFile(f"its format is not read. Save it as one of {', '.join(_READERS)}.")
    if not data:
        raise UnreadableFile("it is empty.")
    if _READERS[suffix] in _OFFICE and data.startswith(_COMPOUND_FILE):
        raise UnreadableFile(
            f"it is locked with a password, or in an old format. Save a copy as {suffix} with no password."
        )
    try:
        yield importlib.import_module(f"researcher.ingest.readers.{_READERS[suffix]}")
    except UnreadableFile:
        raise
    except Exception as error:  # parsers fail on damaged files in every way there is
        raise UnreadableFile(
            f"it is damaged, or not really a {suffix} file. Open it and save it again."
        ) from error
