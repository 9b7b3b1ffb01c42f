"""Work a formula out, with each of its items looked up in the tables."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal

from researcher.core.results import SURE
from researcher.language.dates import years_in
from researcher.language.words import content_terms
from researcher.tables import arithmetic
from researcher.tables.amounts import PERCENT
from researcher.tables.arithmetic import NoValue, Worked
from researcher.tables.cells import Cell
from researcher.tables.formulas.measures import Measure, Measures
from researcher.tables.formulas.parsing import Formula, Function, Item, Node, Operation, Within

_MOST_LOOK_UPS, _DEEPEST = 40, 8
_ASIDE = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]?")


@dataclass(frozen=True, slots=True)
class Wanted:
    name: str
    period: str = ""
    owner: str = ""
    also: tuple[str, ...] = ()  # its other names
    has_formula: bool = False  # so that it need not be stated

    @property
    def question(self) -> str:
        """In the form that the picker takes for the whole company's figure, unless a part is named."""
        return f"as reported: {self.name}, {self.period or 'latest'}"

    def __str__(self) -> str:
        return " ".join(filter(None, (self.owner, self.name, self.period)))


LookUp = Callable[[Wanted], tuple[float, Cell] | None]


class Missing(NoValue):
    def __init__(self, wanted: Wanted) -> None:
        super().__init__(f"no table gives {wanted}")
        self.wanted = wanted


@dataclass(frozen=True, slots=True)
class _Where:
    period: str = ""
    owner: str = ""
    qualifier: str = ""  # the words beside a measure's name, which go with each of its items
    subject: str = ""  # or which are its "it"
    inside: tuple[str, ...] = ()  # the names that are being worked out


