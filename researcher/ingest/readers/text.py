"""Plain text: paragraphs from hard-wrapped lines, and headings from how a line stands."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from researcher.core.document import Document, Paragraph
from researcher.ingest.readers.decoding import decode
from researcher.ingest.structure.marks import find_marks, is_title_case
from researcher.ingest.structure.tree import Block, Heading, build_document, with_title

PAGE_NUMBER = re.compile(r"(?i)[-–—\s]*(?:page\s+)?(?:\d{1,3}|[ivx]{1,4})(?:\s*(?:of|/)\s*\d{1,3})?[-–—\s]*")
ITEM = re.compile(r"\s*(?:[-*•◦▪●·–]\s|\(?\w{1,3}\)\s|\d{1,3}(?:\.\d{1,3})*\.?\s+[A-Z\"“(])")
_RULE = re.compile(r"\s*([-=_*~])\1{2,}\s*")
_WRAP_WIDTHS = 45, 135


def read(data: bytes, name: str) -> Document:
    return build_document(with_title(text_blocks(decode(data))), name, inline=True)


def text_blocks(text: str) -> list[Block]:
    lines = [line.rstrip() for line in text.replace("\xa0", " ").replace("\t", "  ").splitlines()]
    blocks: list[Block] = []
    paragraphs = list(_rejoined(_paragraphs(lines)))
    counts = Counter(text for text, _ in paragraphs)  # what comes on every page is no heading
    for (paragraph, rule), (following, _) in pairwise([*paragraphs, ("", "")]):
        short = len(paragraph) < 100 and "\n" not in paragraph and paragraph[-1] not in ".,;"
        stands_alone = short and counts[paragraph] < 3 and not any(find_marks(paragraph, 0, inline=True))
        if short and rule:
            blocks.append(Heading(paragraph, 1 if rule == "=" else 2))
        elif stands_alone and _is_in_capitals(paragraph):
            blocks.append(Heading(paragraph, 3 if blocks else 0, guessed=True))
        elif stands_alone and len(following) > 120 and ":" not in paragraph and is_title_case(paragraph):
            blocks.append(Heading(paragraph, 4, guessed=True))
        else:
            blocks.append(Paragraph(paragraph))
    return blocks


def _is_in_capitals(line: str) -> bool:
    return line.isupper() and sum(map(str.isalpha, line)) > max(4, 0.7 * len(line)) and ":" not in line[:-1]


def _paragraphs(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Each paragraph, with the character that underlines it, if any."""
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    width = min(max(width, _WRAP_WIDTHS[0]), _WRAP_WIDTHS[1])
    held: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if not line or _RULE.fullmatch(line) or (not held and not following and PAGE_NUMBER.fullmatch(line)):
            continue
        held.append(line.strip())
        rule = _RULE.fullmatch(following)
        if rule or not _wraps(line, following, width):
            underlined = rule and rule[1] in "=-" and len(following) < 2 * len(line)
            yield "\n".join(held), rule[1] if rule and underlined else ""
            held = []


def _wraps(line: str, following: str, width: int) -> bool:
    """A line was wrapped if the next word would not have fitted on it."""
    words = following.split(maxsplit=1)
    if not words or (ITEM.match(following) and not line[-1].isalpha()):
        return False
    if words[0][0].islower() and line[-1] not in ".:;":
        return len(line) > width // 2 and not ITEM.match(following)
    return width * 0.85 < len(line) + len(words[0]) and len(line) <= _WRAP_WIDTHS[1] and words[0] not in "-*•"


def _rejoined(paragraphs: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Mend the sentences that a page break cut in two."""
    held: list[str] = []
    held_rule = ""
    for text, rule in paragraphs:
        cut = held and len(held[-1]) > 60 and (held[-1][-1].isalpha() or held[-1][-1] == ",")
        if held and not (cut and text[0].islower() and not ITEM.match(text)):
            yield " ".join(held), held_rule
            held = []
        held.append(text)
        held_rule = rule
    if held:
        yield " ".join(held), held_rule
