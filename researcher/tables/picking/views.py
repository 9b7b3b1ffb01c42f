"""A table as the picker is shown it: its labels and none of its digits, which makes it short."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

from researcher.language.words import content_terms
from researcher.tables.amounts import PERCENT, amount_in, is_figure
from researcher.tables.bands import amounts_in, holders
from researcher.tables.grid import Grid, Row
from researcher.tables.prose import Prose

Span = tuple[int, int]
Tokenize = Callable[[str], list[int]]
# In tokens.
QUESTION_ROOM, ROOM = 90, 400
_PLACE, _LEAD, _COLUMN, _COLUMNS, _LABEL, _ROW = 28, 44, 22, 170, 26, 48
_SHORT_YEAR = re.compile(r"\bfy? ?['’]?(\d\d)\b")
_GLUED = re.compile(r"(?<=\bfy)(?=\d)|(?<=\bq\d)(?=\d{4})|(?<=\b20\d\d)(?=[a-z])")
_NOTE_MARK = re.compile(r"(?<=\S) ?\(\d\)|[*†⁰¹²³⁴⁵⁶⁷⁸⁹]+")


@dataclass(slots=True)
class View:
    tokenize: Tokenize
    ids: list[int] = field(default_factory=list)
    rows: dict[int, Span] = field(default_factory=dict)
    columns: dict[int, Span] = field(default_factory=dict)
    is_whole: bool = True  # no row had to be left out

    def tokens(self, text: str, most: int) -> list[int]:
        """Of a long text, its two ends."""
        ids = self.tokenize(f" {plain(text[:400] + text[400:][-400:])}") if text.strip() else []
        return ids if len(ids) <= most else ids[: most // 2] + ids[-most // 2 :]

    def add(self, ids: Sequence[int], ending: str = "") -> Span:
        start = len(self.ids)
        self.ids += [*ids, *self.tokenize(ending)] if ending else ids
        return start, len(self.ids)


@lru_cache(20_000)
def plain(text: str) -> str:
    """In one case and with one spelling of a year, so that the same words are the same tokens."""
    return " ".join(_GLUED.sub(" ", _SHORT_YEAR.sub(r"fy 20\1", _NOTE_MARK.sub("", text.lower()))).split())


def question_view(tokenize: Tokenize, question: str) -> tuple[list[int], dict[Span, Span]]:
    """Its tokens, and for each word's place in the text, its place among them."""
    view, places = View(tokenize), {}
    for word in re.finditer(r"\S+", question):
        if ids := view.tokens(word[0], _COLUMN):
            if len(view.ids) + len(ids) > QUESTION_ROOM:
                break
            places[word.span()] = view.add(ids)
    return view.ids, places


def grid_view(tokenize: Tokenize, grid: Grid, place: str, question: str, hints: Collection[str] = ()) -> View:
    """`place` is its title and headings. Where not every row fits, `hints` are more terms to choose by."""
    view, (shared, names) = View(tokenize), _headers(grid)
    view.add(view.tokens(place, _PLACE), ":")
    view.add([*view.tokens(grid.caption, 400)[-_LEAD:], *view.tokens(shared, _COLUMN)], "\n")
    start, bands = len(view.ids), holders(names, question)
    for n, name in enumerate(names):
        cells = [row.cells[n] for row in grid.rows[:_ROW] if n in row.cells]
        if cells and len(view.ids) - start < _COLUMNS:
            said = f"{name}{_percent(cells)}{_holding(bands.get(n))}"
            view.columns[n] = view.add(view.tokens(said, _COLUMN), " |")
    view.add([], "\n")
    rows = _rows(view, grid, question)
    room, kept = ROOM - len(view.ids), set()
    wanted = {*content_terms(question), *hints}
    fits = sum(len(ids) + 1 for _, ids in rows) <= room
    overlap = [0 if fits else len(wanted.intersection(content_terms(text))) for text, _ in rows]
    for n in sorted(range(len(rows)), key=lambda n: -overlap[n]):
        if (room := room - len(rows[n][1]) - 1) >= 0:
            kept.add(n)
    for n in sorted(kept):
        view.rows[n] = view.add(rows[n][1], ";")
    view.is_whole = fits
    return view


def prose_view(tokenize: Tokenize, prose: Prose, place: str) -> View:
    view, done = View(tokenize), 0
    view.columns[0] = view.add(view.tokens(place, _PLACE), ":")
    for n, figure in enumerate(prose.figures):
        before = view.tokens(prose.text[done : figure.start], ROOM // 2)
        own = view.tokens(prose.text[figure.start : figure.end], _COLUMN)
        if len(view.ids) + len(before) + len(own) > ROOM:
            break
        view.add(before)
        view.rows[n], done = view.add(own), figure.end
    view.add(view.tokens(prose.text[done:], ROOM)[: min(_ROW, ROOM - len(view.ids))])
    return view


def _headers(grid: Grid) -> tuple[str, list[str]]:
    """What every column of figures says, and what is left of each."""
    first, *others = grid.columns
    if len(others) < 2:
        return "", [" ".join(each) for each in grid.columns]
    shared = [part for part in others[0] if all(part in each for each in others)]
    own = [" ".join(part for part in each if part not in shared).split() for each in others]
    common = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*own, strict=False))]
    return " ".join([*shared, *common]), [" ".join(first), *(" ".join(x[len(common) :]) for x in own)]


def _rows(view: View, grid: Grid, question: str) -> list[tuple[str, list[int]]]:
    """A sub-heading is said once, and again for a label that is not the only one of its name."""
    named = Counter(row.label for row in grid.rows)
    bands = grid.holding(question)
    figures = {abs(each.value) for each in amounts_in(question)}
    found, parents = [], tuple[str, ...]()
    for n, row in enumerate(grid.rows):
        above = row.parents if named[row.label] > 1 else [x for x in row.parents if x not in parents]
        lead = "".join(f"{each.rstrip(':')}: " for each in above)
        rest = ", ".join(cell for k, cell in row.cells.items() if k and _is_shown(cell, figures))
        said = f"{row.label or 'total'}{_percent(_values(row))}"
        ids = [
            *view.tokens(lead, _COLUMN),
            *view.tokens(said, _LABEL),
            *view.tokens(f"({rest})" if rest else "", _ROW),
            *view.tokens(_holding(bands.get(n)), _COLUMN),
        ]
        found.append((f"{row.path} {rest}{_holding(bands.get(n))}", ids))
        parents = row.parents
    return found


def _is_shown(cell: str, figures: Collection[object]) -> bool:
    amount = amount_in(cell)
    return not amount or not is_figure(cell) or abs(amount.value) in figures or len(amount.unit) > 1


def _values(row: Row) -> list[str]:
    return [cell for n, cell in row.cells.items() if n]


def _percent(cells: Sequence[str]) -> str:
    return f" {PERCENT}" if 2 * sum(PERCENT in cell for cell in cells) > len(cells) else ""


def _holding(amount: str | None) -> str:
    return f" = {amount}" if amount else ""
