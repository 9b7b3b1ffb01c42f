"""Which lines of a page make a table, going by their gaps, and where one table ends and the next begins."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from researcher.ingest.readers.pdf.layout import Line
from researcher.ingest.readers.pdf.rules import Rules
from researcher.ingest.readers.pdf.tables.figures import YEAR, figures, is_figure, is_note
from researcher.ingest.readers.pdf.tables.headers import body_start, is_labelled, label_zone, names_figures

# Lines of one cell inside a table: sub-headings, and labels that wrap.
_LABELS_IN_A_ROW, _LABELS_AMONG_FIGURES = 4, 10
_BLANK, _BLANK_AMONG_FIGURES = 3.5, 6  # in heights of a line


def table_spans(lines: Sequence[Line], rules: Rules) -> Iterator[tuple[int, int]]:
    """The start and end of each. It may be a single row, which is a table only if it carries one on."""
    end = 0
    for run in _runs(lines):
        for rows in _tables(lines, run):
            start = _top(lines, end, rows[0], rows[-1] + 1, rules)
            end = _bottom(lines, rows[0], rows[-1] + 1)
            yield start, end


def _runs(lines: Sequence[Line]) -> Iterator[list[int]]:
    """The lines of several cells that follow one another with no prose between."""
    rows: list[int] = []
    for n, line in enumerate(lines):
        if len(line.cells) > 1:
            if rows and not _goes_on(lines[rows[-1] : n + 1]):
                yield rows
                rows = []
            rows.append(n)
    if rows:
        yield rows


def _goes_on(lines: Sequence[Line]) -> bool:
    last, *between, following = lines
    if not between and 0 < following.top - last.top < 3 * last.height:
        return True
    # Figures with no header of their own, in the same columns, are more of the same table.
    same = bool(figures(following)) and _is_aligned(last, following)
    labels, blank = (_LABELS_AMONG_FIGURES, _BLANK_AMONG_FIGURES) if same else (_LABELS_IN_A_ROW, _BLANK)
    if len(between) > labels:
        return False
    if not all(-4 * a.height < b.top - a.bottom < blank * a.height for a, b in pairwise(lines)):
        return False
    size = max(last.size, following.size)
    if any(line.size > (1.3 if same else 1.15) * size > 0 for line in between):
        return False
    second = max(last.cells[1].right, following.cells[1].right)
    first = min(last.left, following.left)
    for line, below in pairwise(lines[1:]):
        if line.left > first + 2 * line.height:
            continue
        closed = line.text[-1] in ".:" and below.top - line.bottom > 0.7 * line.height
        if line.right > second and (closed or not same or line.right > following.cells[-1].left):
            return False
        if closed and line.text[-1] == "." and line.text.count(" ") > 4 and ".." not in line.text:
            return False
    return True


def _is_aligned(above: Line, row: Line) -> bool:
    slack = 0 if figures(above) else 2 * row.height  # a name is seldom flush with its figures
    held = figures(row)
    met = sum(
        any(cell.left - slack < other.right and other.left < cell.right + slack for other in above.cells)
        for cell in held
    )
    return met >= min(len(held), len(above.cells) - 1)


def _tables(lines: Sequence[Line], run: list[int]) -> Iterator[list[int]]:
    """A run, cut before each header but the first."""
    while len(run) > 2:
        header = run[0] + body_start(lines[run[0] : run[-1] + 1])[0]
        body = [n for n in run if n >= header]
        cut = next((n for k, n in enumerate(body[1:], 1) if _opens(lines, body, k)), None)
        if cut is None:
            break
        yield [n for n in run if n < cut]
        run = [n for n in run if n >= cut]
    yield run


def _opens(lines: Sequence[Line], body: list[int], k: int) -> bool:
    """Whether the line that `body[k]` numbers is the header of another table."""
    line = lines[body[k]]
    if figures(line):
        return False
    above = [lines[n] for n in body[max(0, k - 6) : k]]
    below = [lines[n] for n in body[k + 1 : k + 9]]
    usual = min((b.top - a.top for a, b in pairwise(above) if b.top > a.top), default=1.2 * line.height)
    apart = line.top - above[-1].top > 1.4 * usual
    bolder = line.bold and not all(row.bold for row in above)
    unlabelled = not is_labelled(line, label_zone(above))
    if any(map(figures, above)) and names_figures(line, below) and names_figures(line, above + below):
        texts = [cell for cell in above[-1].cells if not is_figure(cell.text)]
        if not apart and all(any(abs(cell.left - text.left) < 1 for text in texts) for cell in line.cells):
            return False  # the rest of the cells above
        years = [int(year[0]) for cell in line.cells[1:] if (year := YEAR.search(cell.text))]
        periods = len(years) > 1 and all(abs(a - b) == 1 for a, b in pairwise(years))
        if any(cell.text[0].isdigit() and not YEAR.search(cell.text) for cell in line.cells[1:]):
            return apart and (bolder or unlabelled)  # "7 years" is as likely a value
        leads = bool(below) and (bool(figures(below[0])) or body[k + 1] == body[k] + 1)
        named = leads and (len(line.cells) >= len(above[-1].cells) or bool(years))
        return bolder or unlabelled or periods or is_note(line.cells[0].text) or (apart and named)
    if not below or (line.top - above[-1].bottom < 0.8 * line.height and body[k] - body[k - 1] == 1):
        return False
    if line.top - above[-1].top < 1.6 * usual:
        return False
    if bolder and not below[0].bold and not above[-1].bold:
        return True
    return _is_like(line, below[0]) and not any(_is_like(line, row) for row in above) and len(line.cells) > 2


def _is_like(line: Line, other: Line) -> bool:
    """Whether each cell of the one with fewer has a cell of the other to itself."""
    few, many = sorted((line.cells, other.cells), key=len)
    met = [[n for n, b in enumerate(many) if a.left < b.right and b.left < a.right] for a in few]
    return all(len(found) == 1 for found in met) and len({found[0] for found in met}) == len(few)


def _top(lines: Sequence[Line], floor: int, start: int, end: int, rules: Rules) -> int:
    """Take in the lines above that stand clear of the labels, and any sub-headings under those."""
    table = lines[start:end]
    zone, size = label_zone(table), median(line.size for line in table)
    edge = min(line.cells[1].left for line in table if len(line.cells) > 1)
    middle = (min(line.left for line in table) + max(line.right for line in table)) / 2
    labels = 0
    for n in range(start - 1, floor - 1, -1):
        line, below = lines[n], lines[n + 1]
        if not 0 < below.top - line.top < 2.4 * below.height or line.size > 1.25 * size > 0:
            break
        if len(line.cells) > 1:
            break
        if is_labelled(line, (zone[0], edge)) or line.cells[0].middle < edge - 2 * line.height:
            labels += 1
            wraps = n + 1 == start and below.text[0].islower() and is_labelled(below, zone)
            if line.right > edge or labels > 3 or not (wraps or figures(table[0]) or labels == 1):
                break
            start = n if wraps and figures(table[0]) else start
            continue
        under = rules.between(line.top + line.height / 2, below.top + below.height / 2)
        spanning = any(sum(zone) / 2 < rule.start < line.left for rule in under)
        stacked = not labels and any(abs(cell.middle - line.cells[0].middle) < 1 for cell in below.cells)
        middles = [middle, *((rule.start + rule.end) / 2 for rule in under if rule.start <= zone[0] + 1)]
        if any(abs(line.cells[0].middle - x) < line.height for x in middles) and not (spanning or stacked):
            break  # a title
        start, labels = n, 0
    return start


def _bottom(lines: Sequence[Line], start: int, end: int) -> int:
    """Take in the rest of the last row's cells, and a total that has no label."""
    last = lines[end - 1]
    while end < len(lines) and len(lines[end].cells) == 1:
        line, above = lines[end], lines[end - 1]
        if not 0 < line.top - above.top < 1.8 * line.height:
            break
        close = line.top - above.top < 1.35 * line.height
        cell = close and any(abs(line.left - cell.left) < 2 for cell in last.cells[1:])
        label = close and line.text[0].islower() and line.right < last.cells[1].left and end - start > 1
        total = is_figure(line.text) and any(abs(line.right - c.right) < line.height for c in figures(last))
        if not (cell or label or total):
            break
        end += 1
    return end
