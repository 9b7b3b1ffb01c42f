"""HTML. A web page gives its article; any other HTML document gives all of its text."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from researcher.core.document import Document, Paragraph, Table
from researcher.core.errors import UnreadableFile
from researcher.ingest.omissions.comparing import warn_of_missing
from researcher.ingest.readers.decoding import decode_markup
from researcher.ingest.readers.grids.merges import Spanning, laid_out
from researcher.ingest.readers.grids.tables import captioned, flattened, make_table
from researcher.ingest.readers.markup.spelling import spell_out
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.structure.tree import Block, Heading, Verbatim, build_document, tidy, with_title

_UNSEEN = {"head", "script", "style", "noscript", "template", "svg", "iframe", "ix:header"}
_BLOCKS = frozenset(
    """
    address article aside blockquote body br caption center dd details div dl dt fieldset figcaption figure
    footer form header hr li main nav ol p section summary table tbody td tfoot th thead tr ul
    """.split()  # noqa: SIM905
)
_HEADING = re.compile("h[1-6]")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_FONT = re.compile(r"</?font\b[^<>]*>", re.IGNORECASE)  # old pages never close it, and so nest without end
_SYMBOL_FONT = re.compile(
    r"""<font\b[^<>]*\bface=["']?(symbol|w[a-z]+dings[ 23]*)[^<>]*>((?:[^<]++|<(?!/?font))*+)""",
    re.IGNORECASE,
)
_AROUND_AN_ARTICLE = {"a", "aside", "button", "footer", "form", "header", "nav"}
_LONGEST_LABEL = 40  # of a menu or a box, in characters
_ARTICLE_SHARE = 0.25  # of its words may go with the comments and teasers, which nothing marks
_MENU_SHARE = 0.1  # when more of the text is links, there are menus to leave out


def read(data: bytes, name: str) -> Document:
    remarks = Remarks()
    root = _parse(decode_markup(data), remarks)
    title = tidy(root.findtext(".//title") or "")
    article = _article(root) if _is_web_page(root) else []
    document = build_document(with_title(article or _Walk(root).blocks), name)
    if title and (document.title == name or (article and document.title not in title)):
        document.title = title
    remarks.added_to(document)
    if article:
        main = max(root.iter("main", "article"), key=lambda part: len(part.text_content()), default=root)
        texts = _text_nodes(main, _UNSEEN | _AROUND_AN_ARTICLE)
        warn_of_missing(document, (x for x in texts if len(tidy(x)) > _LONGEST_LABEL), _ARTICLE_SHARE)
    else:
        warn_of_missing(document, _text_nodes(root, _UNSEEN))
    return document


def read_sheets(data: bytes, name: str) -> list[tuple[str, list[Block]]]:
    """Many programs export a table as HTML, and name it .xls."""
    return [(name, html_blocks(decode_markup(data)))]


def article_blocks(data: bytes, charset: str | None = None) -> list[Paragraph | Table]:
    """A fetched page's article, if it has one."""
    try:
        blocks = _article(_parse(decode_markup(data, charset), Remarks()))
    except (UnreadableFile, RecursionError):
        return []
    return [
        block if isinstance(block, Table) else Paragraph(tidy(block.text))
        for block in blocks
        if isinstance(block, Table) or tidy(block.text)
    ]


def html_blocks(text: str, remarks: Remarks | None = None, style_sheet: str = "") -> list[Block]:
    return _Walk(_parse(text, remarks or Remarks(), style_sheet)).blocks


def held_in_html(text: str, style_sheet: str = "") -> Iterator[str]:
    """All that a browser would show and that is not struck out."""
    return _text_nodes(_parse(text, Remarks(), style_sheet), _UNSEEN)


def _text_nodes(root: HtmlElement, left_out: set[str]) -> Iterator[str]:
    waiting = [root]
    while waiting:
        element = waiting.pop()
        if element.tag not in left_out and not _is_hidden(element):
            yield " ".join([element.text or "", *(child.tail or "" for child in element)])
            waiting += reversed(element)


def _parse(text: str, remarks: Remarks, style_sheet: str = "") -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    text = _FONT.sub("", _SYMBOL_FONT.sub(r'<span style="font-family:\1">\2</span>', text))
    if (root := etree.fromstring(text.encode(errors="replace"), parser)) is None:
        return lxml.html.Element("html")
    spell_out(root, style_sheet, remarks)
    return root


