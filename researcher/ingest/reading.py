"""Read any file that we know into a `Document`. A format's libraries load only when it is met."""

import importlib
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from researcher.core.document import Document, Table
from researcher.core.errors import UnreadableFile
from researcher.ingest import libreoffice, limits
from researcher.ingest.formats import PICTURES, TEXTS, format_of
from researcher.ingest.readers.decoding import undeclared_as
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
    ".xls": "old_excel",
    ".ods": "open_sheets",
    ".pptx": "slides",
    ".odt": "opendocument",
    ".rtf": "rtf.rtf_file",
    ".epub": "epub",
    ".eml": "mail.message",
    ".msg": "mail.outlook",
    ".mbox": "mail.mailbox",
    ".zip": "archive",
    **dict.fromkeys(PICTURES, "picture"),
}
_CONVERTED = {".doc": ".docx", ".ppt": ".pptx", ".odp": ".pptx"}  # by LibreOffice
_HOLDERS = (".eml", ".msg", ".mbox", ".zip")
_MAY_BE_UNDECLARED = {*TEXTS, *_HOLDERS, ".csv", ".tsv", ".epub", ".doc", ".xls"}

SUFFIXES = frozenset(_READERS) | frozenset(_CONVERTED)


def read_document(path: Path, *, or_pictures: bool = False) -> Document:
    """Raises `UnreadableFile` alone, with the cause and the fix but not the file's name."""
    document = read_bytes(_load(path), path.name)
    if not (document.sections or (or_pictures and document.pictured_pages)):
        raise UnreadableFile(" ".join(document.warnings) or "it holds no text.")
    return document


def read_bytes(data: bytes, file_name: str) -> Document:
    """For a file that is not on disk, such as an attachment."""
    from researcher.ingest.omissions.held_text import check_file

    name = Path(file_name)
    kind, data = _readable(name.suffix.lower(), data)
    with _reader(kind) as reader:
        document: Document = reader.read(data, name.stem)
    check_file(document, _READERS[kind], data)
    return document


def render_page(path: Path, page: int, pixels: int | None = None) -> bytes:
    """A PNG for a model or, given the `pixels` of its longer side, a JPEG. Pages count from 1."""
    kind, data = _readable(path.suffix.lower(), _load(path))
    with _reader(kind) as reader:
        image: bytes = reader.render(data, page, pixels)
    return image


def read_tables(path: Path, encoding: str | None = None) -> list[tuple[str, Table]]:
    """The tables of a spreadsheet, each with its sheet's name or the file's."""
    kind, data = _readable(path.suffix.lower(), _load(path))
    with undeclared_as(encoding), _reader(kind) as reader:
        if not hasattr(reader, "read_sheets"):
            raise UnreadableFile("it is not a spreadsheet. Save it as .csv or .xlsx.")
        sheets = reader.read_sheets(data, path.stem)
    return [(name, block) for name, blocks in sheets for block in blocks if isinstance(block, Table)]


def usual_mark(path: Path, encoding: str | None = None) -> DecimalMark | None:
    """The decimal mark that a spreadsheet's format suggests."""
    from researcher.ingest.readers import delimited

    data = _load(path)
    with undeclared_as(encoding), _parsing(suffix := path.suffix.lower()):
        return delimited.usual_mark(data) if _READERS.get(format_of(data, suffix)) == "delimited" else None


def may_hold_scans(suffix: str) -> bool:
    return suffix in (".pdf", *PICTURES, *_HOLDERS)


def circumstances(suffix: str, encoding: str | None) -> str:
    """Of the `encoding` setting and the programs installed, what may bear on how such a file is read."""
    bears = {
        f" {encoding}": encoding and suffix in _MAY_BE_UNDECLARED,
        " libreoffice": suffix in (*_CONVERTED, *_HOLDERS, ".xls") and libreoffice.program(),
        " tesseract": may_hold_scans(suffix) and shutil.which("tesseract"),
    }
    return "".join(name for name, does in bears.items() if does)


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


def _readable(suffix: str, data: bytes) -> tuple[str, bytes]:
    """The format that it is really in and its data, converted if that format has no reader."""
    if suffix not in SUFFIXES:
        raise UnreadableFile(f"its format is not read. Save it as one of {', '.join(_READERS)}.")
    if not data:
        raise UnreadableFile("it is empty.")
    with _parsing(suffix):
        kind = format_of(data, suffix)
        if new := (_CONVERTED | {".xml": ".xlsx"}).get(kind):
            return new, libreoffice.converted(data, kind, new)
    return kind, data


@contextmanager
def _reader(kind: str) -> Iterator[ModuleType]:
    with _parsing(kind):
        yield importlib.import_module(f"researcher.ingest.readers.{_READERS[kind]}")


@contextmanager
def _parsing(suffix: str) -> Iterator[None]:
    try:
        yield
    except UnreadableFile:
        raise
    except Exception as error:  # parsers fail on damaged files in every way there is
        raise UnreadableFile(
            f"it is damaged, or not really a {suffix} file. Open it and save it again."
        ) from error
