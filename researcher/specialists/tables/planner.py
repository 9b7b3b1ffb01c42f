"""Turn a question into a plan over one table, with no model.

One rule keeps this honest: every word that carries meaning must be explained, by the table's names, by a
cell's value or by the grammar of a sum. A word left over may be a condition, so then there is no plan.
"""

from researcher.language.quantities import find_quantities
from researcher.language.words import terms, words
from researcher.specialists.tables import cues, grouping
from researcher.specialists.tables.cell_filters import filters_of
from researcher.specialists.tables.matching import Reading
from researcher.specialists.tables.unexplained import Word
from researcher.tables.records.ranges import Bound
from researcher.tables.records.sql import Filter, Group, Operation, Plan, Rank, currencies
from researcher.tables.records.telling import label
from researcher.tables.records.workbook import Column

_TOTAL_NAMES = set(terms("amount total"))
_MONEY_NAMES = _TOTAL_NAMES | set(terms("cost value spend price revenue sales salary fee eur usd gbp chf"))
_MONEY_WORDS = set(terms("amount money value worth spend spent cost pay paid earn expensive cheapest"))
_RANKS: dict[str, Rank] = {
    cues.HIGHEST: "highest",
    cues.LOWEST: "lowest",
    cues.LATEST: "latest",
    cues.EARLIEST: "earliest",
}


class _NoPlan(Exception):
    """The question needs more than these rules can say."""


def plan_for(reading: Reading) -> Plan | None:
    ranks = [rank for cue, rank in _RANKS.items() if reading.said(cue)]
    ranking = reading.said(*_RANKS)
    places = _places(reading, ranking)
    try:
        bounds = [_bounded(reading, bound) for bound in reading.bounds]
        filters = [*filters_of(reading.picks), *reading.filters, *bounds]
        groups = _groups(reading, ranking)
        operation, column = _operation(reading, ranking, groups, filters, {each.column for each in bounds})
    except _NoPlan:
        return None
    if operation in ("sum", "average") or (ranks and column in reading.table.measures):
        mixed = currencies(reading.table.sheet, filters, groups)
        if mixed and ranks:
            return None
        groups += mixed
    if reading.unexplained or len(ranks) > 1 or (ranks and operation != "rows" and not groups):
        return None
    name, rank = column.name if column else None, next(iter(ranks), None)
    plan = Plan(reading.table.sheet.name, operation, name, tuple(filters), tuple(groups), rank, places)
    return None if _ignores_a_column(reading, plan) else plan


def _ignores_a_column(reading: Reading, plan: Plan) -> bool:
    """As a plain count would in "how many orders have a note"."""
    used = {plan.column, *(each.column for each in plan.filters), *(each.column for each in plan.groups)}
    unused = [mention for mention in reading.mentions if mention.column.name not in used]
    if plan.operation == "rows":  # which shows every column, so one may be what is asked for
        unused = [m for m in unused if reading.wording.before(m.words[0]) not in ("which", "what", "who")]
    return any(word.term not in reading.table.subjects for mention in unused for word in mention.words)


def _groups(reading: Reading, ranking: list[Word]) -> list[Group]:
    wording, comparing = reading.wording, reading.said(cues.COMPARING)
    side_by_side, groups = grouping.compared(reading), grouping.split_by(reading)
    joined = any(word.text in ("and", "or", "to") for word in wording.words)
    is_ratio = any(
        wording.before(m.words[0]) == "per" for m in reading.mentions if reading.measures_in(m.words)
    )
    if is_ratio or (comparing and not side_by_side) or (side_by_side and not (comparing or joined)):
        raise _NoPlan
    if ranking and groups and not reading.said(cues.LISTING):
        raise _NoPlan  # the best within each group
    if comparing or wording.take("each|respectively") or (ranking and reading.said(cues.LISTING)):
        groups = side_by_side + groups
    if not groups and reading.said(cues.HIGHEST, cues.LOWEST):
        groups = grouping.ranked(reading, ranking)
    return list(dict.fromkeys(groups))


def _operation(
    reading: Reading, ranking: list[Word], groups: list[Group], filters: list[Filter], bounded: set[str]
) -> tuple[Operation, Column | None]:
    adding: Operation = "average" if reading.said(cues.AVERAGE) else "sum"
    adds = reading.said(cues.AVERAGE, cues.SUM, cues.SPENT)
    if reading.said(cues.LATEST, cues.EARLIEST):
        if not (reading.dated and reading.subjects) or adds or groups:
            raise _NoPlan
        return "rows", reading.dated
    # "The most orders" counts them, where "ordered the most" adds them up.
    most = [
        w for w in ranking + reading.said(cues.COMPARING) if w.text in ("most", "fewest", "more", "fewer")
    ]
    if counting := reading.said(cues.COUNT) or (most if reading.nouns_after(most) else []):
        return _counting(reading, reading.nouns_after(counting), adding)
    if adds or groups or ranking:
        # With no noun of the table's, "the total for Acme" could as well be a clause in Acme's contract.
        if not (reading.on_subject or (adds and (groups or (filters and _says_money(reading))))):
            raise _NoPlan
        return adding if groups or (adds and not ranking) else "rows", _measure(reading, bounded)
    listed = reading.nouns_after(reading.said(cues.LISTING))
    if not (filters and listed) or any(listed[-1] in mention.words for mention in reading.mentions):
        raise _NoPlan  # one cell of a row is for plain search to find
    return "rows", None


def _counting(reading: Reading, nouns: list[Word], adding: Operation) -> tuple[Operation, Column | None]:
    if measures := reading.measures_in(nouns):
        return adding, measures[0]  # "how many units"
    if not nouns or adding == "average":
        raise _NoPlan
    kinds = [mention.column for mention in reading.mentions if mention.whole and nouns[-1] in mention.words]
    return ("distinct", kinds[0]) if kinds else ("count", None)


def _measure(reading: Reading, bounded: set[str]) -> Column:
    """The one named, else the only one that is money, else the only one."""
    table = reading.table
    named = reading.measures_in(reading.wording.words)
    money = [column for column in table.measures if _MONEY_NAMES.intersection(table.names[column.name])]
    chosen = (
        [column for column in named if column.name not in bounded]
        or named
        or [column for column in money if _TOTAL_NAMES.intersection(table.names[column.name])]
        or money
        or ([] if _says_money(reading) else table.measures)  # hours are no answer to "what did it cost"
    )
    if len(chosen) != 1:
        raise _NoPlan
    return chosen[0]


def _says_money(reading: Reading) -> bool:
    return any(word.term in _MONEY_WORDS for word in reading.wording.words)


def _bounded(reading: Reading, bound: Bound) -> Filter:
    sides = (words(bound.after)[:1], words(bound.before)[-3:])
    named = (reading.table.best_named(reading.table.numbers, " ".join(side)) for side in sides)
    column = next(filter(None, named), None) or _measure(reading, set())
    return Filter(column.name, bound.operator, (bound.value,), f"{label(column.name)} {bound.said}")


def _places(reading: Reading, ranking: list[Word]) -> int:
    """As in "the top 3" and "the five largest"."""
    for word in reading.wording.left:
        beside = any(abs(word.position - cue.position) == 1 for cue in ranking)
        if beside and (found := find_quantities(word.text)) and 1 <= found[0].value <= 100:
            reading.wording.use([word])
            return int(found[0].value)
    return 1
