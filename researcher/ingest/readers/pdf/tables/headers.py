"""Where a table's header ends, and which columns each of its cells stands over."""

from collections.abc import Sequence

from researcher.ingest.readers.pdf.cells import Cell
from researcher.ingest.readers.pdf.layout import Line
from researcher.ingest.readers.pdf.rules import Rule, Rules
from researcher.ingest.readers.pdf.tables.columns import nearest, overlap, parted, reached
from researcher.ingest.readers.pdf.tables.draft import Row, Span, empty_row
from researcher.ingest.readers.pdf.tables.figures import YEAR, figures, is_figure, is_note, shape

_HEADER_LINES = 14  # with the sub-headings that follow them


def label_zone(lines: Sequence[Line]) -> Span:
    """From the table's left edge to where its second column begins."""
    rows = [line for line in lines if figures(line)] or [line for line in lines if len(line.cells) > 1]
    return min(line.left for line in lines), min(line.cells[1].left for line in rows)


def is_labelled(line: Line, zone: Span) -> bool:
    """A column's name may start well before its figures, but it reaches them."""
    first, (left, right) = line.cells[0], zone
    return first.left < (left + right) / 2 or first.right < right - line.height


def names_figures(line: Line, rows: Sequence[Line]) -> bool:
    """Whether it has words or years where these rows have figures."""
    held = [cell for row in rows for cell in figures(row)]
    slack = line.height
    over = [
        cell.text
        for cell in line.cells
        if any(cell.left - slack < other.right and other.left < cell.right + slack for other in held)
    ]
    return not figures(line) and any(YEAR.search(text) or sum(map(str.isalpha, text)) > 2 for text in over)


def body_start(lines: Sequence[Line]) -> tuple[int, bool]:
    """How many lines the header takes, and whether it is plainly one and not just a first row."""
    zone = label_zone(lines)
    rows = [line for line in lines[: 2 * _HEADER_LINES] if figures(line)][:6]
    end, named, dated, plain = 0, False, False, False
    for n, line in enumerate(lines[:_HEADER_LINES]):
        labelled = is_labelled(line, zone)
        if len(line.cells) == 1:
            if is_figure(line.text):
                break
            if not labelled or (n == end and is_note(line.text)):
                end = n + 1
            continue
        values = [cell.text for cell in line.cells[labelled:]]
        years = any(map(YEAR.search, values))
        # Such as the "3" of "Level 3", where the name has wrapped.
        stray = (
            line.bold
            and n == end > 0
            and 3 * len(figures(line)) < max(len(figures(r)) for r in rows or [line])
        )
        if figures(line) and not stray:
            # Figures can name columns too, such as "+1%" and "-1%", but then they have no label.
            if labelled or named or dated or not any(is_labelled(row, zone) for row in lines[n + 1 : n + 3]):
                break
        elif labelled and not line.bold and not is_note(line.cells[0].text):
            amounts = dated and not years and all(text[0].isdigit() for text in values)  # "7 years"
            above = names_figures(line, rows) and (not named or _is_more_header(line, lines[n - 1], rows))
            if amounts or (not above and (named or len(line.cells) == 2)):
                break
        elif named and labelled and not rows and all(row.bold for row in lines[n:] if len(row.cells) > 1):
            break  # bold sets nothing apart where all is bold
        end, dated = n + 1, dated or years
        named = named or labelled or line.bold
        plain = plain or line.bold or not labelled or names_figures(line, rows)
    if not any(len(line.cells) > 1 for line in lines[end:]):
        first = next(n for n, line in enumerate(lines) if len(line.cells) > 1) + 1
        return (first if any(len(line.cells) > 1 for line in lines[first:]) else 0), plain
    return end, plain or (end > 0 and len(lines[0].cells) == 1)


def _is_more_header(line: Line, above: Line, rows: Sequence[Line]) -> bool:
    """A plain line with a label, under a header. It might as well be a row with words for figures."""
    if all(YEAR.search(cell.text) for cell in line.cells[1:]):
        return True
    worded = any(not is_figure(cell.text) for row in rows for cell in row.cells[1:])
    return not (worded or above.bold) and len(line.cells) >= max(3, len(rows[0].cells))


def read_header(lines: Sequence[Line], columns: Sequence[Span], rules: Rules) -> Row:
    """From the bottom up, since what a cell spans depends on the names under it."""
    header = empty_row(len(columns))
    extents = list(columns)  # of each column with its name
    below: list[tuple[Cell, range]] = []
    for n in reversed(range(len(lines))):
        line = lines[n]
        floor = line.bottom + 0.7 * line.height
        if n + 1 < len(lines):
            floor = min(floor, lines[n + 1].top + lines[n + 1].height / 2)
        under = rules.between(line.top + line.height / 2, floor)
        names = [" ".join([cell.text for cell in held if not is_note(cell.text)]) for held in header]
        # A name that has a rule to itself is one name, however it is spaced.
        whole = below and all(_rule_of(cell, line.cells, under) for cell in line.cells)
        cells = line.cells if whole else parted(line, columns)
        spans = _Tier(cells, extents, names, line.height).spans(under, below)
        for cell, span in zip(cells, spans, strict=True):
            for column in span:
                header[column].insert(0, cell)
            if len(span) == 1 and not names[span[0]] and len(reached(cell, extents)) < 2:
                left, right = extents[span[0]]
                extents[span[0]] = min(left, cell.left), max(right, cell.right)
        below = [(cell, span) for cell, span in zip(cells, spans, strict=True) if not is_note(cell.text)]
    _share_names(header, columns, lines[-1].height if lines else 0)
    return header


