"""Markdown, without its markup."""

import html
import re
from collections.abc import Callable, Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from researcher.core.document import Document, Paragraph
from researcher.ingest.omissions.comparing import warn_of_missing
from researcher.ingest.readers.decoding import decode
from researcher.ingest.readers.formatting import STRUCK, TICKED, UNTICKED
from researcher.ingest.readers.grids.tables import flattened, make_table
from researcher.ingest.readers.office.remarks import Remarks
from researcher.ingest.structure.tree import Block, Heading, Verbatim, build_document, with_title

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n((?:[\w -]+:.*\n)(?:.*\n){0,60}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_CLAUSE = re.compile(r"\d+(?:\.\d+)+\.? [A-Z]")
_TITLE_FIELD = re.compile(r"title:\s*[\"']?(.+?)[\"']?")
_TASK = re.compile(r"\A\[([ xX])\](?= )")
_NESTING = 100  # each level of a list takes two
_BARE_TAG = re.compile(r"(?<!\]\()(?<!\]: )(?<!\\)<(?=([A-Za-z][\w-]*)(?:\s[^<>=/]*)?>)")
_CLOSING_TAG = re.compile(r"</([\w-]+)")
_NEVER_CLOSED = {"br", "hr", "wbr", "input", "p", "li", "tr", "td", "th", "dt", "dd", "option"}
_BRACKET = "\ufdd0"  # no text holds it, so it can stand in for a "<" that opens no tag
_UNREAD = re.compile(  # where links lead, a fence's language, struck text and tags
    r"""(?mx) \]\([^()\n]*(?:\([^()\n]*\)[^()\n]*)*\) | \]\[[^\[\]\n]*\] | ^\ {0,3}\[[^\]\n]+\]:.*
    | (?:```|~~~).* | ~~[^~]+~~ | &\w+;
    | (?s: <!--.*?(?:-->|\Z) | <(script|style|svg)\b.*?(?:</\1>|\Z) ) | <[^<>]*>"""
)


def read(data: bytes, name: str) -> Document:
    return parse_markdown(decode(data), name)


def parse_markdown(text: str, name: str) -> Document:
    blocks: list[Block] = []
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        for line in front[1].splitlines():
            title = _TITLE_FIELD.fullmatch(line.strip())
            blocks.append(Heading(title[1], 0) if title else Verbatim(line))
    # "<Jane Smith>" and "<date>" have the form of tags, but nothing closes them.
    tags = _NEVER_CLOSED.union(map(str.lower, _CLOSING_TAG.findall(text)))
    text = _BARE_TAG.sub(lambda tag: "<" if tag[1].lower() in tags else _BRACKET, text)
    parser = MarkdownIt("commonmark", {"maxNesting": _NESTING}).enable(["table", "strikethrough"])
    walk = _Walk()
    document = build_document(with_title([*blocks, *walk.blocks(SyntaxTreeNode(parser.parse(text)))]), name)
    walk.remarks.added_to(document)
    if STRUCK not in document.notes or "</" not in text:  # what tags strike out is not plain in the source
        warn_of_missing(document, [_UNREAD.sub(" ", text)])
    return document


class _Walk:
    def __init__(self) -> None:
        self.remarks = Remarks()

    def blocks(self, parent: SyntaxTreeNode) -> Iterator[Block]:
        for node in parent.children:
            if node.type == "heading":
                yield Heading(self._text(node), int(node.tag[1]))
            elif node.type == "paragraph":
                yield from map(Paragraph, self._text(node).split("\n"))
            elif node.type in ("fence", "code_block"):
                yield from map(Verbatim, node.content.replace(_BRACKET, "<").splitlines())
            elif node.type == "html_block":
                yield from self._html(node.content)
            elif node.type == "table":
                rows = (row for part in node.children for row in part.children)
                yield from make_table([self._text(cell) for cell in row.children] for row in rows)
            elif node.type in ("bullet_list", "ordered_list"):
                yield from self._items(node.children)
            else:
                yield from self.blocks(node)

    def _items(self, items: list[SyntaxTreeNode]) -> Iterator[Block]:
        """Numbers stay as written, unless they are all the same, which leaves the counting to Markdown."""
        counts = len({item.info for item in items}) == 1
        for n, item in enumerate(items):
            inner = list(self.blocks(item))
            if inner and isinstance(inner[0], Paragraph):
                mark = f"{int(item.info) + n * counts}{item.markup}" if item.info else "-"
                text = _TASK.sub(lambda box: UNTICKED if box[1] == " " else TICKED, inner[0].text)
                inner[0] = Paragraph(f"{mark} {text}")
            yield from inner

    def _html(self, source: str) -> list[Block]:
        from researcher.ingest.readers.html import html_blocks

        return html_blocks(source.replace(_BRACKET, "&lt;"), self.remarks)

    def _text(self, node: SyntaxTreeNode) -> str:
        kinds = {inner.type for inner in node.walk()}
        if "s" in kinds:
            self.remarks.note(STRUCK)
        if "html_inline" not in kinds:
            return _inline(node, str).replace(_BRACKET, "<")
        lines = self._html(f"<p>{_inline(node, html.escape)}".replace("\n", "<br>"))
        return "\n".join(flattened([line]) for line in lines)


def _inline(node: SyntaxTreeNode, escaped: Callable[[str], str]) -> str:
    if node.type == "hardbreak":
        return "\n"
    if node.type == "html_inline":
        return " " if node.content.lower().startswith("<br") else node.content.replace("\n", " ")
    if node.type == "s" or not node.children:
        return "" if node.is_nested else escaped(node.content)
    children = [child for child in node.children if child.type != "text" or child.content]
    return "".join(
        _soft_break(following) if child.type == "softbreak" and following else _inline(child, escaped)
        for child, following in zip(children, [*children[1:], None], strict=False)
    )


def _soft_break(following: SyntaxTreeNode) -> str:
    """Lines such as "**Date:** …" and "3.2 …" are meant to stand alone, though Markdown joins them."""
    text = _inline(following, str)
    return "\n" if (following.type == "strong" and text.endswith(":")) or _CLAUSE.match(text) else " "
