"""EPUB: an archive of HTML chapters, with a list that gives their order."""

import posixpath
from urllib.parse import unquote

from lxml import etree

from researcher.core.document import Document
from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.readers.decoding import decode
from researcher.ingest.readers.html import html_blocks
from researcher.ingest.structure.tree import Block, build_document, tidy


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
    blocks: list[Block] = []
    for chapter in dict.fromkeys(entry.get("idref") for entry in package.iter("{*}itemref")):
        item = items[chapter]
        link = item.get("href", "")
        if link.encode() in locked:
            raise UnreadableFile("it is locked with DRM. Use a copy that has none.")
        if "nav" not in item.get("properties", "").split():  # the table of contents
            path = posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(link)))
            blocks += html_blocks(decode(archive.read(path)))
    document = build_document(blocks, name)
    document.title = tidy(package.findtext(".//{*}title") or "") or document.title
    return document