def _share_names(header: Row, columns: Sequence[Span], slack: float) -> None:
    """One name may serve two columns, an amount and its percentage, and yet stand mostly over one."""
    for n in [n for n in range(1, len(columns)) if not header[n]]:
        beside = [held for held in header[max(1, n - 1) : n + 2] if held]
        header[n] = list(next((held for held in beside if overlap(held[-1], columns[n]) > -slack), []))


def _rule_of(cell: Cell, cells: Sequence[Cell], under: Sequence[Rule]) -> Rule | None:
    return next(
        (rule for rule in under if [c for c in cells if rule.start < c.middle < rule.end] == [cell]), None
    )


class _Tier:
    """One line of a header."""

    def __init__(self, cells: list[Cell], columns: list[Span], names: list[str], height: float) -> None:
        self._cells, self._columns, self._names, self._height = cells, columns, names, height
        self._own = [self._covered(cell) for cell in cells]

    def spans(self, under: Sequence[Rule], below: Sequence[tuple[Cell, range]]) -> list[range]:
        spans: list[range] = []
        groups = self._repeats()
        for n, (cell, own) in enumerate(zip(self._cells, self._own, strict=True)):
            start = max(1, spans[-1].stop if spans else 1)
            stop = self._own[n + 1].start if n + 1 < len(self._own) else len(self._columns)
            free = range(min(start, own.start), max(stop, own.stop))
            if own.start == 0:
                spans.append(own)
            else:
                spans.append(
                    self._underlined(cell, under)
                    or groups.get(n)
                    or self._wrapped(cell, below, free)
                    or (self._centred(cell, own, free) if self._may_span(cell, own) else own)
                )
        return spans

    def _covered(self, cell: Cell) -> range:
        met = [
            n
            for n, span in enumerate(self._columns)
            if overlap(cell, span) > 0.3 * min(span[1] - span[0], cell.right - cell.left)
        ]
        if met[:1] == [0] and len(met) > 1:  # a long note over the labels, or a name that starts early
            met = (
                [0] if cell.middle < self._columns[1][0] or cell.left <= self._columns[0][0] + 1 else met[1:]
            )
        met = met or [nearest(cell, self._columns)]
        return range(met[0], met[-1] + 1)

    def _underlined(self, cell: Cell, under: Sequence[Rule]) -> range | None:
        """A rule that it has to itself shows how far it reaches."""
        if not (rule := _rule_of(cell, self._cells, under)):
            return None
        met = [n for n, span in enumerate(self._columns) if rule.start < sum(span) / 2 < rule.end]
        only_the_words = abs(rule.start - cell.left) + abs(rule.end - cell.right) < 0.3 * self._height
        return range(met[0], met[-1] + 1) if met and met[0] > 0 and not only_the_words else None

    def _repeats(self) -> dict[int, range]:
        """Where the same names come again under each cell, the cells share them out."""
        heads = [n for n, own in enumerate(self._own) if own.start > 0]
        names = [shape(name) for name in self._names]
        if len({self._cells[n].text for n in heads}) < 2:  # the same word is the start of the same name
            return {}
        for first in range(1, self._own[heads[0]].start + 1):
            for size in range((len(names) - first) // len(heads), 1, -1):
                groups = {n: range(first + k * size, first + (k + 1) * size) for k, n in enumerate(heads)}
                runs = {tuple(names[group.start : group.stop]) for group in groups.values()}
                varied = len(set(self._names[first : first + size]) - {""}) == size
                if len(runs) == 1 and varied and all(self._own[n].start in groups[n] for n in heads):
                    return groups
        return {}

    def _wrapped(self, cell: Cell, below: Sequence[tuple[Cell, range]], free: range) -> range | None:
        """The first line of a spanning name reaches as far as its second."""
        met = [(other, span) for other, span in below if overlap(cell, (other.left, other.right)) > 0]
        if len(met) == 1 and len(span := met[0][1]) > 1 and span[0] in free and span[-1] in free:
            return span if abs(met[0][0].middle - cell.middle) < self._height else None
        return None

    def _may_span(self, cell: Cell, own: range) -> bool:
        """Over a single column it is the start of that column's name, unless the words tell otherwise."""
        left, right = self._columns[own.start]
        names = self._names[1:]
        alone = sum(other.start > 0 for other in self._own) == 1
        if not any(names):
            return alone and is_note(cell.text)
        if len(reached(cell, self._columns)) != 1 or not left < cell.middle < right:
            return True
        if YEAR.search(cell.text):
            return not any(map(YEAR.search, names)) and all(names)
        return alone and all(map(YEAR.search, names)) and len({len(name.split()) for name in names}) == 1

    def _centred(self, cell: Cell, own: range, free: range) -> range:
        """The most columns that it stands in the middle of."""
        best, columns = own, self._columns
        for first in range(free.start, own.start + 1):
            for last in range(own.stop - 1, free.stop):
                left, right, count = columns[first][0], columns[last][1], last - first + 1
                if count > len(best) and abs((left + right) / 2 - cell.middle) < 0.3 * (right - left) / count:
                    best = range(first, last + 1)
        # Wherever it is set, a name over some of a run of years is over them all.
        if len(best) > 1 or len(reached(cell, columns)) != 1:
            start, stop, names = best.start, best.stop, self._names
            while start > free.start and _is_next_period(names[start - 1], names[start:stop]):
                start -= 1
            while stop < free.stop and _is_next_period(names[stop], names[start:stop]):
                stop += 1
            best = range(start, stop)
        return best


def _is_next_period(name: str, others: Sequence[str]) -> bool:
    return bool(YEAR.search(name)) and name not in others and {shape(name)} == set(map(shape, others))
