"""Cut a document into passages that follow its sections, paragraphs, sentences and table rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby
from math import inf

from researcher.core.document import Document, Paragraph, Passage, PlacedTable
from researcher.ingest.structure.flat_text import FlatText, TableAt, heading_line
from researcher.language.sentences import sentence_spans


class _Cut(IntEnum):
    """What it costs to start a passage at a piece. Any passage costs `_PASSAGE`."""

    SECTION = -3
    PARAGRAPH = 2
    SENTENCE = 8
    CLAUSE = 14
    WORD = 24
    HEADING = 200  # just after one


_PASSAGE, _TINY = 10, 40


@dataclass(frozen=True, slots=True)
class _Piece:
    text: str
    joint: str  # what stands between it and the piece before
    cut: int
    section: int
    page: int | None
    at: int  # in the document's text


def document_text(document: Document) -> str:
    """What `research show` prints. Every offset is into this."""
    return FlatText(document).text


def placed_tables(document: Document) -> list[PlacedTable]:
    """In reading order, which `Passage.table` counts by."""
    return [table.placed() for table in FlatText(document).tables]


def cut_passages(document: Document, size: int, overlap: int) -> list[Passage]:
    """Passages of at most `size` characters. They overlap only where a paragraph has to be cut."""
    return list(_Cutter(document, size, min(overlap, size // 2)).passages())


class _Cutter:
    def __init__(self, document: Document, size: int, overlap: int) -> None:
        self._document, self._size, self._overlap = document, size, overlap
        self._flat = FlatText(document)
        self._paths: list[tuple[int, ...]] = []  # each section's ancestors, and itself
        path: tuple[int, ...] = ()
        for n, section in enumerate(document.sections):
            path = (*(k for k in path if 0 < document.sections[k].level < section.level), n)
            self._paths.append(path)

    def passages(self) -> Iterator[Passage]:
        pending: list[_Piece] = []
        for n, section in enumerate(self._document.sections):
            if pending and not self._may_share(pending[-1].section, n):
                yield from self._text(pending)
                pending = []
            cut: int = _Cut.SECTION + min(section.level, 4) - 1
            if pending and not self._document.sections[n - 1].blocks:
                cut = _Cut.HEADING
            start, blocks = self._flat.sections[n]
            if heading := heading_line(section):
                pending += self._pieces(heading, cut, n, section.page, start)
                cut = _Cut.HEADING
            for start, block in blocks:
                if isinstance(block, TableAt):
                    if any(self._document.sections[p.section].heading != p.text for p in pending):
                        yield from self._text(pending)
                    yield from self._table(block)
                    pending = []
                else:
                    pending += self._pieces(block.text, cut, n, block.page, start)
                cut = _Cut.PARAGRAPH + 6 * (isinstance(block, Paragraph) and block.text.endswith(":"))
        yield from self._text(pending)

    def _may_share(self, before: int, after: int) -> bool:
        """Sub-clauses of one parent may share a passage; a heading with no text goes with what follows."""
        sections = self._document.sections
        if not sections[before].blocks and sections[after].level >= sections[before].level:
            return True
        if not sections[after].label:
            return False
        if len(self._paths[after]) == 1:  # 3.1 and 3.2 are still siblings where no heading says "3"
            parents = {sections[k].label.rpartition(".")[0] for k in (self._paths[before][0], after)}
            return len(parents) == 1 and parents != {""}
        parent = self._paths[after][-2]
        clause = "." in sections[after].label or not heading_line(sections[after])
        return clause and parent in self._paths[before]

    def _pieces(self, text: str, cut: int, section: int, page: int | None, at: int) -> Iterator[_Piece]:
        end = 0
        for start, stop, inner in self._spans(text):
            joint = text[end:start] if end else "\n"
            yield _Piece(text[start:stop], joint, inner if end else cut, section, page, at + start)
            end = stop

    def _spans(self, text: str) -> Iterator[tuple[int, int, _Cut]]:
        if len(text) <= self._size // 2:
            yield 0, len(text), _Cut.PARAGRAPH
            return
        step = max(1, self._size // 5)
        for start, end in sentence_spans(text):
            cut = _Cut.SENTENCE
            while end - start > (self._size * 0.8 if cut == _Cut.SENTENCE else step):
                window = start + step // 3, start + step + 1
                stop = (text.rfind("; ", *window) + 1) or (text.rfind(", ", *window) + 1)
                stop = stop or max(text.rfind(" ", *window), 0)
                stop = stop if stop > start else start + step
                yield start, stop, cut
                cut = _Cut.CLAUSE if text[stop - 1] == ";" else _Cut.WORD
                start = stop + (text[stop] == " ")
            if start < end:
                yield start, end, cut

    def _text(self, pieces: Sequence[_Piece]) -> Iterator[Passage]:
        """A passage is cited by one page, so it keeps to one. A heading goes with the text under it."""
        placed = list(pieces)
        for n in range(len(placed) - 1, 0, -1):
            if placed[n].cut == _Cut.HEADING:
                placed[n - 1] = replace(placed[n - 1], page=placed[n].page)
        for page, on_page in groupby(placed, lambda piece: piece.page):
            yield from self._page(list(on_page), page)

    def _page(self, pieces: Sequence[_Piece], page: int | None) -> Iterator[Passage]:
        for start, end in self._cheapest_cuts(pieces):
            room = min(self._overlap, self._size - len(_joined(pieces[start:end])))
            while start and pieces[start].joint != "\n":
                room -= len(pieces[start - 1].text) + len(pieces[start].joint)
                if room < 0:
                    break
                start -= 1
            yield self._passage(pieces[start:end], self._holder(pieces[start:end]), page)

    def _cheapest_cuts(self, pieces: Sequence[_Piece]) -> list[tuple[int, int]]:
        """Few passages, none tiny, each starting at as strong a boundary as can be had."""
        costs, starts = [0.0], [0]
        for end in range(1, len(pieces) + 1):
            best, best_start, length = inf, end - 1, 0
            for start in range(end - 1, -1, -1):
                length += len(pieces[start].text)
                if length > self._size and start < end - 1:
                    break
                fill = length / self._size
                cost = costs[start] + pieces[start].cut + _PASSAGE + 4 * fill * fill
                cost += _TINY * (1 - 4 * fill) if fill < 0.25 else 0
                if cost < best:
                    best, best_start = cost, start
                length += len(pieces[start].joint)
            costs.append(best)
            starts.append(best_start)
        spans, end = [], len(pieces)
        while end:
            spans.append((starts[end], end))
            end = starts[end]
        return spans[::-1]

    def _holder(self, pieces: Sequence[_Piece]) -> int:
        """The deepest section that holds them all. Bare headings in front don't count."""
        sections = [n for n, _ in groupby(piece.section for piece in pieces)]
        paths = [self._paths[n] for n in sections if self._document.sections[n].blocks]
        paths = paths or [self._paths[sections[-1]]]
        shared = [n for n in paths[0] if n in paths[-1]]
        return shared[-1] if shared else paths[0][0]

    def _table(self, table: TableAt) -> Iterator[Passage]:
        page = table.table.page
        header, *rows = (_Piece(text, "\n", _Cut.PARAGRAPH, 0, page, at) for at, text in table.lines)
        if len(header.text) > self._size * 0.6 or not rows:  # repeating it would leave no room for the rows
            header, rows = replace(header, text=""), [header, *rows]
        room = self._size - len(header.text) - 1
        lines = [part for row in rows for part in self._fit(row, room)]
        total = sum(len(line.text) + 1 for line in lines)
        even = total / max(1, -(-total // max(1, room)))
        held: list[_Piece] = []
        length = 0
        for line in [*lines, None]:
            if held and (line is None or length + len(line.text) > room or length >= even):
                yield self._passage([header, *held] if header.text else held, table.section, page, table)
                held, length = [], 0
            if line and line.text:
                held.append(line)
                length += len(line.text) + 1

    def _fit(self, row: _Piece, room: int) -> Iterator[_Piece]:
        """A row stays whole, unless it is so long that it can only be prose set in a table."""
        if len(row.text) <= max(room, 1) + self._size:
            yield row
            return
        pieces = list(self._pieces(row.text, row.cut, row.section, row.page, row.at))
        for start, end in self._cheapest_cuts(pieces):
            yield replace(row, text=_joined(pieces[start:end]), at=pieces[start].at)

    def _passage(
        self, pieces: Sequence[_Piece], section: int, page: int | None, table: TableAt | None = None
    ) -> Passage:
        path = [self._document.sections[n].heading for n in self._paths[section]]
        # A table passage starts with its header, so the lines above it join the headings.
        if table and (rest := [line for line in table.lead if line not in path]):
            path.append(" ".join(rest))
        runs = self._runs(pieces)
        return Passage(
            _joined(pieces),
            section,
            tuple(filter(None, path)),
            page,
            kind="table" if table else "text",
            ocr=page in self._document.ocr_pages,
            runs=runs,
            layout=self._flat.layout((at, at + length) for _, at, length in runs),
            table=table.number if table else None,
        )

    def _runs(self, pieces: Sequence[_Piece]) -> tuple[tuple[int, int, int], ...]:
        runs: list[tuple[int, int, int]] = []
        here, end = -len(pieces[0].joint), 0
        for piece in pieces:
            here += len(piece.joint)
            start, at = here, piece.at
            if runs and at - end == len(piece.joint) and self._flat.text.startswith(piece.joint, end):
                start, at, _ = runs.pop()
            here, end = here + len(piece.text), piece.at + len(piece.text)
            runs.append((start, at, here - start))
        return tuple(run for run in runs if run[2])


def _joined(pieces: Sequence[_Piece]) -> str:
    return "".join(piece.joint + piece.text for piece in pieces)[len(pieces[0].joint) :] if pieces else ""
