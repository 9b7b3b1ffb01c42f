"""Bytes to text."""

from charset_normalizer import from_bytes

from researcher.core.errors import UnreadableFile
from researcher.ingest import limits


def decode(data: bytes, charset: str | None = None) -> str:
    limits.check_bytes(len(data), limits.TEXT_BYTES, "text")
    match = from_bytes(data, cp_isolation=[charset] if charset else None).best()
    if match is None:
        raise UnreadableFile("it is not text in any known encoding. Save it as UTF-8.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
