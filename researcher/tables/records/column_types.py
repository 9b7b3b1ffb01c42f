"""A table's cells are text. Give each column its type, leave out the totals, and say what is in doubt."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from researcher.core.document import Table
from researcher.language.cell_kinds import CellKind, kind_of
from researcher.language.digits import DecimalMark
from researcher.tables.records.column_values import Clues, Figures, dates_of, figures_of, mark_shown, unit_of
from researcher.tables.records.row_shapes import Shapes
from researcher.tables.records.running_sums import Measure
from researcher.tables.records.totals import Finding, Verdict, find_totals
from researcher.tables.records.workbook import Cell, Kind

_MOSTLY = 0.8  # of a column's cells must be read for it to hold values and not text
_MEANT = 1 / 3  # and this many, for it to be meant to
_MOST_NAMED = 3
_DOUBTS: dict[Verdict, str] = {
    "either": "the row {} equals the sum of other rows, and could be a total or a row like them. "
    "If it is a total, delete it; if not, move it or give it a date and labels like theirs",
    "off": "the row {} looks like a total or a summary, but the other rows don't add up to it. "
    "Correct it or delete it",
}
_COUNTED: dict[Verdict, str] = {
    "chance": "{} is counted as an ordinary row, though it equals the sum of the rows above it",
    "unlike": "{} is counted as an ordinary row; check that it is not a total that is out of date",
}


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why no figure should be worked out, and what to do about it."""

    cause: str
    rows: tuple[int, ...] = ()  # where it is only some of `TypedTable.rows`


@dataclass(frozen=True, slots=True)
class TypedTable:
    header: list[str]
    rows: list[tuple[Cell, ...]] = field(default_factory=list)
    notes: dict[str | None, str] = field(
        default_factory=dict
    )  # by the column that each bears on; None is all
    units: list[str] = field(default_factory=list)  # of each column, as displayed: "€", "USD", "%" or ""
    positions: list[int] = field(default_factory=list)  # of each row, in `Table.rows`
    totals: list[int] = field(default_factory=list)  # the positions of the total rows that were left out
    kinds: list[Kind] = field(
        default_factory=list
    )  # what each column is meant to hold, even one left as text
    doubts: dict[str | None, Doubt] = field(default_factory=dict)  # by column, like the notes


def typed(table: Table, usual_mark: DecimalMark | None = None) -> TypedTable:
    """`usual_mark` is the decimal mark that the file's format suggests."""
    width = len(table.header) or max(map(len, table.rows), default=0)
    result = TypedTable(unique_names(table.header or [""] * width))
    rows = [[cell.strip() for cell in row[:width]] + [""] * (width - len(row)) for row in table.rows]
    known = {cell: kind_of(cell) for cell in {cell for row in rows for cell in row}}
    kinds = [[known[cell] for cell in row] for row in rows]
    names = [name.strip().casefold() for name in table.header] or [""]
    repeats = {
        n
        for n, row in enumerate(rows)
        if width > 1 and row[0].casefold() == names[0] and [*map(str.casefold, row)] == names
    }
    body = [n for n in range(len(rows)) if n not in repeats]
    figures = _figures(result.header, [rows[n] for n in body], known, usual_mark)
    headings, findings = _structure(rows, kinds, body, figures)
    result.totals.extend(sorted(n for n, finding in findings.items() if finding.verdict == "total"))
    unlisted = headings if width > 2 else set()  # beside one column, a lone label may just lack its figure
    left_out = unlisted.union(result.totals)
    result.positions.extend(n for n in body if n not in left_out)
    kept = [rows[n] for n in result.positions]
    columns = [
        _column(result, name, [row[c] for row in kept], known, figures.get(c))
        for c, name in enumerate(result.header)
    ]
    result.rows.extend(zip(*columns, strict=True))
    _tell(result, rows, findings, sorted(unlisted), len(repeats))
    if any(names) and not names[-1]:
        _check_for_split_figures(result, kept)
    return result


def unique_names(names: Sequence[str]) -> list[str]:
    chosen: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        name = " ".join(name.replace("\0", "").split()) or f"column {position}"
        while name.lower() in chosen:
            name = f"{name} {position}"
        chosen[name.lower()] = name
    return list(chosen.values())


def _figures(
    header: list[str], rows: list[list[str]], known: dict[str, CellKind], usual: DecimalMark | None
) -> dict[int, Figures]:
    """Of each column that is meant to hold them."""
    columns = {}
    for position, cells in enumerate(zip(*rows, strict=True)):
        counts = Counter(map(known.__getitem__, cells))
        if counts["figure"] and counts["figure"] >= _MEANT * (len(cells) - counts["blank"]):
            columns[position] = [cell for cell in dict.fromkeys(cells) if known[cell] == "figure"]
    marks = {mark_shown(cells[:1000]) for cells in columns.values()} - {None}
    clues = Clues(marks.pop() if len(marks) == 1 else None, usual)
    found = {position: figures_of(cells, header[position], clues) for position, cells in columns.items()}
    return {position: figures for position, figures in found.items() if figures.values}


