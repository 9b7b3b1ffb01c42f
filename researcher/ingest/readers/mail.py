"""E-mail: the headers that a person sees, the body, and then each attachment as a section."""

import email
import email.policy
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from email.message import EmailMessage, MIMEPart
from pathlib import PurePath

from researcher.core.document import Document, Section, Table
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits, reading
from researcher.ingest.readers.decoding import decode
from researcher.ingest.readers.html import html_blocks
from researcher.ingest.readers.text import text_blocks
from researcher.ingest.structure.tree import Block, Verbatim, build_document, tidy

_HEADERS = ("Subject", "From", "To", "Cc", "Date")
_DEPTH = ContextVar("depth of attachments", default=0)


def read(data: bytes, name: str) -> Document:
    message = email.message_from_bytes(data, policy=email.policy.default)
    if not message.keys():
        raise ValueError("no mail headers")
    body = message.get_body(("plain", "html"))
    if body is None or body.get_content_subtype() == "html":
        blocks = html_blocks(_text(body))
    else:
        blocks = plain_or_html(_text(body), lambda: _text(_html_form(message, body)))
    headers = {header: str(message[header] or "") for header in _HEADERS}
    return mail_document(headers, blocks, _attachments(message, body), name)


def _text(part: MIMEPart | None) -> str:
    if part is not None and isinstance(payload := part.get_payload(decode=True), bytes):
        return decode(payload, part.get_content_charset())
    return ""


def _html_form(message: MIMEPart, body: MIMEPart) -> MIMEPart | None:
    for part in message.walk():
        if part.get_content_subtype() == "alternative" and body in part.iter_parts():
            return part.get_body(("html",))
    return None


def plain_or_html(plain: str, html: Callable[[], str]) -> list[Block]:
    """Of a body in both forms, the plain one is cleaner, but it has lost the tables."""
    with suppress(UnreadableFile, UnicodeError, LookupError, RecursionError):  # the plain one will then do
        blocks = html_blocks(html())
        if any(isinstance(block, Table) and block.header for block in blocks):
            return blocks
    return text_blocks(plain)


def _attachments(part: EmailMessage, body: object) -> Iterator[tuple[str, bytes]]:
    for inner in part.iter_parts():
        if not isinstance(inner, EmailMessage) or inner is body:
            continue
        if inner.get_content_type() == "message/rfc822":
            yield f"{PurePath(inner.get_filename() or 'message').stem}.eml", inner.get_content().as_bytes()
        elif inner.is_multipart():
            yield from _attachments(inner, body)
        elif (name := inner.get_filename()) and isinstance(data := inner.get_payload(decode=True), bytes):
            yield name, data


def mail_document(
    headers: Mapping[str, str], body: list[Block], attachments: Iterable[tuple[str, bytes]], name: str
) -> Document:
    lines = [Verbatim(f"{header}: {value}") for header, value in headers.items() if value]
    document = build_document([*lines, *body], name)
    document.title = tidy(headers["Subject"]) or name
    for file_name, data in attachments:
        if PurePath(file_name).suffix.lower() in reading.SUFFIXES:
            _attach(document, tidy(file_name), data)
    return document


def _attach(document: Document, file_name: str, data: bytes) -> None:
    outside = _DEPTH.set(_DEPTH.get() + 1)
    try:
        limits.check(_DEPTH.get(), limits.ATTACHMENT_DEPTH, "levels of attachments above it")
        attached = reading.read_bytes(data, file_name)
    except UnreadableFile as error:
        document.warnings.append(f"the attachment {file_name} was skipped: {error}")
        return
    finally:
        _DEPTH.reset(outside)
    heading = f"Attachment: {file_name}"
    holder = Section("", heading, heading, 1)
    document.sections.append(holder)
    for section in attached.sections:
        if section.level:
            document.sections.append(replace(section, level=section.level + 1))
        else:
            holder.blocks += section.blocks
    document.ocr_pages |= attached.ocr_pages
    document.notes += [f"{note} in {file_name}" for note in attached.notes]
    document.warnings += [f"in the attachment {file_name}, {warning}" for warning in attached.warnings]
