"""What a pick comes to."""

from dataclasses import dataclass
from decimal import Decimal

from researcher.tables import arithmetic
from researcher.tables.arithmetic import NoValue, Worked
from researcher.tables.cells import Cell
from researcher.tables.picking.picker import Pick

_OF_TWO = {
    "difference": arithmetic.minus,
    "growth": arithmetic.growth,
    "share": arithmetic.share,
    "ratio": arithmetic.over,
    "product": arithmetic.times,
}


@dataclass(frozen=True, slots=True)
class Result:
    """A cell, the best of some cells, or a sum."""

    short: str
    cells: tuple[Cell, ...]
    worked: Worked | None = None
    rank: str = ""  # "highest" or "lowest", which the first cell is

    @classmethod
    def of(cls, worked: Worked) -> "Result":
        return cls(worked.shown(), worked.cells, worked)

    @property
    def key(self) -> str:
        """The same for one answer, though one table gives it with no sign, or with no scale."""
        if self.worked:
            return f"{float(self.worked.amount.value):.6g}"
        amount = self.cells[0].amount
        return (
            f"{float(abs(amount.value)):.9g}" if amount and self.short == self.cells[0].shown else self.short
        )


def result_of(pick: Pick) -> Result:
    """Raises `NoValue`."""
    operation, cells = pick.operation, pick.first
    if operation == "cell":
        return Result(cells[0].shown, cells)
    if operation in ("sum", "average"):
        return Result.of(_pooled(cells, averaged=operation == "average"))
    if not pick.second:
        return _ranked(cells, operation.removeprefix("which "), by_name=operation.startswith("which"))
    first, second = (_pooled(each, averaged=pick.averaged) for each in (cells, pick.second))
    if operation != "cagr":
        return Result.of(_OF_TWO[operation](first, second))
    years = max(cells[0].years, default=0) - max(pick.second[0].years, default=0)
    return Result.of(arithmetic.cagr(first, second, years if pick.second[0].years else 0))


def _pooled(cells: tuple[Cell, ...], *, averaged: bool) -> Worked:
    parts = [Worked.of(cell) for cell in cells]
    values = [each.amount.value for each in parts if each.amount.value]
    if len(values) > 2 and len({cell.column for cell in cells}) == 1 and sum(values) == 2 * values[-1]:
        raise NoValue("a total would be counted beside its own parts")
    return arithmetic.average(parts) if averaged else arithmetic.total(parts)


def _ranked(cells: tuple[Cell, ...], rank: str, *, by_name: bool) -> Result:
    values = {cell: Worked.of(cell).amount for cell in cells}
    arithmetic.check_alike(list(values.values()))
    # The larger of two costs is the larger, though both are printed as negatives.
    sign = Decimal(-1 if all(x.value <= 0 and not x.unit for x in values.values()) else 1)
    ranked = sorted(
        cells, key=lambda x: sign * values[x].value * (values[x].scale or 1), reverse=rank == "highest"
    )
    if not by_name:
        return Result(ranked[0].shown, tuple(ranked), rank=rank)
    tied = [each for each in ranked if values[each] == values[ranked[0]]]
    return Result(" and ".join(_told_apart(each, cells) for each in tied), tuple(ranked), rank=rank)


def _told_apart(cell: Cell, among: tuple[Cell, ...]) -> str:
    """By its year, its row or its column, whichever the others don't share."""
    if len({each.years for each in among}) == len(among) and len(cell.years) == 1:
        return str(cell.years[0])
    for label in (cell.row.rpartition(" > ")[2], cell.row):
        if label and sum(each.row.endswith(label) for each in among) == 1:
            return label
    return cell.column if sum(each.column == cell.column for each in among) == 1 else cell.name or cell.text
