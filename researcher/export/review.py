"""A table of documents and questions, and the same as a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from researcher.core.playbook import Column
from researcher.core.results import SURE, Answer
from researcher.export.blocks import Block, Grid, Heading, Text, percent, quotations

_SIDE_BY_SIDE = 6  # columns that a page has room for
_BRIEF = 60  # characters of a clause that has no short value
_STANDINGS = {"superseded": "no longer in force", "upcoming": "not yet in force", "draft": "a draft"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Judged(Answer):
    """A cell that a person has checked or corrected."""

    verdict: str  # "checked", "corrected: see the side letter"


@dataclass(frozen=True, slots=True)
class ReviewRow:
    name: str
    notes: Sequence[str]  # "amended by …"
    cells: Sequence[Answer]

    @property
    def label(self) -> str:
        return self.name + (f" ({'; '.join(self.notes)})" if self.notes else "")


@dataclass(frozen=True, slots=True)
class Review:
    title: str
    day: date  # on which it shows what is in force
    columns: Sequence[Column]
    rows: Sequence[ReviewRow]
    unfinished: int = 0  # rows that are left out

    @property
    def key(self) -> list[str]:
        unsure = sum(cell.is_unsure for row in self.rows for cell in row.cells)
        judged = sum(isinstance(cell, Judged) for row in self.rows for cell in row.cells)
        checked = f"{judged:,} are marked as checked or corrected" if judged else "nobody has checked them"
        return [
            f"What was in force on {self.day}. Software filled these cells, and {checked}.",
            *[f"Documents left out, since they have not been read yet: {self.unfinished:,}."]
            * bool(self.unfinished),
            f"Of {len(self.rows) * len(self.columns):,} cells, {unsure:,} are marked unsure, being under "
            f"{percent(SURE)} likely. Read their clauses first.",
            '"Not stated" means that the whole document was read, and no such clause was found.',
        ]

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.title, 0)
        yield Text(" ".join(self.key), is_aside=True)
        for start in range(0, len(self.columns), _SIDE_BY_SIDE):
            own = slice(start, start + _SIDE_BY_SIDE)
            rows = [
                [(row.label, False), *((shown(x), x.is_unsure) for x in row.cells[own])] for row in self.rows
            ]
            yield Grid(["Document", *(column.name for column in self.columns[own])], rows)
        for row in self.rows:
            yield Heading(row.label)
            pairs = list(zip(self.columns, row.cells, strict=True))
            for column, cell in ((column, cell) for column, cell in pairs if not _is_silent(cell)):
                yield Heading(column.name, 2)
                yield Text(
                    " – ".join(filter(None, [cell.short, _likely(cell), _verdict(cell)])), is_strong=True
                )
                yield from quotations(cell)
            if silent := [
                f"{x.name} ({_verdict(cell) or _likely(cell)})" for x, cell in pairs if _is_silent(cell)
            ]:
                yield Heading("Not stated", 2)
                yield Text("; ".join(silent))


def shown(cell: Answer) -> str:
    """Doubt is said in words, since a colour is lost in print."""
    is_amended = bool(cell.sources) and cell.sources[0].file != cell.file
    notes = (
        ["amended"] * is_amended
        + [_STANDINGS[x.standing] for x in cell.sources[:1] if x.standing in _STANDINGS]
        + ["unsure"] * cell.is_unsure
        + [_verdict(cell)] * isinstance(cell, Judged)
    )
    is_too_long = not cell.short and len(cell.value) > _BRIEF
    return ("See the clause" if is_too_long else cell.value) + (f" ({', '.join(notes)})" if notes else "")


def _is_silent(cell: Answer) -> bool:
    return not (cell.sources or cell.short)


def _verdict(cell: Answer) -> str:
    return cell.verdict if isinstance(cell, Judged) else ""


def _likely(cell: Answer) -> str:
    return f"{percent(cell.confidence)} likely{', so unsure' * cell.is_unsure}" * (
        cell.confidence is not None
    )