def _structure(
    rows: list[list[str]], kinds: list[list[CellKind]], body: list[int], figures: dict[int, Figures]
) -> tuple[set[int], dict[int, Finding]]:
    """The rows that are only a heading or a note, and those that are or may be totals."""
    if not figures:
        return set(), {}
    measures = [Measure(c, [each.values.get(row[c]) for row in rows]) for c, each in figures.items()]
    counted = [n for n in body if any(each.values[n] is not None for each in measures)]
    labels = [c for c in range(len(rows[0])) if c not in figures]
    lone = set(body).difference(counted)
    headings = {n for n in lone if rows[n][0] and not any(rows[n][1:]) and kinds[n][0] != "date"}
    return headings, find_totals(counted, headings, measures, Shapes(rows, kinds, counted, labels))


def _column(
    table: TypedTable, name: str, cells: list[str], known: dict[str, CellKind], figures: Figures | None
) -> Sequence[Cell]:
    """Its cells. Its kind, its unit and what is wrong with it go into `table`."""
    filled = [cell for cell in cells if known[cell] != "blank"]
    dated = [cell for cell in filled if known[cell] == "date"]
    kind: Kind = "text"
    values: dict[str, Cell] = {}
    unit, cause = "", None
    if dated and len(dated) >= _MEANT * len(filled):
        days, cause = dates_of(dict.fromkeys(dated), name)
        kind, values = "date", dict(days)
    elif figures:
        unit, mixed = unit_of(filled, figures, name)
        kind, cause = "number", mixed or figures.doubt
        values = {} if mixed else {cell: float(value) for cell, value in figures.values.items()}
    table.kinds.append(kind)
    table.units.append(unit)
    unread = (
        [n for n, cell in enumerate(cells) if cell not in values and known[cell] != "blank"] if values else []
    )
    is_typed = bool(values) and len(unread) <= (1 - _MOSTLY) * len(filled) + 1e-9
    if cause:
        table.doubts[name] = Doubt(cause)
    elif unread:
        listed = _some([f'"{cell[:40]}"' for cell in dict.fromkeys(cells[n] for n in unread)])
        cause = f"{listed} in {name} can't be read as a {kind}. Correct or clear what is there"
        table.doubts[name] = Doubt(cause, tuple(unread) * is_typed)
    if is_typed and (missing := len(cells) - len(filled) + len(unread)):
        table.notes[name] = (
            f"{missing:,} row{'s have' if missing > 1 else ' has'} no {'readable ' * bool(unread)}{name}"
        )
    return [values.get(cell) for cell in cells] if is_typed else [cell or None for cell in cells]


def _tell(
    table: TypedTable, rows: list[list[str]], findings: dict[int, Finding], headings: list[int], repeats: int
) -> None:
    def named(n: int) -> str:
        return '"{}"'.format(" | ".join(filter(None, rows[n]))[:80])

    parts = []
    for what, found in (("the table's own total row", table.totals), ("the heading or note", headings)):
        if found:
            what = what.replace(" or", "s or") + "s" if len(found) > 1 else what
            parts.append(f"{what} {_some([named(n) for n in found])}")
    parts += [f"{repeats:,} repeat{'s' * (repeats > 1)} of the header"] * bool(repeats)
    notes = [f"left out: {'; '.join(parts)}"] * bool(parts)
    for n, finding in sorted(findings.items()):
        if finding.verdict in _COUNTED and len(notes) < _MOST_NAMED:
            notes.append(_COUNTED[finding.verdict].format(f"the row {named(n)}"))
        elif finding.verdict in _DOUBTS:
            names: list[str | None] = [table.header[column] for column in finding.columns]
            for name in names or [None]:
                table.doubts.setdefault(name, Doubt(_DOUBTS[finding.verdict].format(named(n))))
    if notes:
        table.notes[None] = "; ".join(notes)


def _check_for_split_figures(table: TypedTable, rows: list[list[str]]) -> None:
    """1,200 with no quotes around it is two cells of a CSV file, and pushes its row past the header."""
    for row in (row for row in rows if row[-1]):
        for name, cell, following in zip(table.header, row, row[1:], strict=False):
            if re.fullmatch(r"\W{0,2}\d{1,3}", cell) and re.fullmatch(
                r"\d{3}(?:\.\d+)?\W{0,2}|\d\d", following
            ):
                cause = f'"{cell},{following}" in {name} may be one figure, cut in two. Put quotes around it'
                table.doubts[name] = Doubt(f"{cause}, or name the last column")
                return


def _some(items: list[str]) -> str:
    more = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)
