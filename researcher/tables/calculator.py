"""A question that is nothing but a sum or a conversion of units, worked out exactly."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, DecimalException, localcontext
from functools import cache
from typing import Any

from researcher.language.quantities import Quantity, find_quantities

_ASKING = re.compile(
    r"^\s*(?:(?:please|what(?:['’]?s| is| are)|how much is|calculate|compute|work out|convert)[\s,:]+)*"
    r"|(?:\s*(?:[?=!]|,? please|\.(?!\d)))*\s*$",
    re.IGNORECASE,
)
_SIGNS = {
    "**": ("^", "to the power of"),
    "**2": ("squared",),
    "**3": ("cubed",),
    "*": ("×", "x", "times", "multiplied by", "of"),
    "/": ("÷", "divided by", "over"),
    "+": ("plus",),
    "-": ("−", "minus", "less"),
    "root": ("the square root of", "square root of", "sqrt", "√"),
}
_SIGN_OF = {word: sign for sign, words in _SIGNS.items() for word in words}
_SIGN = re.compile("|".join(map(re.escape, sorted(_SIGN_OF, key=len, reverse=True))), re.IGNORECASE)
_OPERATIONS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}
_AMOUNT, _UNIT = r"(?P<amount>-?\d[\d,.]*|an?(?= )|one(?= ))", r"[^\W\d][\w°/ ]{0,30}?|°\s?\w+"
_CONVERSIONS = (
    re.compile(rf"{_AMOUNT}\s?(?P<old>{_UNIT}) (?:in|to|into|as) (?P<new>{_UNIT})", re.IGNORECASE),
    re.compile(
        rf"how many (?P<new>{_UNIT}) (?:(?:are |is )?(?:there )?in|is|are) {_AMOUNT}\s?(?P<old>{_UNIT})", re.I
    ),
)
# To the library these are farads, coulombs and so on.
_EVERYDAY_UNITS = {"f": "degF", "c": "degC", "k": "kelvin", "centigrade": "degC", "kilo": "kg", "kilos": "kg"}
_LONGEST, _PLACES, _MOST_DIGITS = 200, 6, 40


@dataclass(frozen=True, slots=True)
class Calculated:
    asked: str
    result: str | None  # None where there is none, as for a division by zero
    is_ambiguous: bool = False  # it may as well be a date or a code: "9/11", "20-45-77"


def calculated(question: str) -> Calculated | None:
    if len(question) > _LONGEST or "_" in question:
        return None
    asked = _ASKING.sub("", question)
    return _sum(asked) or _conversion(asked)


def _sum(asked: str) -> Calculated | None:
    spaced = re.sub(r"(?<=\d)(?=[xX]\s?\d)|(?<=\d[xX])(?=\d)", " ", asked)
    figures, expression, done = find_quantities(spaced), "", 0
    for n, figure in enumerate(figures):
        is_signed = spaced[figure.start] in "-−"  # "5 -3" takes away
        expression += f"{spaced[done : figure.start]} {'-' * is_signed}_{n} "
        done = figure.end
    expression = _SIGN.sub(lambda word: _SIGN_OF[word[0].lower()], expression + spaced[done:])
    expression = re.sub(r"root\s*(_\d+)", r"root(\1)", expression).strip()
    units = {figure.unit for figure in figures if figure.kind in ("amount", "duration")}
    is_part = re.search(r"(?i)(?<!%)(?<!cent)(?<!power)(?<!root) of ", asked)  # "3 of 12" is no product
    if not re.fullmatch(r"(?:_\d+|root|[-+*/() ])+", expression) or len(units) > 1 or is_part:
        return None
    try:
        tree = ast.parse(expression, mode="eval").body
        if not isinstance(tree, ast.BinOp | ast.Call):
            return None
        with localcontext(prec=_MOST_DIGITS, Emax=_MOST_DIGITS):
            result: str | None = _in_units(_value(tree, figures), figures, tree)
    except DecimalException:
        result = None
    except (SyntaxError, ValueError):
        return None
    return Calculated(asked, result, is_ambiguous=bool(re.fullmatch(r"[\d/-]+", asked)))


def _value(node: ast.expr, figures: list[Quantity]) -> Decimal:
    match node:
        case ast.Name() if figure := _figure(node, figures):
            return abs(figure.value) / (100 if figure.kind == "percentage" else 1)
        case ast.Constant(int(power)):
            return Decimal(power)
        case ast.Call(ast.Name("root"), [operand]):
            return _value(operand, figures).sqrt()
        case ast.UnaryOp(op, operand) if type(op) in _OPERATIONS:
            return _OPERATIONS[type(op)](_value(operand, figures))
        case ast.BinOp(left, op, right) if type(op) in _OPERATIONS:
            first, second = _value(left, figures), _value(right, figures)
            # "80 plus 20%" is 96.
            is_share = isinstance(op, ast.Add | ast.Sub) and _is_percentage(right, figures)
            return _OPERATIONS[type(op)](
                first, second * first if is_share and not _is_percentage(left, figures) else second
            )
    raise ValueError


def _figure(node: ast.expr, figures: list[Quantity]) -> Quantity | None:
    return figures[int(node.id[1:])] if isinstance(node, ast.Name) else None


def _is_percentage(node: ast.expr, figures: list[Quantity]) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_percentage(node.left, figures) and _is_percentage(node.right, figures)
    return (figure := _figure(node, figures)) is not None and figure.kind == "percentage"


def _in_units(value: Decimal, figures: list[Quantity], tree: ast.expr) -> str:
    if _is_percentage(tree, figures):
        return f"{_shown(100 * value)}%"
    measured = [figure for figure in figures if figure.kind in ("amount", "duration")]
    is_scaled = any(isinstance(node, ast.Div | ast.Mult | ast.Pow) for node in ast.walk(tree))
    divisors = (x.right for x in ast.walk(tree) if isinstance(x, ast.BinOp) and isinstance(x.op, ast.Div))
    is_inverse = any(_figure(each, figures) in measured for each in divisors)
    if not measured or is_inverse or (len(measured) > 1 and is_scaled):
        return _shown(value)
    unit = measured[0].unit
    if measured[0].kind == "duration":
        return f"{_shown(value)} {unit}{'s' * (value != 1)}"
    return f"{_shown(value) if value == int(value) or abs(value) < 1 else f'{value:,.2f}'} {unit}"


def _conversion(asked: str) -> Calculated | None:
    if not (match := next(filter(None, (each.fullmatch(asked) for each in _CONVERSIONS)), None)):
        return None
    amounts = [figure.value for figure in find_quantities(match["amount"])]
    old, new = _unit(match["old"]), _unit(match["new"])
    if old is None or new is None or not old.is_compatible_with(new):
        return None
    if old.dimensionless and not all(str(each).endswith(("bit", "byte")) for each in (old, new)):
        return None
    # "How many hours in a week?" is as likely about a working week.
    if not match["amount"][-1].isdigit() and old.is_compatible_with("second"):
        return None
    if not amounts and not match["amount"].isalpha():
        return None
    with warnings.catch_warnings(action="ignore"):  # of a logarithmic unit's infinity
        value = _registry().Quantity(float(amounts[0]) if amounts else 1.0, old).to(new).magnitude
    is_american = any(
        name in f"{old} {new}".split() for name in ("gallon", "pint", "quart", "fluid_ounce", "ton")
    )
    said = f"{match['amount']} {match['old']} in {match['new']}" + " (US measure)" * is_american
    if not math.isfinite(value):
        return Calculated(said, None)
    rounded = Decimal(f"{value:.{_PLACES}g}") if abs(value) < 1e5 else round(Decimal(value), 1)
    return Calculated(said, f"{_shown(rounded)} {match['new']}")


def _unit(typed: str) -> Any:
    name = re.sub(r"(?i)^(?:degrees? |°\s?)", "", typed.strip())
    name = _EVERYDAY_UNITS.get(name.lower(), name)
    for spelling in (
        name,
        name.lower(),
        name.lower().replace(" ", "_"),
        name.replace(" ", "_").upper()[:2] + "_" + name[3:],
    ):
        try:
            return _registry().parse_units(spelling)
        except Exception:  # its parser raises errors of many kinds
            continue
    return None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def _shown(value: Decimal) -> str:
    """To six places, or to six digits where it is small."""
    rounded = Decimal(f"{value:.{_PLACES}{'g' if abs(value) < 1 else 'f'}}")
    text = f"{rounded + 0:,f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
