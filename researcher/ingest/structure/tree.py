"""Turn a reader's flat run of headings, paragraphs and tables into the tree of sections."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from researcher.core.document import Document, Paragraph, Printed, Section, Table
from researcher.ingest.structure.fitting import between
from researcher.ingest.structure.lookalikes import (
    without_contents,
    without_false_divisions,
    without_list_items,
)
from researcher.ingest.structure.marks import Mark, find_marks, is_title_case, read_title
from researcher.ingest.structure.sequence import CERTAIN, best_run, weigh
from researcher.ingest.structure.title import choose_title


@dataclass(frozen=True, slots=True)
class Heading:
    """A line that the file sets apart. A lower rank is further out; rank 0 is the document's title."""

    text: str
    rank: int
    page: int | None = None
    guessed: bool = False  # from its looks alone, so any numbering counts for more
    printed: Printed = ()


@dataclass(frozen=True, slots=True)
class Verbatim:
    """Text in which no number opens a section: code, a footnote, an entry in a table of contents."""

    text: str
    page: int | None = None
    printed: Printed = ()


Block = Heading | Paragraph | Verbatim | Table

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_LONGEST_HEADING = 200
_OPENING_BLOCKS = 25


def tidy(text: str) -> str:
    return " ".join((text if text.isprintable() else _INVISIBLE.sub("", text)).split())


def build_document(blocks: Iterable[Block], name: str, *, inline: bool = False) -> Document:
    """With `inline`, a heading may also stand inside a paragraph, as in text that lost its layout."""
    kept = [block for block in blocks if isinstance(block, Table) or tidy(block.text)]
    kept = [
        Paragraph(b.text, b.page, b.printed)
        if isinstance(b, Heading) and len(b.text) > _LONGEST_HEADING
        else b
        for b in kept
    ]
    marks: dict[int, list[Mark]] = defaultdict(list)
    for mark in without_false_divisions(best_run(_candidates(kept, inline))):
        marks[mark.block].append(mark)
    tree = _Tree()
    for n, block in enumerate(kept):
        tree.add(block, marks.get(n, []))
    sections = [section for section in tree.sections if section.level or section.blocks]
    return Document(_title(kept, marks, name), sections)


def append_section(document: Document, title: str, texts: Iterable[str]) -> None:
    """Add what stands outside the main text, such as footnotes, under a heading that says what it is."""
    if blocks := [Paragraph(text) for text in dict.fromkeys(map(tidy, texts)) if text]:
        document.sections.append(Section("", title, title, 1, None, list(blocks)))


def _candidates(blocks: Sequence[Block], inline: bool) -> list[Mark]:
    marks: list[Mark] = []
    for n, block in enumerate(blocks):
        if isinstance(block, Heading):
            marks += _heading_marks(block, n)
        elif isinstance(block, Paragraph):
            marks += _paragraph_marks(block.text, n, inline)
    marks = without_list_items(marks)
    bodies = [_body(blocks, mark, following) for mark, following in pairwise([*marks, None]) if mark]
    for (mark, following), body in zip(pairwise(marks), bodies, strict=False):
        # With nothing under it, it is more likely an item in a list or an entry in an index.
        if mark.title:
            empty = mark.alone and (not mark.word or mark.depth > 1) and len(body) < len(mark.title) + 5
        else:
            empty = mark.alone and not mark.division and len(body) < 50
        if empty and mark.weight < CERTAIN and following.path[:-1] != mark.path:
            mark.weight = min(mark.weight, 0.2)
    return without_contents(marks, bodies)


def _heading_marks(heading: Heading, block: int) -> list[Mark]:
    marks = list(find_marks(heading.text, block, inline=False))
    for mark in marks:
        mark.title = tidy(heading.text[mark.end :]).strip(" .:-–—")
        mark.title_end, mark.alone = len(heading.text), True
        mark.weight = CERTAIN if mark.word or not heading.guessed else 2.5
    return marks


def _paragraph_marks(text: str, block: int, inline: bool) -> list[Mark]:
    marks = list(find_marks(text, block, inline=inline))
    limit = len(text)
    for mark in reversed(marks):
        read_title(mark, text, limit)
        mark.weight = weigh(mark, text, text[max(0, mark.start - 40) : mark.start])
        if mark.division and not _opens_division(mark, text):
            mark.weight = 0.0
        if mark.weight:
            limit = mark.start
    return [mark for mark in marks if mark.weight]


def _opens_division(mark: Mark, text: str) -> bool:
    """No count vouches for "Schedule A", so it has to look the part."""
    if text[mark.start : mark.end].isupper():
        return not mark.start or (mark.weight > 1.2 and text[mark.start - 2 : mark.start].isspace())
    return not mark.start and (mark.alone or bool(mark.title))


def _body(blocks: Sequence[Block], mark: Mark, following: Mark | None) -> str:
    """The first few hundred characters between two marks."""
    stop = (following.block, following.start) if following else (len(blocks) - 1, None)
    body = ""
    for n in range(mark.block, stop[0] + 1):
        block = blocks[n]
        text = "table " * 50 if isinstance(block, Table) else block.text
        start = mark.end if n == mark.block else 0
        end = stop[1] if n == stop[0] and stop[1] is not None else len(text)
        body += " " + tidy(text[start : min(end, start + 1000)])
        if len(body) > 300:
            break
    return body.strip()


@dataclass(slots=True)
class _Open:
    section: Section
    mark: Mark | None
    heading: Heading | None


