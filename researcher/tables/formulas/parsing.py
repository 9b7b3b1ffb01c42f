"""A formula as a tree, from a question's tagged words or from a measure's text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import accumulate, groupby

from researcher.language.dates import YEAR, find_periods, years_in
from researcher.language.quantities import find_quantities
from researcher.tables.arithmetic import OPERATORS
from researcher.tables.formulas.tagging import FUNCTIONS, Token

_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "over", "(": "open", ")": "close"}
_WRITTEN = re.compile(
    rf"({'|'.join(FUNCTIONS)})(?=\s*\()|(\d[\d,]*(?:\.\d+)?)(?!\w)|([-+*/()])|(\w(?:[^-+*/()^=<>]|(?<=\w)-(?=\w))*)"
)
_DATED = re.compile(rf"(.+?) (?:in )?({YEAR.pattern})")
_LOOSEST = (("percent", "percent of"), ("plus", "minus"), ("times", "over"))
_MOST_TOKENS = 120


class NoFormula(Exception):
    """What is wrong with it."""


@dataclass(frozen=True, slots=True)
class Item:
    name: str  # empty for "and in 2019", which means the item of the other side


@dataclass(frozen=True, slots=True)
class Operation:
    operator: str
    left: "Node"
    right: "Node"


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    parts: tuple["Node", ...]  # several are pooled for one period, and one over several
    periods: tuple[str, ...] = ()  # the earliest first


@dataclass(frozen=True, slots=True)
class Within:
    """A part that has a period or a company of its own."""

    body: "Node"
    period: str = ""
    owner: str = ""


Node = Item | Operation | Function | Within | Decimal


@dataclass(frozen=True, slots=True)
class Formula:
    asked: Node
    definitions: dict[str, Node]  # by the name as it was typed; one with no name is of what is asked


def from_question(tokens: Sequence[Token]) -> Formula:
    definitions, name = {}, ""
    for part, group in groupby(tokens, lambda token: token.part):
        run = list(group)
        if part == "name":
            name = " ".join(token.text for token in run if token.role == "item")
        elif part == "definition":
            definitions[name], name = _expression(_grouped(run)), ""
    asked = [token for token in tokens if token.part == "asked"]
    if definitions and not any(token.role == "item" for token in asked):  # "… what is it for 2023?"
        asked.append(Token("item", next(iter(definitions)) or "it"))
    return Formula(_asked(asked), definitions)


def from_text(text: str) -> Node:
    """Names, numbers, + - * /, brackets, and functions such as average(inventory)."""
    tokens = []
    for function, number, sign, name in _WRITTEN.findall(text):
        dated = _DATED.fullmatch(name := name.strip())
        role = function or ("number" if number else _SIGNS.get(sign, "item"))
        tokens.append(Token(role, function or number or sign or (dated[1] if dated else name)))
        tokens += [Token("period", dated[2])] if dated else []
    if re.sub(r"\s", "", _WRITTEN.sub("", text)):
        raise NoFormula("it has a sign other than + - * / and brackets")
    if sum(_depths(tokens)[-1:]) or min(_depths(tokens), default=0) < 0:
        raise NoFormula("its brackets don't match")
    return _expression(tokens)


def _asked(tokens: Sequence[Token]) -> Node:
    """What is said once, of a company or a period, holds for all of it."""
    shared = {}
    for role in ("owner", "period"):
        if len(own := {token.text for token in tokens if token.role == role}) == 1:
            shared[role] = own.pop()
    if whole := next((each for each in tokens if each.is_whole and each.role in FUNCTIONS), None):
        periods = _periods(tokens)
        if len({x.role for x in tokens if x.is_whole and x.role in FUNCTIONS} - {"change"}) > 1:
            raise NoFormula("it has one function of another")
        rest = [
            x
            for x in tokens
            if x.role not in ("period", *shared) and not (x.is_whole and x.role in FUNCTIONS)
        ]
        parts = _items(rest) if whole.role in ("average", "sum") else []
        body: Node = Function(
            whole.role, tuple(parts if parts[1:] else [_expression(_grouped(rest))]), periods
        )
    else:
        body = _expression(_grouped([each for each in tokens if each.role not in shared]))
    return Within(body, shared.get("period", ""), shared.get("owner", ""))


def _grouped(tokens: Sequence[Token]) -> list[Token]:
    """ "The sum of" opens a bracket, which the next product, division or closing bracket closes."""
    found, open_ = [], False
    for token in tokens:
        if open_ and token.role in ("times", "over", "percent", "close", "group"):
            found.append(Token("close", ")"))
            open_ = False
        open_ |= token.role == "group"
        found.append(replace(token, role="open") if token.role == "group" else token)
    return found + [Token("close", ")")] * open_


def _depths(tokens: Sequence[Token]) -> list[int]:
    return list(accumulate((token.role == "open") - (token.role == "close") for token in tokens))


def _expression(tokens: Sequence[Token]) -> Node:
    if len(tokens) > _MOST_TOKENS:
        raise NoFormula(f"it has over {_MOST_TOKENS} parts")
    depths = _depths(tokens)
    cuts = [n for n, token in enumerate(tokens) if token.role in OPERATORS and depths[n] <= 0]
    if not cuts:
        return _operand(tokens, depths)
    # Signs bind as they do in algebra, and words apply in the order that they are said.
    in_words = all(any(map(str.isalpha, tokens[n].text)) for n in cuts)
    levels = (_LOOSEST[0], _LOOSEST[1] + _LOOSEST[2]) if in_words else _LOOSEST
    cut = next(n for level in levels for n in reversed(cuts) if tokens[n].role in level)
    left, right = tokens[:cut], tokens[cut + 1 :]
    if tokens[cut].role == "minus" and not left:
        left = [Token("number", "0")]
    if tokens[cut].role == "percent" and [x.role == "times" or x.text for x in right[-2:]] == [True, "100"]:
        right = right[:-2]  # which only says so again
    sides = [
        [*side, *(() if _has_operand(side) else _echo(side, other))]
        for side, other in ((left, right), (right, left))
    ]
    return Operation(tokens[cut].role, *map(_expression, sides))


def _has_operand(tokens: Sequence[Token]) -> bool:
    return any(token.role in ("item", "number") for token in tokens)


def _echo(side: Sequence[Token], other: Sequence[Token]) -> Iterator[Token]:
    """A side that has only a company or a period means the same item as the other."""
    return (token for token in other if side and token.role == "item")


def _operand(tokens: Sequence[Token], depths: Sequence[int]) -> Node:
    roles = [token.role for token in tokens]
    outside = [x for x, depth in zip(tokens, depths, strict=True) if depth <= 0 and x.role != "close"]
    if "open" in roles:
        first = roles.index("open")
        last = next((n for n in range(first, len(tokens)) if depths[n] < depths[first]), len(tokens))
        if _has_operand(outside) or "open" in roles[last:]:
            raise NoFormula("two of its parts have no sign between them")
        parts = [_expression(tokens[first + 1 : last])]
    elif not (parts := _items(tokens)):
        raise NoFormula("a sign has nothing beside it")
    functions = [each.role for each in outside if each.role in FUNCTIONS]
    period, owner = (" ".join(x.text for x in outside if x.role == role) for role in ("period", "owner"))
    if parts[1:] and not set(functions) <= {"average", "sum"}:
        raise NoFormula("two of its parts have no sign between them")
    if functions or parts[1:]:
        return Within(Function(next(iter(functions), "sum"), tuple(parts), _periods(outside)), period, owner)
    return Within(parts[0], period, owner) if period or owner else parts[0]


def _items(tokens: Sequence[Token]) -> list[Node]:
    """Those of a list, which has no sign between them."""
    if any(token.role in OPERATORS for token in tokens):
        return []
    return [_leaf(each) for each in tokens if each.role in ("item", "number")]


def _leaf(token: Token) -> Node:
    if token.role == "item":
        return Item(token.text)
    if not (found := find_quantities(token.text)):
        raise NoFormula(f'"{token.text}" is no number')
    return found[0].value / (100 if found[0].kind == "percentage" else 1)


def _periods(tokens: Sequence[Token]) -> tuple[str, ...]:
    """Two years are the ends of a range, unless they are just listed. A quarter or a day stays as typed."""
    typed = [token for token in tokens if token.role == "period"]
    years = sorted({year for token in typed for year in years_in(token.text)})
    starts = {
        x.text: [y.first for y in find_periods(x.text, date.min) if y.precision != "year"] for x in typed
    }
    if len(starts) > 1 and all(starts.values()):
        return tuple(sorted(starts, key=starts.__getitem__))
    said = " ".join(f"{token.before} {token.text}" for token in typed).lower()
    if len(years) == 2 and ("between" in said or not re.search(r"\band\b|\bor\b|&|,", said)):
        years = list(range(years[0], years[1] + 1))
    return tuple(map(str, years))
