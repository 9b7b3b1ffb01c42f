"""A MIME message: its headers, the parts of its body in order, and then each attachment as a section."""

import base64
import codecs
import email
import email.policy
import mimetypes
import re
from email.message import Message
from functools import partial, reduce
from pathlib import PurePath

from researcher.core.document import Document
from researcher.ingest.formats import format_of
from researcher.ingest.readers.decoding import decode, decode_markup
from researcher.ingest.readers.enclosures import Enclosure
from researcher.ingest.readers.mail.parts import Body, header_text, is_ornament, mail_document
from researcher.ingest.reading import SUFFIXES

_HEADERS = ("Subject", "From", "To", "Cc", "Date")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_FLOWED_BREAK = re.compile(r"(?<!^--) \n(?:>+ ?)?", re.MULTILINE)


def read(data: bytes, name: str) -> Document:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data).encode()
    message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())
    if not message.keys():
        raise ValueError("no mail headers")
    attachments: list[Enclosure] = []
    charset = next(filter(None, message.get_charsets()), None)
    body = _body(message, attachments, charset)
    headers = {header: _header(message, header, charset) for header in _HEADERS}
    return mail_document(headers, body, attachments, name)


def _header(part: Message, name: str, charset: str | None) -> str:
    """Letters that are written raw are in UTF-8, or else in the charset of the body."""
    values = [value for key, value in part.raw_items() if key.lower() == name.lower()]
    raw = ", ".join(values).encode("ascii", "surrogateescape")
    return decode(raw, "utf-8" if raw.decode(errors="ignore").encode() == raw else charset)


def _body(part: Message, attachments: list[Enclosure], charset: str | None) -> Body:
    """What is no part of the body is added to `attachments`."""
    kind, name = part.get_content_type(), _file_name(part, charset)
    if kind == "message/rfc822":
        attachments.append(Enclosure(f"{PurePath(name or 'message').stem}.eml", partial(_forwarded, part)))
    elif part.is_multipart():
        return _of_parts(part, attachments, charset)
    elif not name and kind == "text/html":
        return Body.html(decode_markup(_payload(part), part.get_content_charset()))
    elif not name and kind.startswith(("text/", "multipart/")) and kind != "text/calendar":
        text = decode(_payload(part), part.get_content_charset())
        if str(part.get_param("delsp")).lower() == "yes":  # a line may then break inside a word
            text = _FLOWED_BREAK.sub("", text)
        return Body.plain(text)
    elif kind not in _SIGNATURES:
        name = name or kind.partition("/")[2]
        if PurePath(name).suffix.lower() not in SUFFIXES and (usual := _suffix(part)) in SUFFIXES:
            name += usual
        attachments.append(Enclosure(name, partial(_attached, part)))
    return Body()


def _of_parts(whole: Message, attachments: list[Enclosure], charset: str | None) -> Body:
    parts = [part for part in whole.get_payload() if isinstance(part, Message)]
    if whole.get_content_subtype() == "alternative":
        forms = (part for part in parts if part.get_content_type() != "text/calendar")
        return reduce(Body.or_else, (_body(form, attachments, charset) for form in forms), Body())
    body = Body()
    for part in parts:
        if not _is_decoration(part, whole):
            body.add(_body(part, attachments, charset))
    return body


def _is_decoration(part: Message, whole: Message) -> bool:
    """What the HTML body draws with: a logo, a signature's icons, a style sheet."""
    is_related = whole.get_content_subtype() == "related"
    if part.get_content_maintype() == "image":
        is_in_the_body = is_related or part.get_content_disposition() != "attachment"
        return is_in_the_body and is_ornament(_payload(part))
    return is_related and part.get_content_subtype() in ("css", "xml", "javascript")


def _file_name(part: Message, charset: str | None) -> str:
    decoded = Message()
    for header in ("Content-Disposition", "Content-Type"):
        decoded[header] = _header(part, header, charset)
    return header_text(decoded.get_filename() or "")


def _suffix(part: Message) -> str:
    return mimetypes.guess_extension(part.get_content_type()) or ""


def _payload(part: Message) -> bytes:
    return data if isinstance(data := part.get_payload(decode=True), bytes) else b""


def _attached(part: Message) -> bytes:
    """A text file's declared charset would not reach its reader, so the text is given a byte order mark."""
    data, charset = _payload(part), part.get_content_charset()
    if charset and part.get_content_type() in ("text/plain", "text/csv", "text/html", "text/markdown"):
        is_text = format_of(data, ".txt") == ".txt"
        return codecs.BOM_UTF8 + decode(data, charset).encode() if is_text else data
    return data


def _forwarded(part: Message) -> bytes:
    inner = part.get_payload(0)
    assert isinstance(inner, Message)
    data = inner.as_bytes(policy=email.policy.default.clone(refold_source="none"))
    # The standard forbids base64 here, and some programs use it.
    return data if inner.keys() else base64.b64decode(data + b"==")
