"""Markdown, without its markup."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from researcher.core.document import Document, Paragraph
from researcher.ingest.readers.decoding import decode
from researcher.ingest.readers.grids.tables import make_table
from researcher.ingest.structure.tree import Block, Heading, Verbatim, build_document, with_title

_FRONT_MATTER = re.compile(r"\A---\n((?:[\w -]+:.*\n)(?:.*\n){0,60}?)(?:---|\.\.\.)(?:\n|\Z)")
_CLAUSE = re.compile(r"\d+(?:\.\d+)+\.? [A-Z]")
_TITLE_FIELD = re.compile(r"title:\s*[\"']?(.+?)[\"']?")


def read(data: bytes, name: str) -> Document:
    return parse_markdown(decode(data), name)


def parse_markdown(text: str, name: str) -> Document:
    blocks: list[Block] = []
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        for line in front[1].splitlines():
            title = _TITLE_FIELD.fullmatch(line)
            blocks.append(Heading(title[1], 0) if title else Verbatim(line))
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    return build_document(with_title([*blocks, *_blocks(SyntaxTreeNode(tokens))]), name)


def _blocks(parent: SyntaxTreeNode) -> Iterator[Block]:
    for node in parent.children:
        if node.type == "heading":
            yield Heading(_text(node), int(node.tag[1]))
        elif node.type == "paragraph":
            yield from map(Paragraph, _text(node).split("\n"))
        elif node.type in ("fence", "code_block"):
            yield from map(Verbatim, node.content.splitlines())
        elif node.type == "html_block":
            from researcher.ingest.readers.html import html_blocks

            yield from html_blocks(node.content)
        elif node.type == "table":
            yield from make_table(
                [_text(cell) for cell in row.children] for part in node.children for row in part.children
            )
        elif node.type == "list_item":
            inner = list(_blocks(node))
            if inner and isinstance(inner[0], Paragraph):
                inner[0] = Paragraph(f"{node.info}{node.markup if node.info else '-'} {inner[0].text}")
            yield from inner
        else:
            yield from _blocks(node)


def _text(node: SyntaxTreeNode) -> str:
    if node.type == "hardbreak":
        return "\n"
    if node.type == "html_inline":
        return " " if node.content.lower().startswith("<br") else ""
    if not node.children:
        return "" if node.is_nested else node.content
    children = [child for child in node.children if child.type != "text" or child.content]
    text = "".join(
        _soft_break(following) if child.type == "softbreak" and following else _text(child)
        for child, following in zip(children, [*children[1:], None], strict=False)
    )
    return f"~~{text}~~" if node.type == "s" else text  # plain text has no other way to strike words out


def _soft_break(following: SyntaxTreeNode) -> str:
    """Lines such as "**Date:** …" and "3.2 …" are meant to stand alone, though Markdown joins them."""
    text = _text(following)
    return "\n" if (following.type == "strong" and text.endswith(":")) or _CLAUSE.match(text) else " "
