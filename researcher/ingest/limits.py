"""How much of a file we take on. Each limit is well above what people bring."""

import io
import zipfile

from researcher.core.errors import UnreadableFile

MEGABYTE = 1 << 20
FILE_BYTES = 500 * MEGABYTE
TEXT_BYTES = 100 * MEGABYTE  # text costs far more memory than the pictures that make other files large
UNPACKED_BYTES = 1000 * MEGABYTE
PAGES = 10_000
CELLS = 5_000_000
ATTACHMENT_DEPTH = 3
MEMBERS = 100_000  # files in an archive, or messages in a mailbox
CONVERSION_SECONDS = 100  # for a file, and as long again for each of its megabytes


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise UnreadableFile(f"it has more than {limit:,} {what}. Split it into smaller files.")


def check_bytes(size: int, limit: int, what: str) -> None:
    check(-(-size // MEGABYTE), limit // MEGABYTE, f"MB of {what}")


def open_archive(data: bytes) -> zipfile.ZipFile:
    """Stated sizes can be trusted, since zipfile never unpacks more than a member states."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_bytes(sum(member.file_size for member in archive.infolist()), UNPACKED_BYTES, "unpacked data")
    return archive
