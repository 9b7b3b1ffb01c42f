"""The text that a file holds, found without its reader and with no regard for structure.

The readers of HTML, EPUB, Markdown and mail give theirs to `warn_of_missing` themselves.
"""

import io
import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from lxml import etree

from researcher.core.document import Document
from researcher.ingest import limits
from researcher.ingest.omissions.comparing import warn_of_missing, warn_of_undecoded
from researcher.ingest.readers.decoding import decode
from researcher.ingest.readers.formatting import STRUCK
from researcher.ingest.readers.office.remarks import HIDDEN

# Templates, properties and caches. A sheet's own part holds figures and formulas, and is often huge.
_NOT_CONTENT = re.compile(
    r"(?i)docProps/|customXml/|glossary/|theme/|layouts/|masters/|externalLinks/|pivot|worksheets/|richData/"
    r"|diagrams/(?:layout|drawing)|calcChain|tables/|revisions/"
)
_OFFICE_TEXT = etree.XPath(
    "//*[local-name() = 't' or local-name() = 'text']/text()"
    " | //*[local-name() = 'strCache']//*[local-name() = 'v']/text()"
)
_OFFICE_OMITTED = [f"{{*}}{tag}" for tag in ("del", "moveFrom", "Fallback", "rt", "rPh", "fld", "extLst")]
_OFFICE_UNSEEN = etree.XPath(
    "//*[local-name() = 'showingPlcHdr']/../.."
    " | //*[local-name() = 'comment'][starts-with(., '[Threaded comment]')]"
)
_OPEN_OMITTED = [
    f"{{*}}{tag}"
    for tag in (
        *("tracked-changes", "table-of-content", "creator", "date", "sender-initials", "creator-initials"),
        *("title", "desc", "binary-data", "content-validations", "ruby-text", "annotation-end", "scripts"),
    )
]
_OPEN_UNSEEN = etree.XPath(
    "//*[local-name() = 'table'][@*[local-name() = 'style-name']"
    " = /*/*[local-name() = 'automatic-styles']/*[*/@*[local-name() = 'display'] = 'false']/@*]"
)
_TEXT_OBJECT = 0x1B6, 0x3C
_RTF_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\(.)|([{}])|([^\\{}]+)", re.DOTALL)
_RTF_OMITTED = {"fonttbl", "colortbl", "stylesheet", "info", "pict", "sp", "fldinst", "xe", "tc", "shprslt"}
_RTF_SHOWN = {"shpinst", "footnote", "annotation"}  # of the groups that a reader is allowed to pass over


def check_file(document: Document, reader: str, data: bytes) -> None:
    """`reader` is the name of the module that made the document."""
    if reader in ("text", "markdown", "delimited", "html", "epub"):
        warn_of_undecoded(document)
    # Struck-out and hidden text can't be told from the rest without the styles, and a note tells of them.
    if (held := _HELD.get(reader)) and {STRUCK, HIDDEN}.isdisjoint(document.notes):
        with suppress(Exception):  # a damaged part that the reader did not need must not cost the file
            warn_of_missing(document, held(data))


def _plain(data: bytes) -> Iterator[str]:
    yield decode(data)


def _office(data: bytes) -> Iterator[str]:
    archive = limits.open_archive(data)
    names = [name for name in archive.namelist() if name.endswith(".xml") and not _NOT_CONTENT.search(name)]
    if "xl/workbook.xml" in names and re.search(rb'state="\w*idden"', archive.read("xl/workbook.xml")):
        names = [name for name in names if "sharedStrings" not in name]  # the hidden sheets' are among them
    for root in _parsed(archive, names):
        for element in _selected(_OFFICE_UNSEEN, root):
            element.clear()
        etree.strip_elements(root, *_OFFICE_OMITTED)
        yield re.sub(r"_x[\dA-F]{4}_", " ", " ".join(_selected(_OFFICE_TEXT, root)))


def _open_document(data: bytes) -> Iterator[str]:
    archive = limits.open_archive(data)
    for root in _parsed(archive, [name for name in archive.namelist() if name.endswith("content.xml")]):
        for element in _selected(_OPEN_UNSEEN, root):
            element.clear()
        etree.strip_elements(root, *_OPEN_OMITTED, with_tail=False)
        yield from (
            text for paragraph in root.iter("{*}p", "{*}h") for text in map(str, paragraph.itertext())
        )


def _parsed(archive: zipfile.ZipFile, names: list[str]) -> Iterator[etree._Element]:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
    for name in names:
        if archive.getinfo(name).file_size <= limits.TEXT_BYTES:
            with suppress(etree.XMLSyntaxError):
                yield etree.fromstring(archive.read(name), parser)


def _selected(path: etree.XPath, root: etree._Element) -> list[Any]:
    found = path(root)
    return found if isinstance(found, list) else []


def _old_excel(data: bytes) -> Iterator[str]:
    """Its text boxes and comments. Each is a record, with its text in the next."""
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(data)) as file:
        stream = file.openstream("Workbook").read()
    at, last = 0, 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        if (last, kind) == _TEXT_OBJECT and size:
            yield stream[at + 5 : at + 4 + size].decode(
                "utf-16-le" if stream[at + 4] else "latin-1", "ignore"
            )
        at, last = at + 4 + size, kind


def _rich_text(data: bytes) -> Iterator[str]:
    unseen, is_optional = [False], False
    for token in _RTF_TOKEN.finditer(data.decode("ascii", "replace")):
        word, number, symbol, brace, text = token.groups()
        if brace == "{":
            unseen.append(unseen[-1])
        elif brace and len(unseen) > 1:
            unseen.pop()
        elif word and (word in _RTF_OMITTED or (is_optional and word not in _RTF_SHOWN)):
            unseen[-1] = True
        elif word in ("deleted", "v"):
            unseen[-1] |= number != "0"
        elif text and not unseen[-1]:
            yield text
        is_optional = symbol == "*"


_HELD: dict[str, Callable[[bytes], Iterator[str]]] = {
    **dict.fromkeys(("text", "delimited"), _plain),
    **dict.fromkeys(("word.word_file", "excel", "slides"), _office),
    **dict.fromkeys(("opendocument", "open_sheets"), _open_document),
    "old_excel": _old_excel,
    "rtf.rtf_file": _rich_text,
}
