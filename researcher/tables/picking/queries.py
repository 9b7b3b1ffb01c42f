"""The query that the picker means, for a table of records. Code reads its periods and its bounds."""

import math
from dataclasses import dataclass
from datetime import date
from typing import cast

from researcher.language.words import terms
from researcher.models.weights import chance_of
from researcher.tables.picking.channels import ROLES
from researcher.tables.picking.picker import Scores, softmax
from researcher.tables.picking.record_views import RecordView
from researcher.tables.records.ranges import cut_bounds, cut_periods
from researcher.tables.records.sql import Filter, Group, Operation, Period, Plan, Rank, currencies
from researcher.tables.records.telling import label
from researcher.tables.records.workbook import Column, Sheet


@dataclass(frozen=True, slots=True)
class Planned:
    plan: Plan
    chance: float
    shown: str | None  # the one column that is asked for


def planned(scores: Scores, view: RecordView, sheet: Sheet, as_of: date | None) -> Planned | None:
    """None where a period or a bound of the question has no column, since it must not be dropped."""
    chances: list[float] = []

    def likeliest(options: dict[str, float]) -> str:
        best = max(options, key=options.__getitem__)
        chances.append(options[best])
        return best

    operation = likeliest({name: x for name, x in scores.chances("query").items() if name != "none"})
    rank, period = (likeliest(scores.chances(each)) for each in ("rank", "period"))
    columns = {column.name: column for column in sheet.columns}
    roles = {}
    for role in ROLES:
        logits = {sheet.columns[n].name: scores.of(role, span) for n, span in view.view.columns.items()}
        roles[role] = columns.get(likeliest(softmax(logits | {"": scores.whole(role)})))
    filters, rest = _of_values(scores, view, sheet, chances), scores.question
    ranges = _ranges(rest, roles["bound"], roles["when"], filters, as_of or date.today())
    measure, by, shown = roles["measure"], roles["by"], roles["show"]
    if operation == "count" or (operation == "rows" and not rank):
        measure = None
    elif not measure or measure.kind not in {
        "distinct": ("text", "number", "date"),
        "rows": ("number", "date"),
    }.get(operation, ("number",)):
        return None
    groups = [Group(by.name, cast(Period, period or "month") if by.kind == "date" else None)] if by else []
    if (
        ranges is None
        or (operation == "rows" and (groups or not (rank or filters or ranges)))
        or (rank and operation != "rows" and not by)
    ):
        return None
    if as_of and (dated := roles["when"] or next((x for x in sheet.columns if x.kind == "date"), None)):
        ranges.append(Filter(dated.name, "<=", (f"{as_of}~",), f"up to {as_of}"))
    if measure and measure.kind == "number" and (mixed := currencies(sheet, filters, groups)):
        if rank:
            return None
        groups += mixed
    name = measure.name if measure else None
    plan = Plan(
        sheet.name,
        cast(Operation, operation),
        name,
        (*filters, *ranges),
        tuple(groups),
        cast(Rank, rank) or None,
    )
    return Planned(plan, math.prod(chances), shown.name if shown and operation == "rows" else None)


def _of_values(scores: Scores, view: RecordView, sheet: Sheet, chances: list[float]) -> list[Filter]:
    filters = []
    for mark in ("is", "is not"):
        chosen: dict[Column, list[str]] = {}
        for (column, value), span in view.values.items():
            chance = chance_of(max(-30, scores.of(mark, span)))
            chances.append(max(chance, 1 - chance))
            if chance > 1 / 2:
                chosen.setdefault(sheet.columns[column], []).append(value)
        for own, values in chosen.items():
            said = f"{label(own.name)} {'not ' * (mark != 'is')}{' or '.join(values)}"
            filters.append(
                Filter(own.name, mark, tuple(x if own.kind == "text" else float(x) for x in values), said)
            )
    return filters


def _ranges(
    question: str, bounded: Column | None, dated: Column | None, values: list[Filter], today: date
) -> list[Filter] | None:
    rest, bounds = cut_bounds(question)
    cut = cut_periods(rest, dated.name if dated else "", today)
    if cut is None or bool(bounds) != bool(bounded and bounded.kind == "number"):
        return None
    if dated and (dated.kind != "date" or not cut[1]):
        return None
    # A period may be a part of a value: "the March newsletter".
    named = set(terms(" ".join(each.said for each in values)))
    if not dated and not set(terms(rest)) - set(terms(cut[0])) <= named:
        return None
    found = [
        Filter(bounded.name, x.operator, (x.value,), f"{label(bounded.name)} {x.said}")
        for x in bounds
        if bounded
    ]
    return found + [
        Filter(x.column, x.operator, x.values, f"{label(x.column)} {x.said}") for x in cut[1] if dated
    ]
