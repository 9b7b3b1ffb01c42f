"""Sums on cells, done exactly, which keep their units and can be written out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce
from typing import Self

from researcher.language.currencies import currency_of
from researcher.tables.amounts import PERCENT, POINTS, Amount
from researcher.tables.cells import Cell
from researcher.tables.units import scale_name

_SUM, _PRODUCT, _ATOM = range(3)  # how tightly it holds together
_MOST_PLACES, _LARGEST = 6, 10**20


class NoValue(Exception):
    """Why these figures give none."""


@dataclass(frozen=True, slots=True)
class Worked:
    amount: Amount
    words: str  # the formula, by its operands' names
    figures: str  # the same, by their values
    cells: tuple[Cell, ...] = ()
    steps: tuple["Worked", ...] = ()  # the named results that it is made from
    remarks: tuple[str, ...] = ()
    binding: int = _ATOM
    places: int = 0  # that are worth showing

    @classmethod
    def of(cls, cell: Cell, name: str = "") -> Self:
        if cell.amount is None:
            raise NoValue(f'"{cell.text}" ({cell.name}) is no figure')
        own = cls.of_amount(cell.amount)
        return replace(own, words=name or cell.name or own.words, cells=(cell,))

    @classmethod
    def of_amount(cls, amount: Amount) -> Self:
        shown = Amount(amount.value, unit=amount.unit * (amount.unit == PERCENT)).shown()
        places = max(0, -int(amount.value.as_tuple().exponent))
        return cls(amount, shown, shown, places=places)

    @property
    def is_one_figure(self) -> bool:
        return self.binding == _ATOM and not self.steps

    def shown(self, places: int | None = None) -> str:
        """A percentage has at least one decimal, and nothing is rounded away to zero."""
        value = abs(self.amount.value)
        if places is None:
            places = self.places
            while (
                value and places < _MOST_PLACES and value * 10**places < 10 and value != round(value, places)
            ):
                places += 1
        return self.amount.shown(max(places, self.amount.unit in (PERCENT, POINTS)))

    def named(self, name: str) -> "Worked":
        """As one operand of a further sum, with its own shown as a step."""
        if self.is_one_figure:
            return self
        rounded = round(self.amount.value, self.places + 2 * (self.amount.value % 1 != 0)).normalize()
        own = Worked.of_amount(replace(self.amount, value=Decimal(f"{rounded:f}")))
        step = replace(self, words=f"{name} = {self.words}", steps=())
        return replace(self, words=name, figures=own.figures, binding=_ATOM, steps=(*self.steps, step))


def number(value: Decimal | int) -> Worked:
    return Worked.of_amount(Amount(Decimal(value)))


def plus(one: Worked, other: Worked) -> Worked:
    return _added(one, "+", other, 1)


def minus(one: Worked, other: Worked) -> Worked:
    made = _added(one, "−", other, -1)
    is_points = made.amount.unit == PERCENT and one.cells and other.cells
    return replace(made, amount=replace(made.amount, unit=POINTS)) if is_points else made


def times(one: Worked, other: Worked) -> Worked:
    a, b = _as_fraction(one.amount), _as_fraction(other.amount)
    scale = (a.scale or 1) * (b.scale or 1) if a.scale or b.scale else None
    value = a.value * b.value
    if scale and scale > 1 and not scale_name(scale):
        value, scale = value * scale, 1
    amount = Amount(value, scale, a.currency or b.currency, a.unit or b.unit)
    return _joined(one, "×", other, amount, _PRODUCT, _places_for(amount.value))


def over(one: Worked, other: Worked) -> Worked:
    if not other.amount.value:
        raise NoValue(f"{other.words} is zero, and nothing can be divided by that")
    if not other.cells or (other.amount.unit == PERCENT and one.amount.unit != PERCENT):
        amount = replace(one.amount, value=one.amount.value / _as_fraction(other.amount).value)
        return _joined(one, "/", other, amount, _PRODUCT, max(one.places, _places_for(amount.value)))
    one, other = _on_one_scale(one, other, assumed=bool(one.amount.currency) <= bool(other.amount.currency))
    value = _as_fraction(one.amount).value / _as_fraction(other.amount).value
    return _joined(one, "/", other, Amount(value), _PRODUCT, 2)


def as_percentage(worked: Worked) -> Worked:
    if worked.amount.unit == PERCENT:
        return worked
    return replace(worked, amount=Amount(100 * worked.amount.value, unit=PERCENT), places=1)


def share(part: Worked, whole: Worked) -> Worked:
    return as_percentage(over(part, whole))


def growth(new: Worked, old: Worked) -> Worked:
    change = _added(new, "−", old, -1)
    if old.amount.value >= 0:
        return share(change, old)
    # From a loss to a profit is a rise, and a cost in brackets that gets larger has grown.
    is_turned = new.amount.value > 0
    made = share(change, magnitude(old) if is_turned else old)
    remark = (
        "The sign changed, so a percentage says little." if is_turned else "That is the change in their size."
    )
    return replace(made, remarks=(*made.remarks, remark))


def cagr(new: Worked, old: Worked, years: int) -> Worked:
    ratio = over(new, old)
    if ratio.amount.value <= 0 or years < 1:
        raise NoValue("compound growth needs two years, with figures of the same sign")
    amount = Amount(100 * (ratio.amount.value ** (1 / Decimal(years)) - 1), unit=PERCENT)
    words, figures = (f"({each})^(1/{years}) − 1" for each in (ratio.words, ratio.figures))
    return replace(ratio, amount=amount, words=words, figures=figures, binding=_SUM, places=1)


def total(parts: Sequence[Worked]) -> Worked:
    return reduce(plus, parts)


def average(parts: Sequence[Worked]) -> Worked:
    made = over(total(parts), number(len(parts))) if len(parts) > 1 else parts[0]
    return replace(made, places=max(each.places for each in parts)) if made.amount.unit == PERCENT else made


def magnitude(worked: Worked) -> Worked:
    """Of what statements print as a negative because it is paid out."""
    if worked.amount.value >= 0:
        return worked
    own = Worked.of_amount(replace(worked.amount, value=-worked.amount.value))
    return replace(worked, amount=own.amount, figures=own.figures)


def in_scale(worked: Worked, scale: int) -> Worked:
    own = worked.amount.scale or 1
    if own == scale:
        return worked
    value = Decimal(f"{(worked.amount.value * own / scale).normalize():f}")
    rescaled = Worked.of_amount(replace(worked.amount, value=value, scale=scale))
    figures = rescaled.figures if worked.binding == _ATOM else worked.figures
    return replace(worked, amount=rescaled.amount, figures=figures, places=min(rescaled.places, 3))


OPERATORS: dict[str, Callable[[Worked, Worked], Worked]] = {
    "plus": plus,
    "minus": minus,
    "times": times,
    "over": over,
    "percent": share,
    "percent of": lambda whole, part: share(part, whole),
}


def _added(one: Worked, sign: str, other: Worked, factor: int) -> Worked:
    if not (one.cells and other.cells):
        one, other = _beside(one, other), _beside(other, one)
    check_alike([one.amount, other.amount])
    one, other = _on_one_scale(one, other, assumed=True)
    a, b = one.amount, other.amount
    amount = Amount(a.value + factor * b.value, a.scale, a.currency or b.currency, a.unit or b.unit)
    return _joined(one, sign, other, amount, _SUM, max(one.places, other.places))


def _beside(own: Worked, other: Worked) -> Worked:
    """As in "1 − the tax rate". A typed amount is in full, and so is put on the table's scale."""
    is_in_full = not own.cells and abs(own.amount.value) >= (other.amount.scale or 1) > 1
    return replace(own, amount=replace(own.amount, scale=1) if is_in_full else _as_fraction(own.amount))


