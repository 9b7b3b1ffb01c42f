"""The XML parts of a Word file, in both the usual and the strict dialect."""

import posixpath

from lxml import etree

from researcher.ingest import limits

Element = etree._Element
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"


class Package:
    """python-docx is no help here: it refuses strict files, and reads no notes, boxes or list numbers."""

    def __init__(self, data: bytes) -> None:
        self._archive = limits.open_archive(data)
        main = self._targets("", "officeDocument")[0]
        self._main, self.document = main, self._parse(main)

    def parts(self, kind: str) -> list[Element]:
        """The parts that the document refers to as "styles", "footnotes" and so on."""
        return [self._parse(name) for name in self._targets(self._main, kind)]

    def _targets(self, source: str, kind: str) -> list[str]:
        folder, name = posixpath.split(source)
        index, names = posixpath.join(folder, "_rels", f"{name}.rels"), set(self._archive.namelist())
        links = self._parse(index) if index in names else []
        targets = (link.get("Target", "") for link in links if link.get("Type", "").endswith(f"/{kind}"))
        paths = (posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets)
        return [path for path in paths if path in names]

    def _parse(self, name: str) -> Element:
        limits.check_bytes(self._archive.getinfo(name).file_size, limits.TEXT_BYTES, "text")
        xml = self._archive.read(name).replace(_STRICT, W[1:-1].encode())
        return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))


def value(parent: Element | None, path: str) -> str | None:
    """The `w:val` at a path such as "pPr/numPr/numId". A switch that has none is on: "1"."""
    found = None if parent is None else parent.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(f"{W}val", "1")


class Styles:
    def __init__(self, package: Package) -> None:
        self._styles = {s.get(f"{W}styleId"): s for part in package.parts("styles") for s in part}
        self._found: dict[tuple[str | None, str], str | None] = {}

    def name(self, paragraph: Element) -> str:
        style = value(paragraph, "pPr/pStyle")
        return (value(self._styles.get(style) if style else None, "name") or style or "").lower()

    def setting(self, paragraph: Element, path: str) -> str | None:
        """A paragraph's own setting, or else the one that it inherits."""
        return value(paragraph, path) or self.inherited(value(paragraph, "pPr/pStyle"), path)

    def inherited(self, style: str | None, path: str) -> str | None:
        if style and (style, path) not in self._found:
            self._found[style, path] = None  # ends a circle of styles
            element = self._styles.get(style)
            self._found[style, path] = value(element, path) or self.inherited(value(element, "basedOn"), path)
        return self._found.get((style, path))
