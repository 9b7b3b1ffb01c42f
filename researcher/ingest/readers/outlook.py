"""Outlook's saved messages."""

from oxmsg import Message

from researcher.core.document import Document
from researcher.ingest.readers.html import html_blocks
from researcher.ingest.readers.mail import mail_document, plain_or_html


def read(data: bytes, name: str) -> Document:
    message = Message.load(data)
    headers = {
        "Subject": message.subject,
        "From": message.sender or "",
        "To": ", ".join(f"{to.name} <{to.email_address}>" for to in message.recipients),
        "Date": f"{message.sent_date:%d %B %Y %H:%M %Z}" if message.sent_date else "",
    }
    if message.body:
        body = plain_or_html(message.body, lambda: message.html_body or "")
    else:
        body = html_blocks(message.html_body or "")
    files = [
        (file.file_name or "", file.file_bytes or b"")
        for file in message.attachments
        if file.attached_by_value
    ]
    document = mail_document(headers, body, files, name)
    if len(files) < len(message.attachments):
        document.warnings.append(
            "a message or link attached to it was skipped. Save that as a file of its own."
        )
    return document
