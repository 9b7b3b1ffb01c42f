"""Paragraphs and headings, from the spacing and type of the lines."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from researcher.core.document import Paragraph, Printed
from researcher.ingest.readers.pdf.layout import Line, Sheet
from researcher.ingest.readers.pdf.tables.reading import TableReader
from researcher.ingest.readers.pdf.word_boxes import UNSPACED
from researcher.ingest.readers.text import ITEM
from researcher.ingest.structure.fitting import between
from researcher.ingest.structure.marks import find_marks, is_heading_like
from researcher.ingest.structure.tree import Block, Heading
from researcher.language.digits import RAISED
from researcher.language.sentences import sentence_spans

Outline = Mapping[str, int]  # the rank of each bookmark on a page, by its `outline_key`

_BROKEN_WORD = re.compile(r"(\w{1,40})\u00ad (\w{1,40})")
_NOTE_MARKS = RAISED + "⁽⁾"
_STOPS = ",.;:()"
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
_LARGER = 1.12
_GUESSED_RANKS = 1000  # after those of any outline


def outline_key(text: str) -> str:
    """Bookmarks often leave out the number, and differ in case and spacing."""
    mark = next(find_marks(text, 0, inline=False), None)
    return "".join(filter(str.isalnum, (text[mark.end :] if mark else "") or text)).casefold()


def printed_lines(lines: Sequence[Line], page: int) -> Printed:
    return tuple([(line.text, page, line.words) for line in lines])


class Typesetting:
    """What is usual in one document, against which its headings and paragraph breaks stand out."""

    def __init__(self, pages: Sequence[Sequence[Line]]) -> None:
        type_used: Counter[tuple[float, bool]] = Counter()
        self._words: Counter[str] = Counter()
        for lines in pages:
            for line in lines:
                type_used[line.size, line.bold] += len(line.cells[0].text) * bool(line.size)
            text = " ".join([line.text for line in lines]).lower()
            for stop in _STOPS:  # many times faster than `translate`, unless all of it is ASCII
                text = text.replace(stop, " ")
            self._words.update(text.split())
        self._size, self._bold = max(type_used, key=lambda used: type_used[used], default=(0.0, False))
        self._tables = TableReader(self._with_words_mended)

    def blocks(self, lines: Sequence[Line], sheet: Sheet, outline: Outline) -> Iterator[Block]:
        """Of one page. Pages must come in order, since a table may run on."""
        done, page = 0, sheet.number
        for start, end, table in self._tables.tables(lines, sheet):
            yield from self._prose(lines[done:start], page, outline)
            yield table
            done = end
        yield from self._prose(lines[done:], page, outline)

    def _prose(self, lines: Sequence[Line], page: int, outline: Outline) -> Iterator[Block]:
        steps = sorted(
            (below.top - above.top) / above.height
            for above, below in pairwise(lines)
            if above.height > 0 and below.top > above.bottom - above.height / 2 and below.text[0].islower()
        )
        spacing = steps[len(steps) // 2] if steps else 1.25
        start = 0
        for n in range(1, len(lines) + 1):
            listed = outline and n - start == 1 and outline_key(lines[start].text) in outline
            if n == len(lines) or listed or not self._carries_on(lines, n, spacing):
                yield self._block(lines[start:n], page, outline)
                start = n

    def _stands_out(self, line: Line) -> bool:
        return line.size > self._size * _LARGER or (
            line.bold and not self._bold and line.size > 0.8 * self._size
        )

    def _carries_on(self, lines: Sequence[Line], n: int, spacing: float) -> bool:
        above, line = lines[n - 1], lines[n]
        ending, text = above.cells[-1].text.rstrip(_NOTE_MARKS)[-1:] or "*", line.text
        if ending == "\u00ad":
            return True
        if abs(above.size - line.size) > 0.12 * above.size:
            return False
        opens_item = (
            ITEM.match(text) or text[0] == "⁽" or any(mark.word for mark in find_marks(text, 0, inline=False))
        )
        if opens_item and (
            not ending.isalpha() or above.text.endswith((" and", " or")) or line.bold != above.bold
        ):
            return False
        mid_sentence = text[0].islower() and ending not in ".:;!?" and not opens_item
        step = line.top - above.top
        if not 0 < step < above.height * spacing * 1.2:
            return mid_sentence and not self._stands_out(above)  # in the next column, or past a figure
        if self._stands_out(above) or self._stands_out(line):
            if above.bold == line.bold and self._stands_out(above) == self._stands_out(line):
                return not opens_item
            if not mid_sentence and ending in ".:":
                return False
        if mid_sentence:
            return True
        # It wrapped if the first word of this line would not have fitted on the one above.
        near = [o for o in lines[max(0, n - 6) : n + 5] if o.left < above.right and o.right > above.left]
        room = max((other.right for other in near), default=above.right) - above.right
        if _RIGHT_TO_LEFT.match(text):
            room = above.left - min((other.left for other in near), default=above.left)
        word = 1 if UNSPACED.match(text) else len(text.partition(" ")[0]) + 1
        wide = above.right - above.left > 12 * above.height
        indented = (
            line.left - above.left > 0.8 * above.height and ending in ".:" and not ITEM.match(above.text)
        )
        return wide and not indented and room < (word + 4) * (line.right - line.left) / len(text)

    def _block(self, lines: Sequence[Line], page: int, outline: Outline) -> Block:
        printed = printed_lines(lines, page)
        parts = [printed[0][0]]
        for line, _, _ in printed[1:]:
            closed = UNSPACED.match(parts[-1][-1]) or (parts[-1][-1] == "-" and parts[-1][-2:-1].isalnum())
            parts.append(line if closed else f" {line}")
        text = self._with_words_mended("".join(parts))
        if outline and len(text) < 200 and (rank := outline.get(outline_key(text))):
            return Heading(text, rank, page, printed=printed)
        if all(map(self._stands_out, lines)) and is_heading_like(text) and not text[0].islower():
            rank = _GUESSED_RANKS - 4 * round(lines[0].size) - 2 * lines[0].bold - text.isupper()
            return Heading(self._rejoined(text), rank, page, guessed=True, printed=printed)
        return Paragraph(text, page, printed)

    def _rejoined(self, heading: str) -> str:
        """A link's anchor can put a gap inside a word. The rest of the document shows how it is spelled."""
        words: list[str] = []
        for word in heading.split():
            if words and (words[-1] + word).isalpha():
                rarer = min(self._words[words[-1].lower()], self._words[word.lower()])
                alone = max(self._words[words[-1].lower()], self._words[word.lower()]) == 1
                if rarer < 4 and self._words[(words[-1] + word).lower()] > (0 if alone else rarer):
                    word = words.pop() + word
            words.append(word)
        return " ".join(words)

    def _with_words_mended(self, text: str) -> str:
        return _BROKEN_WORD.sub(self._mended, text) if "\u00ad" in text else text

    def _mended(self, halves: re.Match[str]) -> str:
        """The hyphen stays if the document writes the word so elsewhere, or if a name follows."""
        compound = f"{halves[1]}-{halves[2]}"
        named = not halves[2][0].islower() and not halves[1].isupper()
        return compound if named or compound.lower() in self._words else halves[1] + halves[2]


def mend_page_breaks(blocks: list[Block]) -> None:
    """Give a sentence that crosses pages to the page where it starts."""
    for n in range(1, len(blocks)):
        above, below = blocks[n - 1], blocks[n]
        if not (isinstance(above, Paragraph) and isinstance(below, Paragraph)) or above.page == below.page:
            continue
        unfinished = above.text[-1:].isalpha() or above.text.endswith((",", "\u00ad"))
        if unfinished and below.text[0].islower() and not ITEM.match(below.text):
            end = sentence_spans(below.text)[0][1]
            joined = f"{above.text} {below.text[:end]}".replace("\u00ad ", "")
            moved = between(below.text, below.printed, 0, end)
            left = between(below.text, below.printed, end, len(below.text))
            blocks[n - 1] = Paragraph(joined, above.page, above.printed + moved)
            blocks[n] = Paragraph(below.text[end:], below.page, left)
