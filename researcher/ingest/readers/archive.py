"""ZIP archives: each file in one is a section. Nothing is written to disk."""

import zipfile
import zlib
from functools import partial

from researcher.core.document import Document
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.readers.decoding import decode
from researcher.ingest.readers.enclosures import Enclosure, enclose

_LOCKED, _UTF8_NAME = 0x1, 0x800
_LITTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def read(data: bytes, name: str) -> Document:
    archive = limits.open_archive(data)
    limits.check(len(archive.infolist()), limits.MEMBERS, "files")
    members = [member for member in archive.infolist() if not member.is_dir()]
    files = [
        Enclosure(path, partial(_unpacked, archive, member))
        for path, member in zip(_paths(members), members, strict=True)
        if not any(part.startswith(_LITTER) for part in path.split("/") if part.strip("."))
    ]
    document = Document(name, [])
    enclose(document, "file", files)
    return document


def _paths(members: list[zipfile.ZipInfo]) -> list[str]:
    """Older programs write names in the machine's code page, and don't say which. Together they show it."""
    undeclared = [
        member.orig_filename for member in members if not member.flag_bits & _UTF8_NAME and _is_odd(member)
    ]
    decoded = decode("\n".join(undeclared).encode("cp437"), dos=True).split("\n") if undeclared else []
    names = dict(zip(undeclared, decoded, strict=False))
    return [names.get(member.orig_filename, member.filename).replace("\\", "/") for member in members]


def _is_odd(member: zipfile.ZipInfo) -> bool:
    return not member.orig_filename.isascii() and min(member.orig_filename) >= " "


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _LOCKED:
        raise UnreadableFile("it is locked with a password. Unpack the archive, and index the folder.")
    # zipfile unpacks the other kinds with no bound on their size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableFile("it is packed in an unusual way. Unpack the archive, and index the folder.")
    limits.check_bytes(member.file_size, limits.FILE_BYTES, "data")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UnreadableFile("it is damaged. Pack or download the archive again.") from error
