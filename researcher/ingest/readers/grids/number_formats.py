"""A number as Excel shows it. Fractions, exponents and conditions are left as the plain number."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from researcher.language.currencies import is_currency

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|[#0?.][#0?.,]*|.', re.IGNORECASE | re.DOTALL)
_BEYOND = re.compile(r"\[[<>=].*|[/Ee@]")
_CURRENCY = re.compile(r"\[\$([^-\]]*)")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class _Section:
    pieces: tuple[str, ...]  # the text before, between and after the runs of digits
    runs: tuple[str, ...]
    percent: bool


def displayed(number: float, code: str) -> str:
    sections = _sections(code)
    if not sections:
        return f"{number:.15g}"  # Excel's own precision, which hides binary noise
    own = 1 if number < 0 else 2 if number == 0 else 0
    section = sections[own] if own < len(sections) else sections[0]
    value = abs(Decimal(f"{number:.15g}")) * (100 if section.percent else 1)
    if len(section.runs) > 1:
        return _masked(value, section)
    digits = _digits(value, section.runs[0]) if section.runs else ""
    text = digits.join(section.pieces).strip()
    # Colour alone may mark a negative figure, and text has none.
    return f"-{text}" if number < 0 and not re.search("[-−–(]", text) else text or f"{number:.15g}"


def in_full(number: float, code: str) -> str:
    """For arithmetic: with its currency or "%", but neither rounded, grouped nor scaled."""
    sections = _sections(code)
    first = sections[0] if sections else _Section((), (), percent=False)
    if len(first.runs) > 1 or (first.runs and re.fullmatch("00+", first.runs[0]) and number == int(number)):
        return displayed(number, code)  # a code, such as 00123
    digits = f"{(Decimal(f'{number:.15g}') * (100 if first.percent else 1)).normalize():f}"
    digits += "0" * bool(re.search(r"\.\d{3}$", digits))  # or 1.234 could be taken for 1,234
    unit = "%" if first.percent else next(filter(None, map(_currency, first.pieces)), "")
    return f"{digits} {unit}".strip()


def _currency(text: str) -> str:
    return text if is_currency(text := text.strip(" ()+-")) else ""


@lru_cache(maxsize=256)
def _sections(code: str) -> tuple[_Section, ...]:
    """For positive numbers, negative ones and zero, as far as the code has them."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    parts = [part for part in parts[:3] if "@" not in part]
    if any(_BEYOND.fullmatch(token) for part in parts for token in part):
        return ()
    sections = tuple(map(_section, parts))
    return sections if sections and sections[0].runs and code.lower() != "general" else ()


def _section(tokens: list[str]) -> _Section:
    pieces, runs = [""], []
    for token in tokens:
        if token.lower() == "general" or (token[0] in "#0?." and token != "."):
            runs.append(token.lower())
            pieces.append("")
        elif currency := _CURRENCY.match(token):
            pieces[-1] += currency[1]
        elif token[0] not in "[_*":  # a colour, or padding
            pieces[-1] += token[1:] if token[0] == "\\" else token.strip('"')
    return _Section(tuple(pieces), tuple(runs), "%" in tokens)


def _digits(value: Decimal, run: str) -> str:
    if run == "general":
        return f"{value.normalize():f}"
    value /= 1000 ** (len(run) - len(run.rstrip(",")))  # each comma at the end shows it in thousands
    whole, _, fraction = run.rstrip(",").partition(".")
    rounded = value.quantize(Decimal(1).scaleb(-len(fraction)), context=_ROUNDING)
    if not rounded and "0" not in run:
        return "" if "?" in run else "0"
    before, _, after = f"{rounded:{',' * (',' in whole)}f}".partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.zfill(whole.count("0")) + f".{after}" * bool(after)


def _masked(value: Decimal, section: _Section) -> str:
    """As for a telephone number: the digits fill the runs from the right."""
    if any("." in run for run in section.runs):
        return f"{value.normalize():f}"
    digits = str(round(value)).zfill("".join(section.runs).count("0"))
    text = section.pieces[-1]
    for n in reversed(range(len(section.runs))):
        cut = max(0, len(digits) - len(section.runs[n])) if n else 0
        digits, text = digits[:cut], section.pieces[n] + digits[cut:] + text
    return text.strip()
