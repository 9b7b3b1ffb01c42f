"""A simple question about one table, and its SQL."""

from dataclasses import dataclass
from typing import Literal

from researcher.language.currencies import is_currency
from researcher.tables.records.workbook import Sheet, identifier, literal

# "rows" lists the rows that pass the filters. With a `rank`, it is the highest or lowest of them.
Operation = Literal["count", "distinct", "sum", "average", "rows"]
Operator = Literal["is", "is not", "<", "<=", ">", ">=", "in"]
Rank = Literal["highest", "lowest", "latest", "earliest"]
Period = Literal["month", "quarter", "year"]

_AGGREGATES: dict[Operation, str] = {
    "count": "COUNT(*)",
    "distinct": "COUNT(DISTINCT {})",
    "sum": "SUM({})",
    "average": "AVG({})",
}
_PERIODS: dict[Period, str] = {
    "month": "substr({0}, 1, 7)",
    "quarter": "substr({0}, 1, 4) || '-Q' || ((substr({0}, 6, 2) + 2) / 3)",
    "year": "substr({0}, 1, 4)",
}


@dataclass(frozen=True, slots=True)
class Filter:
    """`in` is for a date: its values are ISO prefixes, where "_" stands for any digit."""

    column: str
    operator: Operator
    values: tuple[str | float, ...]
    said: str  # in words, for the answer


@dataclass(frozen=True, slots=True)
class Group:
    column: str
    period: Period | None = None

    @property
    def name(self) -> str:
        return self.period or self.column


@dataclass(frozen=True, slots=True)
class Plan:
    sheet: str
    operation: Operation
    column: str | None = None
    filters: tuple[Filter, ...] = ()
    groups: tuple[Group, ...] = ()
    rank: Rank | None = None
    places: int = 1  # how many of the ranked; ties for the last place are all kept


def currencies(sheet: Sheet, filters: list[Filter], groups: list[Group]) -> list[Group]:
    """Amounts in different currencies are never added together."""
    fixed = {each.column for each in filters if each.operator == "is" and len(each.values) == 1}
    fixed |= {group.column for group in groups}
    mixed = (c for c in sheet.columns if c.kind == "text" and len(c.values) > 1 and c.name not in fixed)
    return [
        Group(c.name)
        for c in mixed
        if c.name.lower().startswith("currenc") or all(map(is_currency, c.values))
    ]


def sql_for(plan: Plan) -> str:
    """An aggregate's rows are its groups, then its value, then how many rows went into that."""
    column = identifier(plan.column or "")
    conditions = [_condition(each) for each in plan.filters]
    conditions += [f"{column} IS NOT NULL"] * (plan.operation == "rows" and bool(plan.rank))
    source = f"FROM {identifier(plan.sheet)}" + (f" WHERE {' AND '.join(conditions)}" if conditions else "")
    if plan.operation == "rows":
        return _ranked(plan, f"SELECT * {source}", column) if plan.rank else f"SELECT * {source}"
    keys = [
        f"{_PERIODS[g.period].format(identifier(g.column))} AS {g.period}"
        if g.period
        else identifier(g.column)
        for g in plan.groups
    ]
    figures = [f"{_AGGREGATES[plan.operation].format(column)} AS result", f"COUNT({column}) AS rows_used"]
    sql = f"SELECT {', '.join(keys + figures[: 2 if plan.column else 1])} {source}"
    if not keys:
        return sql
    sql += f" GROUP BY {', '.join(str(n + 1) for n in range(len(keys)))}"
    if plan.rank:
        return _ranked(plan, sql, "result")
    return f"{sql} ORDER BY {1 if plan.groups[0].period else 'result DESC'}"


def schema_for(sheet: Sheet, examples: int = 4) -> str:
    """The table as a model is shown it."""
    lines = []
    for column in sheet.columns:
        kind = {"number": "REAL,", "date": "TEXT, -- YYYY-MM-DD", "text": "TEXT,"}[column.kind]
        short = [literal(value) for value in column.values if len(value) <= 40 and value.isprintable()]
        hint = f" -- such as {', '.join(short[:examples])}" if short else ""
        lines.append(f"  {identifier(column.name)} {kind}{hint}\n")
    return f"CREATE TABLE {identifier(sheet.name)} (\n{''.join(lines)});"


def _ranked(plan: Plan, sql: str, key: str) -> str:
    order, operator, last = (
        ("DESC", ">=", "MIN") if plan.rank in ("highest", "latest") else ("ASC", "<=", "MAX")
    )
    best = f"SELECT {key} FROM found WHERE {key} IS NOT NULL ORDER BY 1 {order} LIMIT {plan.places}"
    return (
        f"WITH found AS ({sql}) SELECT * FROM found "
        f"WHERE {key} {operator} (SELECT {last}({key}) FROM ({best})) ORDER BY {key} {order}"
    )


def _condition(each: Filter) -> str:
    column, listed = identifier(each.column), ", ".join(map(literal, each.values))
    if each.operator == "is":
        return f"{column} IN ({listed})" if len(each.values) > 1 else f"{column} = {listed}"
    if each.operator == "is not":
        return f"IFNULL({column}, '') NOT IN ({listed})"
    if each.operator == "in":
        return "({})".format(" OR ".join(f"{column} LIKE {literal(f'{v}%')}" for v in each.values))
    return f"{column} {each.operator} {listed}"
