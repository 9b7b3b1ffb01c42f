"""A result as an answer: it leads, and then come its formula and each operand with its place."""

import re
from collections.abc import Mapping
from dataclasses import replace

from researcher.answer.finding import Finding, Statement
from researcher.language.lines import Line
from researcher.language.quantities import find_quantities
from researcher.tables.arithmetic import Worked, in_scale
from researcher.tables.cells import Cell
from researcher.tables.picking.results import Result
from researcher.tables.units import units_in

_PLACES = re.compile(r"(\S+) (?:decimal|dp\b|d\.p\.)", re.IGNORECASE)
_MOST_PLACES = 8


def finding_of(result: Result, lines: Mapping[Cell, Line], question: str, remark: str = "") -> Finding:
    own = {cell: replace(lines[cell], labelled=_told(cell)) for cell in result.cells}
    used = list(own.values())
    found = Finding(used, short=result.short, is_clause=True, stands_alone=True)
    if not (result.worked or result.rank):
        short = _as_asked(Worked.of(result.cells[0]), question) if result.cells[0].amount else None
        is_changed = short and short != Worked.of(result.cells[0]).shown()
        return replace(found, short=short, result=Statement(f"{short}.", used)) if is_changed else found
    several = len({line.source.path for line in used}) > 1
    operands = [Statement(_placed(line, several), [line]) for line in dict.fromkeys(used)]
    if not (worked := result.worked):
        lead = Statement(f"{result.short} is the {result.rank} of these {len(used)}.", used)
        return replace(found, result=lead, working=operands)
    steps = [
        *worked.steps,
        *([worked] if not worked.steps or worked.steps[-1].amount != worked.amount else []),
    ]
    sums = [
        Statement(f"{x.words} = {x.figures} = {x.shown()}", [own[cell] for cell in x.cells])
        for x in reversed(steps)
    ]
    short = _as_asked(worked, question)
    lead = Statement(" ".join([f"{short}.", *worked.remarks, remark]).strip(), used)
    return replace(found, short=short, result=lead, working=[*sums, *operands])


def _told(cell: Cell) -> str:
    """Nothing for a figure in a sentence, which is quoted."""
    return f"{cell.name}: {cell.shown}" if cell.name else ""


def _placed(line: Line, with_file: bool) -> str:
    source = line.source
    place = ", ".join(
        filter(None, (source.file if with_file else "", f"p. {source.page}" if source.page else ""))
    )
    return f"{line.plain} ({place})" if place else line.plain


def _as_asked(worked: Worked, question: str) -> str:
    """In the scale and to the decimals that the question asks for."""
    if (scale := units_in(question).scale) and worked.amount.scale:
        worked = in_scale(worked, scale)
    asked = _PLACES.search(question)
    counts = [int(each.value) for each in find_quantities(asked[1])] if asked else []
    return worked.shown(min(max(counts[0], 0), _MOST_PLACES) if counts else None)