def _is_web_page(root: HtmlElement) -> bool:
    if root.xpath("//nav | //article | //meta[starts-with(@property, 'og:')]"):
        return True
    links = [link for link in root.iter("a") if not link.get("href", "#").startswith("#")]
    linked = sum(len(tidy(link.text_content())) for link in links)
    return len(links) > 10 and linked > _MENU_SHARE * len(flattened(_Walk(root).blocks))


def _article(root: HtmlElement) -> list[Block]:
    warnings.filterwarnings(
        "ignore", "SOCKS support"
    )  # its downloader, which we never use, says so at import
    import trafilatura

    captions = {tidy(caption.text_content()) for caption in root.iter("caption")}
    found = trafilatura.extract(root, output_format="html", include_comments=False)
    blocks = html_blocks(found) if found else []
    for n, block in enumerate(blocks):
        # It makes a caption the table's first row.
        if isinstance(block, Table) and (first := (block.header or block.rows[0])[0]) in captions:
            blocks[n] = replace(block, caption=first)
    return blocks


class _Walk:
    """The visible text under an element, as blocks."""

    def __init__(self, root: HtmlElement) -> None:
        self.blocks: list[Block] = []
        self._line: list[str] = []
        self._prefix = ""
        self._children(root)
        self._end_line()

    def _children(self, parent: HtmlElement) -> None:
        self._line.append(parent.text or "")
        for child in parent:
            if child.tag == "li":
                self._end_line()
                self._prefix = "- "
            self._element(child)
            self._line.append(child.tail or "")

    def _element(self, element: HtmlElement) -> None:
        tag = str(element.tag)
        if tag in _UNSEEN or _is_hidden(element):
            return
        if tag in _BLOCKS or tag == "pre" or _HEADING.fullmatch(tag):
            self._end_line()
        if _HEADING.fullmatch(tag):
            self.blocks.append(Heading(_flat(element), int(tag[1])))
        elif tag == "pre":
            self.blocks += map(Verbatim, element.text_content().splitlines())
        elif tag == "table" and (rows := _data_rows(element)):
            captions = [_flat(caption) for caption in element.findall("caption")]
            table = make_table(laid_out(map(_cells, rows)), heading_rows=len([*takewhile(_is_heading, rows)]))
            self.blocks += [*map(Verbatim, captions), *captioned(table, " ".join(captions))]
        else:
            self._children(element)
            if tag in _BLOCKS:
                self._end_line()
            if tag == "li":
                self._prefix = ""

    def _end_line(self) -> None:
        if text := tidy("".join(self._line)):
            self.blocks.append(Paragraph(self._prefix + text))
            self._prefix = ""
        self._line = []


def _flat(element: HtmlElement) -> str:
    return " ".join(block.text for block in _Walk(element).blocks if not isinstance(block, Table))


def _is_hidden(element: HtmlElement) -> bool:
    return "hidden" in element.attrib or bool(_HIDDEN.search(element.get("style", "")))


def _data_rows(table: HtmlElement) -> list[HtmlElement]:
    """Empty for a table that only lays out the page."""
    if table.xpath(".//table | .//h1 | .//h2 | .//h3"):
        return []
    # A foot may be written before the body, and is drawn after it.
    return sorted(table.iter("tr"), key=lambda row: _part(row) == "tfoot")


def _part(row: HtmlElement) -> str:
    parent = row.getparent()
    return "" if parent is None else str(parent.tag)


def _is_heading(row: HtmlElement) -> bool:
    if _part(row) == "thead":
        return True
    written = [cell for cell in row.iter("td", "th") if cell.text_content().strip()]
    # One cell across the table, under the header, opens a group of rows.
    is_group = len(written) == 1 and written[0] is row[0] and bool(row.xpath("preceding-sibling::tr[1]"))
    return not is_group and all(cell.tag == "th" for cell in written)


def _cells(row: HtmlElement) -> list[Spanning]:
    def span(cell: HtmlElement, name: str) -> int:
        written = cell.get(name, "").strip()
        return int(written[:6]) if written.isdecimal() else 1

    return [
        Spanning(_flat(cell), span(cell, "colspan"), span(cell, "rowspan"))
        for cell in row.iter("td", "th")
        if not _is_hidden(cell)
    ]
