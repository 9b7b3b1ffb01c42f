"""Bytes to text."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from researcher.core.errors import UnreadableFile
from researcher.ingest import limits

_ASSUMED: ContextVar[str | None] = ContextVar("encoding of undeclared text", default=None)
_BYTE_ORDER_MARKS = {
    "utf-8-sig": (codecs.BOM_UTF8,),
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
_DECLARATION = re.compile(
    rb"""(?is)<!--.*?(?:-->|\Z)|<(?:\?xml\s[^<>]*?encoding|meta\s[^<>]*?charset)\s*=\s*["']?\s*([\w.:-]+)"""
)
_HEAD = 1 << 16


@contextmanager
def undeclared_as(encoding: str | None) -> Iterator[None]:
    """Apply the `encoding` setting to all that is read meanwhile, attachments too."""
    token = _ASSUMED.set(encoding)
    try:
        yield
    finally:
        _ASSUMED.reset(token)


def decode(data: bytes, charset: str | None = None, *, dos: bool = False) -> str:
    """`charset` is the one declared. With `dos`, the code pages of DOS are candidates too."""
    limits.check_bytes(len(data), limits.TEXT_BYTES, "text")
    encoding = marked_encoding(data) or _codec(charset) or _assumed(data) or _detected(data, dos)
    try:
        # A control code, as in a terminal's log, makes the library take even ASCII for no text at all.
        text = data.decode(encoding, "replace") if encoding else data.decode()
    except UnicodeError:
        raise UnreadableFile(
            "it is not text in any known encoding. Save it as UTF-8, or set RESEARCHER_ENCODING."
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").replace("\0", "")


def decode_markup(data: bytes, charset: str | None = None) -> str:
    """HTML or XML. The `charset` of a header outranks the one in the text."""
    labels = (found.decode() for found in _DECLARATION.findall(data[:_HEAD]) if found)
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    own = next((x for x in labels if (codec := _codec(x)) and not codec.startswith("utf-16")), None)
    return decode(data, charset if _codec(charset) else own)


def marked_encoding(data: bytes) -> str | None:
    return next((name for name, marks in _BYTE_ORDER_MARKS.items() if data.startswith(marks)), None)


def _codec(label: str | None) -> str | None:
    """As browsers and mail programs take a label: "iso-8859-1" is Windows-1252, and "ascii" says nothing."""
    if not label or "ascii" in label.lower():
        return None
    import webencodings

    known = webencodings.lookup(label)
    name = known.codec_info.name if known and known.name != "replacement" else label
    with suppress(LookupError, ValueError):
        b"text".decode(name, "replace")
        return str(name)
    return None


def _assumed(data: bytes) -> str | None:
    """One setting covers a whole folder, so it must not spoil the UTF-8 files there."""
    if (assumed := _ASSUMED.get()) and not data.isascii() and data.decode(errors="ignore").encode() == data:
        return "utf-8"
    return assumed


def _detected(data: bytes, dos: bool) -> str | None:
    from chardet import EncodingEra, detect

    eras = EncodingEra.MODERN_WEB | (EncodingEra.DOS if dos else EncodingEra.LEGACY_MAC)
    return detect(data, encoding_era=eras, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