class Solver:
    """For one question."""

    def __init__(self, formula: Formula, measures: Measures, look_up: LookUp) -> None:
        self._formula, self._measures, self._look_up = formula, measures, look_up
        self._found: dict[Wanted, tuple[float, Cell] | None] = {}
        self._used: list[Cell] = []
        self._latest = ""  # where the question has no period, that of the first figure found
        self.is_defined = False  # whether a definition or a measure went into it

    def solved(self) -> Worked:
        """Raises `NoValue`."""
        return self._value(self._formula.asked, _Where())

    def chance_of(self, cell: Cell) -> float:
        return max(each[0] for each in self._found.values() if each and each[1] == cell)

    @property
    def cells(self) -> list[Cell]:
        return list(dict.fromkeys(self._used))

    def _value(self, node: Node, where: _Where) -> Worked:
        match node:
            case Decimal():
                return arithmetic.number(node)
            case Item(name):
                return self._item(name, where)
            case Within(body, period, owner):
                return self._value(
                    body, replace(where, period=period or where.period, owner=owner or where.owner)
                )
            case Operation(operator, left, right):
                return arithmetic.OPERATORS[operator](self._value(left, where), self._value(right, where))
            case Function():
                return self._function(node, where)

    def _function(self, node: Function, where: _Where) -> Worked:
        pooled = arithmetic.average if node.name == "average" else arithmetic.total
        if len(node.parts) > 1:
            return pooled([self._value(part, where) for part in node.parts])
        if len(periods := node.periods) < 2:  # that period, and the same a year before
            where = replace(where, period=where.period or "".join(periods))
            own = self._value(node.parts[0], where)
            if node.name == "sum":
                return own
            if not (known := years_in(period := self._period(where))):
                raise NoValue("its figures have no year")
            periods = (_a_year_before(period, max(known)), period)
        if node.name not in ("average", "sum"):
            periods = (periods[0], periods[-1])
        # The latest first, since its report restates the others.
        values = [self._value(node.parts[0], replace(where, period=each)) for each in reversed(periods)]
        if node.name == "cagr":
            old, new = (max(years_in(each), default=0) for each in periods)
            return arithmetic.cagr(values[0], values[1], new - old)
        if node.name in ("change", "growth"):
            return (arithmetic.minus if node.name == "change" else arithmetic.growth)(*values)
        return pooled(values[::-1])

    def _item(self, typed: str, where: _Where) -> Worked:
        name = " ".join(_ASIDE.sub("", typed).replace("%", " ").split()) or typed
        if len(where.inside) > _DEEPEST:
            raise NoValue(f"{name} is defined by itself")
        if name == "it":
            if not where.subject:
                raise NoValue("it doesn't say of what")
            return self._item(where.subject, replace(where, subject=""))
        measure, rest = self._measures.called(name) or (None, "")
        if (definition := self._definition(typed, where)) is not None:
            return self._worked_out(name, definition, None if rest else measure, where)
        wanted = Wanted(f"{where.qualifier} {name}".strip(), where.period, where.owner)
        found = self._stated(
            replace(wanted, also=measure.names, has_formula=bool(measure.formulas)) if measure else wanted
        )
        if (
            found
            and measure
            and measure.formulas
            and name.startswith(rest)
            and not measure.is_given_by(found[1])
        ):
            found = None
        is_measure = measure and name.startswith(rest) and name not in where.inside  # not "debt issue costs"
        if measure and is_measure and (not found or found[0] < SURE):
            for formula in measure.formulas:
                inner = replace(where, qualifier=f"{where.qualifier} {rest}".strip())
                inner = replace(where, subject=rest) if "it" in _items_in(formula) else inner
                try:
                    return self._worked_out(name, formula, measure, inner)
                except Missing:
                    if formula is measure.formulas[-1] and not found:
                        raise
        if not found:
            raise Missing(wanted)
        self._used.append(found[1])
        worked = Worked.of(found[1], str(replace(wanted, period=self._period(where), owner="")))
        return arithmetic.magnitude(worked) if measure and measure.paid and is_measure else worked

    def _definition(self, typed: str, where: _Where) -> Node | None:
        """The question's own, under that name or its abbreviation in brackets."""
        definitions = {
            name: each for name, each in self._formula.definitions.items() if name not in where.inside
        }
        for name, definition in definitions.items():
            if _spellings(name) & _spellings(typed):
                return definition
        # One that has no name, or a name that nothing else uses, is of what is asked.
        asked = _items_in(self._formula.asked)
        if where.inside or len(asked) != 1 or not definitions:
            return None
        name = next(iter(definitions))
        is_within = set(content_terms(name)) < set(content_terms(typed)) and self._measures.called(typed)
        return None if name and is_within and self._is_compound(typed, name) else definitions[name]

    def _is_compound(self, typed: str, name: str) -> bool:
        """As "EBITDA margin" is, of a defined "EBITDA"."""
        called = self._measures.called(_ASIDE.sub("", typed))
        return bool(called and _spellings(called[1]) & _spellings(name))

    def _worked_out(self, name: str, formula: Node, measure: Measure | None, where: _Where) -> Worked:
        self.is_defined = True
        own = [key for key, each in self._formula.definitions.items() if each is formula]
        worked = self._value(formula, replace(where, inside=(*where.inside, name, *own)))
        if measure and measure.unit == PERCENT:
            is_scaled = "100" in worked.words.split()
            worked = arithmetic.as_percentage(worked) if not is_scaled else _in_unit(worked, PERCENT)
        elif measure and measure.unit:
            worked = _in_unit(worked, measure.unit)
        return worked.named(f"{name} {self._period(where)}".strip())

    def _stated(self, wanted: Wanted) -> tuple[float, Cell] | None:
        wanted = replace(wanted, period=wanted.period or self._latest)
        if wanted not in self._found:
            if len(self._found) >= _MOST_LOOK_UPS:
                raise NoValue(f"it needs over {_MOST_LOOK_UPS} figures")
            self._found[wanted] = self._look_up(wanted)
        if not (found := self._found[wanted]):
            return None
        if not wanted.period and found[1].years:
            self._latest = str(max(found[1].years))
            self._found[replace(wanted, period=self._latest)] = found
        return found

    def _period(self, where: _Where) -> str:
        return where.period or self._latest


def _a_year_before(period: str, year: int) -> str:
    return period.replace(str(year), str(year - 1)) if str(year) in period else str(year - 1)


def _in_unit(worked: Worked, unit: str) -> Worked:
    return replace(worked, amount=replace(worked.amount, unit=unit))


def _spellings(name: str) -> set[tuple[str, ...]]:
    found = {tuple(content_terms(each)) for each in (_ASIDE.sub("", name), *_ASIDE.findall(name))}
    return found - {()}


def _items_in(node: Node) -> list[str]:
    match node:
        case Item(name):
            return [name]
        case Within(body):
            return _items_in(body)
        case Operation(_, left, right):
            return _items_in(left) + _items_in(right)
        case Function(_, parts):
            return [name for part in parts for name in _items_in(part)]
    return []
