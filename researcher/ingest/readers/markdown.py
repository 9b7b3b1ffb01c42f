"""Markdown, without its markup."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from researcher.core.document import Document, Paragraph
from researcher.ingest.readers.decoding import decode
from researcher.ingest.readers.grids import make_table
from researcher.ingest.structure import Block, Heading, Verbatim, build_document, with_title

_FRONT_MATTER = re.compile(r"\A---\n((?:[\w -]+:.*\n)(?:.*\n){0,60}?)(?:---|\.\.\.)(?:\n|\Z)")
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
    if node.type == "softbreak":
        # Lines such as "**Date:** …" and "3.2 …" are meant to stand alone, though Markdown joins them.
        following = node.next_sibling
        while following and following.type == "text" and not following.content:
            following = following.next_sibling
        label = following and following.type == "strong" and _text(following).endswith(":")
        return "\n" if label or (following and re.match(r"\d+(\.\d+)+\.? [A-Z]", _text(following))) else " "
    if node.type == "html_inline":
        return " " if node.content.lower().startswith("<br") else ""
    if node.type == "s":  # struck out, which plain text could not otherwise show
        return f"~~{''.join(map(_text, node.children))}~~"
    return "".join(map(_text, node.children)) if node.children or node.is_nested else node.content
