"""A page as Markdown or HTML, with no link, image or tag that a document put there."""

import re
from collections.abc import Sequence
from html import escape

from researcher.core.plain_text import plain
from researcher.export.blocks import Block, Grid, Heading, Quotation, Text

_MARKUP = re.compile(r"[\\`*<>]|\[(?!\d+\](?![(:]))|(?<!\w)_|_(?!\w)")
# What would make a table, an entity, a formula, a bare link, or at the start of a line a heading or a list.
_STRUCTURE = re.compile(r"[|~$]|&(?=#?\w+;)|:(?=//)|(?<=www)\.|@|^[#=+-]|(?<=\d)[.)](?=\s)|#$", re.MULTILINE)
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 Georgia, serif; max-width: 44em; margin: 3em auto; padding: 0 1em; color: #1b1f24 }
h1, h2, h3, cite, .aside { font-family: system-ui, sans-serif } h1 { line-height: 1.2 }
blockquote { margin: 1em 0; padding-left: 1em; border-left: 3px solid #c5ccd6; white-space: pre-line }
cite, .aside { color: #57606a; font-size: .85em; font-style: normal } cite { display: block }
"""


def as_markdown(text: str) -> str:
    """With no link, image or HTML that a viewer would follow or fetch."""
    return _MARKUP.sub(r"\\\g<0>", plain(text))


def markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_in_markdown, blocks)) + "\n"


def html(blocks: Sequence[Block]) -> str:
    title = next(block.text for block in blocks if isinstance(block, Heading))
    return "\n".join(
        [
            '<!doctype html>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            f"<title>{_escaped(title)}</title>\n<style>{_STYLE}</style>",
            *(_in_html(block) for block in blocks if not isinstance(block, Grid)),
            "",
        ]
    )


def _in_markdown(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * (level + 1)} {_line(text)}"
        case Text(text, is_strong, is_aside):
            mark = "**" if is_strong else "*" * is_aside
            return f"{mark}{_line(text)}{mark}"
        case Quotation(text, place):
            lines = [*map(_line, filter(str.strip, text.split("\n"))), *[f"*{_line(place)}*"] * bool(place)]
            return "\n>\n".join(f"> {line}" for line in lines)
        case Grid(header, rows):
            table = [
                list(map(_line, header)),
                ["---"] * len(header),
                *([_line(x) for x, _ in row] for row in rows),
            ]
            return "\n".join(f"| {' | '.join(row)} |" for row in table)


def _line(text: str) -> str:
    escaped = as_markdown(" ".join(text.split()))
    # A number ends in a full stop anywhere, but starts a list only at the start of the line.
    return _STRUCTURE.sub(lambda x: x[0] if x[0] in ".)" and _is_inner(x) else f"\\{x[0]}", escaped)


def _is_inner(stop: re.Match[str]) -> bool:
    before = stop.string[: stop.start()]
    return not before.isdigit() and not before.endswith("www")


def _in_html(block: Heading | Text | Quotation) -> str:
    text = _escaped(block.text)
    match block:
        case Heading(level=level):
            return f"<h{level + 1}>{text}</h{level + 1}>"
        case Text(is_strong=True):
            return f"<p><strong>{text}</strong></p>"
        case Text(is_aside=is_aside):
            return f'<p class="aside">{text}</p>' if is_aside else f"<p>{text}</p>"
        case Quotation(place=place):
            return f"<blockquote>{text}<cite>{_escaped(place)}</cite></blockquote>"


def _escaped(text: str) -> str:
    return escape(plain(text))