def check_alike(amounts: Sequence[Amount]) -> None:
    units = {x.unit.rstrip("s") or ("an amount" if x.currency or (x.scale or 1) > 1 else "") for x in amounts}
    if len(units := units - {"", POINTS[:-1]}) > 1:
        raise NoValue(f"the figures are in different units, {' and '.join(sorted(units))}")


def _on_one_scale(one: Worked, other: Worked, *, assumed: bool) -> tuple[Worked, Worked]:
    """With `assumed`, a figure whose table states no scale is taken to have the other's, which is said."""
    a, b = one.amount, other.amount
    if _differ(a.currency, b.currency):
        raise NoValue(f"the figures are in different currencies, {a.currency} and {b.currency}")
    if a.scale == b.scale or a.unit or b.unit:
        return one, other
    if assumed and not (a.scale and b.scale):
        silent, scale = other if a.scale else one, a.scale or b.scale
        remarks = (f"No scale is stated for {silent.words}, so the other figure's is assumed.",)
        changed = replace(silent, amount=replace(silent.amount, scale=scale))
        changed = replace(changed, remarks=silent.remarks + remarks * bool(silent.cells and scale != 1))
        return (one, changed) if a.scale else (changed, other)
    least = min(a.scale or 1, b.scale or 1)
    return in_scale(one, least), in_scale(other, least)


def _joined(one: Worked, sign: str, other: Worked, amount: Amount, binding: int, places: int) -> Worked:
    if abs(amount.value) > _LARGEST:
        raise NoValue("it has over twenty digits")

    def written(left: str, right: str) -> str:
        left = f"({left})" if one.binding < binding else left
        is_loose = other.binding < binding + (sign in "−/") or right.startswith("-")
        return f"{left} {sign} ({right})" if is_loose else f"{left} {sign} {right}"

    return Worked(
        amount,
        written(one.words, other.words),
        written(one.figures, other.figures),
        tuple(dict.fromkeys(one.cells + other.cells)),
        tuple(dict.fromkeys(one.steps + other.steps)),
        tuple(dict.fromkeys(one.remarks + other.remarks)),
        binding,
        places,
    )


def _differ(one: str, other: str) -> bool:
    """A bare "$" may be anyone's dollar."""
    is_bare = "$" in (one, other) and one[-1:] == other[-1:]
    return bool(one and other) and currency_of(one) != currency_of(other) and not is_bare


def _as_fraction(amount: Amount) -> Amount:
    return Amount(amount.value / 100) if amount.unit == PERCENT else amount


def _places_for(value: Decimal) -> int:
    return next((places for places in (0, 1) if value == round(value, places)), 2)