class _Tree:
    def __init__(self) -> None:
        self.sections = [Section()]
        self._open: list[_Open] = []

    def add(self, block: Block, marks: Sequence[Mark]) -> None:
        if isinstance(block, Table):
            self.sections[-1].blocks.append(block)
        elif isinstance(block, Heading):
            if block.rank == 0 and not marks:
                self._write(block.text, block.page, block.printed)
            elif marks or not self._completes_heading(block.text, block.printed):
                self._start(tidy(block.text), block.page, block.printed, marks[0] if marks else None, block)
        else:
            cuts = [*(mark.start for mark in marks), len(block.text)]
            lead, printed = _part(block, 0, cuts[0])
            if not (is_title_case(lead) and self._completes_heading(lead, printed)):
                self._write(lead, block.page, printed)
            for mark, end in zip(marks, cuts[1:], strict=True):
                alone = not block.text[mark.title_end : end].strip(" \n.:")
                heading, printed = _part(block, mark.start, end if alone else mark.title_end)
                self._start(tidy(heading).rstrip(" :-–—"), block.page, printed, mark, None)
                if not alone:
                    text, printed = _part(block, mark.start, end)
                    self._write(text, block.page, printed)

    def _write(self, text: str, page: int | None, printed: Printed) -> None:
        if text := tidy(text):
            self.sections[-1].blocks.append(Paragraph(text, page, printed))

    def _completes_heading(self, text: str, printed: Printed) -> bool:
        """A number on one line often has its title on the next."""
        section, title = self.sections[-1], tidy(text)
        if not section.label or section.title or section.blocks or len(title) > 100:
            return False
        section.title, section.heading = title.rstrip(".:"), f"{section.heading} {title}"
        section.printed += printed
        return True

    def _start(
        self, text: str, page: int | None, printed: Printed, mark: Mark | None, heading: Heading | None
    ) -> None:
        del self._open[self._depth(mark, heading) :]
        label, title = (mark.label, mark.title) if mark else ("", text)
        section = Section(label, title, text, len(self._open) + 1, page, printed=printed)
        self.sections.append(section)
        self._open.append(_Open(section, mark, heading))

    def _depth(self, mark: Mark | None, heading: Heading | None) -> int:
        """How many of the open sections hold the new one."""
        inward = list(enumerate(self._open))
        if mark and mark.depth > 1:
            for n, held in reversed(inward):
                if held.mark and _is_parent(held.mark, mark):
                    return n + 1
        if mark and (heading is None or heading.guessed):
            for n, held in inward:
                if held.mark and _are_peers(held.mark, mark):
                    return n
            # The first of its kind goes under what is sure to hold it, and not under a guess.
            holders = [n + 1 for n, held in inward if _holds(held, mark)]
            return max(holders, default=0)
        assert heading is not None
        for n, held in reversed(inward):
            if held.heading and held.heading.rank < heading.rank:
                return n + 1
            if heading.guessed and held.mark and (held.heading is None or held.mark.word):
                return n + 1
        return 0


def _part(block: Paragraph | Verbatim, start: int, end: int) -> tuple[str, Printed]:
    return block.text[start:end], between(block.text, block.printed, start, end)


def _is_parent(one: Mark, other: Mark) -> bool:
    return not one.division and one.depth < other.depth and other.path[: len(one.path)] == one.path


def _are_peers(one: Mark, other: Mark) -> bool:
    if one.division or other.division:
        # Chapters stand inside parts; any other division closes the one before.
        nested = one.word != other.word and other.word.startswith(("chap", "cap", "kap"))
        return one.division and other.division and not nested
    if one.depth > 1:
        return one.depth >= other.depth
    same_form = one.word[:3] == other.word[:3] and one.label.isdigit() == other.label.isdigit()
    return same_form or one.path[0] < other.path[0]


def _holds(held: _Open, mark: Mark) -> bool:
    if mark.division:
        return bool(held.mark and held.mark.division)
    return bool(held.mark or (held.heading and not held.heading.guessed))


def _title(blocks: Sequence[Block], marks: dict[int, list[Mark]], name: str) -> str:
    lines: list[tuple[str, float]] = []
    for n, block in enumerate(blocks[:_OPENING_BLOCKS]):
        if isinstance(block, Heading) and block.rank == 0 and not block.guessed:
            return tidy(block.text)
        if isinstance(block, Heading):
            prominence = 2 if block.rank == 0 else (n < 3 and not block.guessed) + (n == 0)
            lines.append((tidy(block.text), prominence))
        elif isinstance(block, Paragraph):
            lead = tidy(block.text[: marks[n][0].start] if n in marks else block.text)
            lines.append(
                (lead[:2000], n == 0 and len(blocks) > 1 and lead[-1:] not in ".!?" and not lead.islower())
            )
        if n in marks and not marks[n][0].division:
            break
    title = choose_title(lines, name)
    # A heading that the file declares beats the file's name, even if it reads as a sentence.
    if title == name and blocks and 0 not in marks and isinstance(blocks[0], Heading):
        return name if blocks[0].guessed else tidy(blocks[0].text)
    return title


def with_title(blocks: Iterable[Block]) -> list[Block]:
    """Take a first heading that outranks all others for the title, so that it holds no sections."""
    result = list(blocks)
    headings = [(n, block) for n, block in enumerate(result) if isinstance(block, Heading)]
    if headings and headings[0][0] < 3:
        n, first = headings[0]
        numbered = any(find_marks(first.text, n, inline=False))
        if len(headings) > 1 and not numbered and all(other.rank > first.rank for _, other in headings[1:]):
            result[n] = replace(first, rank=0)
    return result
