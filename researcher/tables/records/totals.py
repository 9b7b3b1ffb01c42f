"""Find a table's own totals and subtotals by their arithmetic, place and shape. No word marks one.

The rows are walked downward, and then upward for totals that stand over their rows. A row that is the sum of
a run before it is a total, or in doubt, or an ordinary row, by its looks and the odds against chance.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from researcher.tables.records.row_shapes import Look, Shapes
from researcher.tables.records.running_sums import Fit, Measure, RunningSums

# "either" adds up but may be an ordinary row, and "off" looks like a total but doesn't add up.
# "chance" and "unlike" are the same two where the row is far more likely ordinary, and is counted.
Verdict = Literal["total", "either", "off", "chance", "unlike"]
_DOUBTS = ("either", "off")
_FURTHEST = 60  # starts that are tried for a row shaped like a total, which keeps the time linear
# Odds against chance, as powers of ten.
_SOME, _GOOD, _STRONG, _CERTAIN = 0.69, 1.7, 3.0, 5.0
# How near a figure is to a sum that it misses, as a share.
_ROUGHLY, _NEARLY, _ALMOST = 0.5, 0.88, 0.96


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    columns: tuple[int, ...] = ()  # those that it bears on, unless it is all of them


@dataclass(slots=True)
class _Walk:
    findings: dict[int, Finding] = field(default_factory=dict)
    totals: int = 0
    is_opened: bool = False  # whether a total counts its first row
    is_closed: bool = False  # whether its last row is a total


def find_totals(
    rows: Sequence[int], headings: set[int], measures: Sequence[Measure], shapes: Shapes
) -> dict[int, Finding]:
    """`rows` are those with figures, and `headings` those that open a group of them."""
    looks = {n: shapes.look(n) for n in rows}
    finder = _Finder(measures, shapes, looks, headings)
    order = sorted([*rows, *headings])
    down, up = finder.walk(order), finder.walk(order[::-1])
    if not (down.totals or up.totals):
        return down.findings | _doubts(up) | _doubts(down)
    first, order = (down, order) if down.totals >= up.totals else (up, order[::-1])
    # A grand total may stand at the other end from the subtotals.
    found = dict(first.findings)
    rest = [n for n in reversed(order) if n not in found or found[n].verdict != "total"]
    second = finder.walk(rest)
    if first.is_opened or not (far := second.findings.get(rest[-1])):
        return found
    if far.verdict == "total":
        # It counts all the other rows, and so vouches for them.
        found = {n: finding for n, finding in found.items() if finding.verdict == "total"}
    return found | {rest[-1]: far}


def _doubts(walk: _Walk) -> dict[int, Finding]:
    return {n: finding for n, finding in walk.findings.items() if finding.verdict in _DOUBTS}


class _Finder:
    def __init__(
        self, measures: Sequence[Measure], shapes: Shapes, looks: dict[int, Look], headings: set[int]
    ) -> None:
        self._measures, self._shapes, self._looks, self._headings = measures, shapes, looks, headings
        self._families = shapes.families()
        self._top = min(looks, default=0)

    def walk(self, order: list[int]) -> _Walk:
        rows = [n for n in order if n not in self._headings]
        kin = self._kin(rows)
        careful = self._walk(order, rows, kin, is_eager=False)
        # Sums that are each too weak to trust vouch for one another if they account for the whole table.
        if not careful.is_closed and any(x.verdict != "total" for x in careful.findings.values()):
            eager = self._walk(order, rows, kin, is_eager=True)
            if eager.is_closed and eager.totals > 1:
                return eager
        return careful

    def _kin(self, rows: list[int]) -> set[int]:
        """The rows of each family in which most are the sum of the rows since the one before."""
        sums, places = RunningSums(self._measures, rows), {n: place for place, n in enumerate(rows)}
        kin: set[int] = set()
        for family in self._families:
            members = sorted(places[n] for n in family if n in places)[:_FURTHEST]
            fits = [
                fit
                for before, at in zip([-1, *members], members, strict=False)
                if at > before + 1
                # The first row may be the grand total.
                and (
                    fit := sums.fit(rows[at], before + 1, at)
                    or (before < 0 < at - 1 and sums.fit(rows[at], 1, at))
                )
                and fit.is_whole
            ]
            is_telling = any(fit.terms > 1 for fit in fits) or len({fit.odds for fit in fits}) > 1
            if (
                len(fits) > 1
                and 2 * len(fits) >= len(members)
                and is_telling
                and sum(x.odds for x in fits) > _SOME
            ):
                kin.update(family)
        return kin

    def _walk(self, order: list[int], rows: list[int], kin: set[int], *, is_eager: bool) -> _Walk:
        walk, sums = _Walk(), RunningSums(self._measures)
        starts, outer = [0], 0  # where the open groups begin, and where the last total of totals ended
        uncovered: list[int] = []  # the rows since the last total
        is_summed_up = False  # whether that was more than one group's
        doubted: list[tuple[int, int]] = []  # the place in `sums` and the row
        for n in order:
            if n in self._headings:
                starts += [sums.size] * (starts[-1] < sums.size)
                continue
            look, is_last, is_kin = self._looks[n], n == rows[-1], n in kin
            natural = [*starts[: -_FURTHEST if is_kin or look == "odd" or is_last else -4 : -1], outer, 0]
            verdict, fit = None, None
            for start in _starts(natural, sums.size, anywhere=is_kin or look == "odd"):
                if fit := sums.fit(n, start):
                    is_natural = start in natural
                    verdict = self._judged(n, fit, is_kin, is_last, is_natural, is_eager)
                    if verdict:
                        break
            verdict = verdict or self._unfitted(n, sums, starts[-1], is_kin, is_last)
            if verdict:
                walk.findings[n] = Finding(verdict, fit.agreeing if fit and fit.differing else ())
            if fit and verdict == "total":
                walk.totals, walk.is_closed = walk.totals + 1, is_last
                walk.is_opened |= fit.start == 0
                uncovered, is_summed_up = [], not self._shapes.echoes(n)
                while doubted and doubted[-1][0] >= fit.start:  # a total that counts a row vouches for it
                    del walk.findings[doubted.pop()[1]]
                outer = sums.size if fit.start < starts[-1] else outer
                while starts and starts[-1] > fit.start:
                    starts.pop()
                starts.append(sums.size)
            else:
                doubted += [(sums.size, n)] * bool(verdict)
                sums.add(n)
                uncovered.append(n)
        if is_summed_up:  # what follows may be worked out from it: a tax, a balance, an average
            for n in uncovered:
                if self._looks[n] != "ordinary":
                    walk.findings.setdefault(n, Finding("off"))
        return walk

    def _judged(
        self, n: int, fit: Fit, is_kin: bool, is_last: bool, is_natural: bool, is_eager: bool
    ) -> Verdict | None:
        """Of a row that is the sum of a run. A natural run begins with the table, or with a group."""
        look, is_of_all = self._looks[n], is_last and fit.start == 0
        if (
            is_kin
            and fit.is_whole
            and (is_natural or fit.start == 1 or (fit.terms > 1 and fit.odds >= _GOOD))
        ):
            # A payment that settles the invoices above it has a date.
            return "either" if look == "ordinary" and self._shapes.is_dated(n) else "total"
        if look == "odd" and fit.is_whole:
            if fit.terms < 2:
                return "total" if is_of_all else "either" if is_natural or self._shapes.echoes(n) else None
            return "total" if is_natural or fit.odds >= _GOOD or self._shapes.echoes(n) else "either"
        if fit.terms < 2:
            return None
        is_long = fit.terms > 2 and fit.odds >= _SOME
        if look == "ordinary" or (fit.differing and fit.odds < _GOOD):
            if is_of_all and fit.odds >= _CERTAIN and not fit.differing:
                return "total"
            return "either" if fit.odds >= _STRONG or (is_last and is_long) else "chance" if is_last else None
        if (
            is_eager
            or fit.odds >= (_GOOD if is_last else _STRONG)
            or (is_of_all and is_long and fit.is_exact)
        ):
            return "total"
        return "either" if is_last or is_long or fit.odds >= _GOOD else "chance"

    def _unfitted(self, n: int, sums: RunningSums, start: int, is_kin: bool, is_last: bool) -> Verdict | None:
        """Of a row that is the sum of no run."""
        look = self._looks[n]
        if is_kin:
            return None if look == "ordinary" and self._shapes.is_dated(n) else "off"
        if look == "ordinary" or not (is_last or look == "odd"):
            return None
        near, terms = max(sums.nearness(n, start), sums.nearness(n, 0))
        if terms < 2:
            return None
        is_foot = is_last and n != self._top  # a ranked list opens with a large figure anyway
        if look == "odd":
            is_marked = is_last or self._shapes.echoes(n) or not self._shapes.has_label(n)
            if near >= (_ROUGHLY if is_marked else _ALMOST):
                return "off"
            return "unlike" if is_marked else None
        if terms > 2 and near >= (_NEARLY if is_foot else _ALMOST):
            return "off"
        return "unlike" if near >= (_ROUGHLY if terms > 2 and is_foot else _NEARLY) else None


def _starts(natural: list[int], size: int, *, anywhere: bool) -> Iterator[int]:
    others = [1, *range(size - 1, max(0, size - _FURTHEST), -1)] if anywhere else []
    return (start for start in dict.fromkeys(natural + others) if start < size)
