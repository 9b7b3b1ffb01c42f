"""EPUB: an archive of HTML chapters, with a list that gives their order."""

import posixpath
from contextlib import suppress
from urllib.parse import unquote

from lxml import etree

from researcher.core.document import Document
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.omissions.comparing import warn_of_missing
from researcher.ingest.readers.decoding import decode, decode_markup
from researcher.ingest.readers.html import held_in_html, html_blocks
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.structure.tree import build_document, tidy


def read(data: bytes, name: str) -> Document:
    archive = limits.open_archive(data)
    parser = etree.XMLParser(resolve_entities=False)
    container = etree.fromstring(archive.read("META-INF/container.xml"), parser)
    index = next(container.iter("{*}rootfile")).get("full-path", "")
    package = etree.fromstring(archive.read(index), parser)
    items = {item.get("id"): item for item in package.iter("{*}item")}
    locked = (
        archive.read("META-INF/encryption.xml") if "META-INF/encryption.xml" in archive.namelist() else b""
    )

    def content(item: etree._Element) -> bytes:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(item.get("href", ""))))
        return archive.read(path)

    style_sheet = ""
    for item in items.values():
        if item.get("media-type") == "text/css":
            with suppress(KeyError, UnreadableFile):  # the text is worth reading without it
                style_sheet += decode(content(item))
    chapters: list[str] = []
    for chapter in dict.fromkeys(entry.get("idref") for entry in package.iter("{*}itemref")):
        item = items[chapter]
        if item.get("href", "").encode() in locked:
            raise UnreadableFile("it is locked with DRM. Use a copy that has none.")
        if "nav" not in item.get("properties", "").split():  # the table of contents
            chapters.append(decode_markup(content(item)))
    remarks = Remarks()
    document = build_document([b for text in chapters for b in html_blocks(text, remarks, style_sheet)], name)
    remarks.added_to(document)
    warn_of_missing(document, (held for text in chapters for held in held_in_html(text, style_sheet)))
    document.title = tidy(package.findtext(".//{*}title") or "") or document.title
    return document
