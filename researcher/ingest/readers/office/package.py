"""The parts of a Word, Excel or PowerPoint file, in both the usual and the strict dialect."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from researcher.ingest import limits

Element = etree._Element
ON = ("1", "true", "on")

_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


class Package:
    """The libraries for these formats refuse strict files, and skip notes, boxes, equations and more."""

    def __init__(self, data: bytes) -> None:
        self._archive = limits.open_archive(data)
        self._members = {name.lower(): name for name in self._archive.namelist()}
        self._parsed: dict[str, Element] = {}
        self._names: dict[Element, str] = {}
        self._links: dict[str, dict[str, tuple[str, str]]] = {}
        self.main = self.targets("officeDocument", "")[0]
        self.document = self.xml(self.main)

    def parts(self, kind: str, source: str | None = None) -> list[Element]:
        """Those that a part, or else the main one, refers to as "styles", "footnotes" and so on."""
        return [self.xml(name) for name in self.targets(kind, self.main if source is None else source)]

    def targets(self, kind: str, source: str) -> list[str]:
        return [name for own, name in self._links_of(source).values() if own == kind]

    def linked(self, element: Element, attribute: str = "id") -> str | None:
        """The name of the part that an element refers to, if the file holds it."""
        link = self._links_of(self.name_of(element)).get(element.get(_LINK + attribute, ""))
        return link[1] if link else None

    def name_of(self, element: Element) -> str:
        return self._names[element.getroottree().getroot()]

    def content_type(self, name: str) -> str:
        stated = self.xml(self._members["[content_types].xml"])
        types = {entry.get("PartName") or entry.get("Extension"): entry for entry in stated}
        entry = types.get(f"/{name}", types.get(name.rpartition(".")[2]))
        return "" if entry is None else entry.get("ContentType", "")

    def data(self, name: str) -> bytes:
        limits.check_bytes(self._archive.getinfo(name).file_size, limits.TEXT_BYTES, "text")
        return self._archive.read(name)

    def xml(self, name: str) -> Element:
        if name not in self._parsed:
            source = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", self.data(name))
            root = self._parsed[name] = parsed(source, is_loose=name.endswith(".vml"))
            self._names[root] = name
            _choose_alternatives(root)
        return self._parsed[name]

    def streamed(self, name: str, *tags: str) -> Iterator[Element]:
        """For a part too large to hold. Each element is emptied once the next is asked for."""
        with self._archive.open(name) as source:
            wanted = [f"{{*}}{tag}" for tag in tags]
            for _, element in etree.iterparse(source, tag=wanted, resolve_entities=False):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def _links_of(self, source: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each target, by its id."""
        if source not in self._links:
            folder, name = posixpath.split(source)
            index = self._members.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
            links = self._links[source] = {}
            for n, link in enumerate(parsed(self.data(index)) if index else ()):
                path = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/").lower()
                if target := self._members.get(path) or self._members.get(unquote(path)):
                    links[link.get("Id", f"#{n}")] = link.get("Type", "").rpartition("/")[2], target
        return self._links[source]


def parsed(xml: bytes, *, is_loose: bool = False) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, recover=is_loose)
    return etree.fromstring(xml, parser)


def local(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(parent: Element | None, path: str, name: str = "val") -> str | None:
    """Of the element at a path such as "nvPr/ph", in any namespace."""
    found = find(parent, path)
    return None if found is None else found.get(name)


def find(parent: Element | None, path: str) -> Element | None:
    return None if parent is None else parent.find("{*}" + path.replace("/", "/{*}"))


def _choose_alternatives(root: Element) -> None:
    """The same thing is often given twice, once for older programs. Keep the first form that we can read."""
    for choices in list(root.iter(_ALTERNATIVES)):
        readable = (form for form in choices if next(form.iter("{*}t", "{*}graphicData"), None) is not None)
        for content in list(next(readable, choices[0] if len(choices) else choices)):
            choices.addprevious(content)
        choices.clear()
    etree.strip_elements(root, _ALTERNATIVES)
