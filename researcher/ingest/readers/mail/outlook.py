"""Outlook's saved messages."""

import io
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.parser import HeaderParser
from functools import partial

from compressed_rtf import decompress
from olefile import OleFileIO
from oxmsg.domain import constants as ids
from oxmsg.domain.encodings import encoding_from_codepage
from oxmsg.domain.model import UnrecognizedCodePageError, UnsupportedEncodingError
from oxmsg.storage import Storage

from researcher.core.document import Document
from researcher.core.errors import UnreadableFile
from researcher.ingest import reading
from researcher.ingest.omissions.comparing import headed_blocks
from researcher.ingest.readers.decoding import decode, decode_markup
from researcher.ingest.readers.enclosures import Enclosure
from researcher.ingest.readers.mail.parts import Body, is_ornament, mail_document

_OUTERMOST, _EMBEDDED, _OTHER = 32, 24, 8  # the bytes before the properties of a message, or of anything else
_RTF_BODY, _SHORT_FILE_NAME, _CONTENT_ID, _RECIPIENT_KIND = 0x1009, 0x3704, 0x3712, 0x0C15
_COPIED = 2
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)


def read(data: bytes, name: str) -> Document:
    with OleFileIO(io.BytesIO(data)) as file:
        return _document(_Item(Storage.from_ole(file), _OUTERMOST), name)


class _Item:
    """A message, recipient or attachment. The library would decode its text by a guess of its own."""

    def __init__(self, storage: Storage, header: int, charset: str | None = None) -> None:
        self.storage = storage
        self._streams = {stream.name: stream.bytes_ for stream in storage.streams}
        self._entries = storage.properties_stream_bytes[header:]
        self.body_charset = self._code_page(ids.PID_INTERNET_CODEPAGE)
        self.charset = self._code_page(ids.PID_MESSAGE_CODEPAGE) or charset

    def binary(self, key: int, kind: int = ids.PTYP_BINARY) -> bytes:
        return self._streams.get(f"__substg1.0_{key:04X}{kind:04X}", b"")

    def number(self, key: int) -> int:
        for at in range(0, len(self._entries), 16):
            if int.from_bytes(self._entries[at + 2 : at + 4], "little") == key:
                return int.from_bytes(self._entries[at + 8 : at + 16], "little")
        return 0

    def text(self, *keys: int) -> str:
        """The first of these that it has."""
        for key in keys:
            if wide := self.binary(key, ids.PTYP_STRING):
                return decode(wide, "utf-16-le")
            if narrow := self.binary(key, ids.PTYP_STRING8).rstrip(b"\0"):
                return decode(narrow, self.charset or self.body_charset)
        return ""

    def _code_page(self, key: int) -> str | None:
        with suppress(UnrecognizedCodePageError, UnsupportedEncodingError):
            return encoding_from_codepage(self.number(key) & 0xFFFFFFFF)
        return None


def _document(message: _Item, name: str) -> Document:
    charset = message.charset or message.body_charset
    recipients = [_Item(each, _OTHER, charset) for each in message.storage.iter_recipient_storages()]
    copied = [each for each in recipients if each.number(_RECIPIENT_KIND) & 0xF == _COPIED]
    sent = message.number(ids.PID_CLIENT_SUBMIT_TIME)
    headers = {
        "Subject": message.text(ids.PID_SUBJECT),
        "From": _sender(message),
        "To": ", ".join(_recipient(each) for each in recipients if each not in copied),
        "Cc": ", ".join(map(_recipient, copied)),
        "Date": f"{_EPOCH + timedelta(microseconds=sent // 10):%d %B %Y %H:%M %Z}" if sent else "",
    }
    html = message.text(ids.PID_BODY_HTML) or decode_markup(
        message.binary(ids.PID_HTML), message.body_charset
    )
    body = Body.plain(message.text(ids.PID_BODY)).or_else(Body.html(html))
    if not body.blocks and (packed := message.binary(_RTF_BODY)):
        body = _rich_text(decompress(packed))
    files = (_Item(each, _OTHER, charset) for each in message.storage.iter_attachment_storages())
    return mail_document(headers, body, _attachments(files, html), name)


def _sender(message: _Item) -> str:
    as_sent = HeaderParser().parsestr(message.text(ids.PID_TRANSPORT_MESSAGE_HEADERS))["From"]
    name = message.text(ids.PID_SENDER_NAME, ids.PID_SENT_REPRESENTING_NAME)
    address = message.text(ids.PID_SENDER_SMTP_ADDRESS, ids.PID_SENDER_EMAIL_ADDRESS)
    return str(as_sent or (f"{name} <{address}>" if address else name))


def _recipient(item: _Item) -> str:
    return f"{item.text(ids.PID_DISPLAY_NAME)} <{item.text(ids.PID_SMTP_ADDRESS, ids.PID_EMAIL_ADDRESS)}>"


def _rich_text(data: bytes) -> Body:
    document = reading.read_bytes(data.rstrip(b"\0"), "body.rtf")
    return Body(headed_blocks(document), document.notes)


def _attachments(files: Iterator[_Item], html: str) -> Iterator[Enclosure]:
    for file in files:
        name = file.text(ids.PID_ATTACH_LONG_FILENAME, _SHORT_FILE_NAME, ids.PID_DISPLAY_NAME) or "unnamed"
        inner = next((x for x in file.storage.storages if x.name == "__substg1.0_3701000D"), None)
        if inner and any(stream.name == "__properties_version1.0" for stream in inner.streams):
            stem = name.removesuffix(".msg")
            yield Enclosure(f"{stem}.msg", partial(_document, _Item(inner, _EMBEDDED, file.charset), stem))
        elif not _is_decoration(file, html):
            yield Enclosure(name, partial(_content, file))


def _is_decoration(file: _Item, html: str) -> bool:
    shown_as = file.text(_CONTENT_ID)
    return (
        bool(shown_as) and f"cid:{shown_as}" in html and is_ornament(file.binary(ids.PID_ATTACH_DATA_BINARY))
    )


def _content(file: _Item) -> bytes:
    if not (data := file.binary(ids.PID_ATTACH_DATA_BINARY)):
        raise UnreadableFile("it is only a link or an embedded object. Save it as a file of its own.")
    return data
