"""PowerPoint: each slide is a section and a page, with its speaker's notes."""

from collections.abc import Iterator

from researcher.core.document import Document
from researcher.ingest.readers.office.drawn_text import paragraphs
from researcher.ingest.readers.office.graphics import Graphics
from researcher.ingest.readers.office.package import ON, Element, Package, attribute, find, local
from researcher.ingest.readers.office.remarks import HIDDEN, Remarks
from researcher.ingest.structure.tree import Block, Heading, Verbatim, build_document

_SHAPES = ("{*}sp", "{*}grpSp", "{*}graphicFrame")
_MARGINS = ("dt", "ftr", "hdr", "sldNum")


def read(data: bytes, name: str) -> Document:
    package, remarks = Package(data), Remarks()
    graphics = Graphics(package, remarks)
    lists = package.parts("commentAuthors") + package.parts("authors")
    authors = {author.get("id"): author.get("name") for part in lists for author in part}
    if local(package.document) != "presentation":
        raise ValueError("not a presentation")
    blocks: list[Block] = []
    hidden = []
    for page, entry in enumerate(package.document.iterfind("{*}sldIdLst/{*}sldId"), 1):
        if not (part := package.linked(entry)):
            remarks.warn(f"slide {page} is missing from the file. Open it and save it again.")
            continue
        slide = _Slide(package, part, page, remarks, graphics)
        blocks += slide.blocks()
        slide.add_comments(authors)
        hidden += [str(page)] * (package.xml(part).get("show", "1") not in ON)
    if hidden:
        remarks.note(f"has hidden slides, which are read too: {', '.join(hidden)}")
    document = build_document(blocks, name)
    if document.title.startswith("Slide "):
        document.title = name
    return remarks.added_to(document)


class _Slide:
    def __init__(self, package: Package, name: str, page: int, remarks: Remarks, graphics: Graphics) -> None:
        self._package, self._name, self._page = package, name, page
        self._remarks, self._graphics = remarks, graphics
        self._layouts = package.parts("slideLayout", name)
        self._masters = [
            m for each in self._layouts for m in package.parts("slideMaster", package.name_of(each))
        ]

    def blocks(self) -> list[Block]:
        slide = self._package.xml(self._name)
        shapes = list(self._shapes(find(slide, "cSld/spTree")))
        title = next((shape for shape in shapes if _role(shape) == "title"), None)
        heading = "" if title is None else " ".join(self._paragraphs(title))
        contents = [block for shape in shapes if shape is not title for block in self._contents(shape)]
        for control in slide.iterfind("{*}cSld/{*}controls/{*}control"):
            contents += self._graphics.blocks(control, self._page)
        pages = self._package.parts("notesSlide", self._name)
        bodies = (shape for part in pages for shape in part.iter("{*}sp") if _role(shape) == "body")
        if notes := " ".join(text for body in bodies for text in paragraphs(body, self._remarks)):
            contents.append(Verbatim(f"Speaker's notes: {notes}", self._page))
        if not heading and not contents:
            return []
        return [Heading(heading or f"Slide {self._page}", 1, self._page), *contents]

    def add_comments(self, authors: dict[str | None, str | None]) -> None:
        """The old kind hold plain text. The new kind hold a shape's text, and their replies."""
        for part in self._package.parts("comments", self._name):
            for comment in part.iter("{*}cm", "{*}reply"):
                lines = paragraphs(find(comment, "txBody"), self._remarks)
                text = comment.findtext("{*}text") or " ".join(lines)
                self._remarks.comment(authors.get(comment.get("authorId")), text, f"slide {self._page}")

    def _shapes(self, group: Element | None) -> Iterator[Element]:
        for shape in sorted(() if group is None else group.iterchildren(*_SHAPES), key=self._place):
            if attribute(shape[0], "cNvPr", "hidden") in ON:
                if next(shape.iter("{*}t", "{*}graphicData"), None) is not None:
                    self._remarks.note(HIDDEN)
            else:
                yield from self._shapes(shape) if local(shape) == "grpSp" else [shape]

    def _contents(self, shape: Element) -> Iterator[Block]:
        if local(shape) == "sp":
            return (Verbatim(text, self._page) for text in self._paragraphs(shape))
        return self._graphics.within(shape, self._page)

    def _paragraphs(self, shape: Element) -> list[str]:
        styles = [find(model, "txBody/lstStyle") for model in self._models(shape)]
        if (role := _role(shape)) in ("title", "body"):
            styles += [find(master, f"txStyles/{role}Style") for master in self._masters]
        return paragraphs(find(shape, "txBody"), self._remarks, styles)

    def _place(self, shape: Element) -> tuple[float, float]:
        for each in (shape, *self._models(shape)):
            for path in ("spPr/xfrm/off", "grpSpPr/xfrm/off", "xfrm/off"):
                if (corner := find(each, path)) is not None:
                    return float(corner.get("y", "0")), float(corner.get("x", "0"))
        return 0, 0

    def _models(self, shape: Element) -> list[Element]:
        """The placeholders of the layout and the master that it takes its place and its styles from."""
        if not (role := _role(shape)):
            return []
        laid_out = (s for layout in self._layouts for s in layout.iter("{*}sp") if _role(s))
        models = [model for model in laid_out if _index(model) == _index(shape)][:1]
        return models + [s for master in self._masters for s in master.iter("{*}sp") if _role(s) == role][:1]


def _role(shape: Element) -> str:
    """Of a placeholder, as the master knows it."""
    if (placeholder := find(shape, "*/nvPr/ph")) is None:
        return ""
    kind = placeholder.get("type", "")
    return "title" if kind in ("title", "ctrTitle") else kind if kind in (*_MARGINS, "sldImg") else "body"


def _index(shape: Element) -> str:
    return attribute(shape, "*/nvPr/ph", "idx") or "0"
