"""What a question splits its figure by: "per region", "Acme versus Bolt", "which region sold the most"."""

import re

from researcher.specialists.tables import cues
from researcher.specialists.tables.matching import Reading
from researcher.specialists.tables.unexplained import Word
from researcher.tables.records.sql import Filter, Group, Period

_PERIODS: tuple[Period, ...] = ("month", "quarter", "year")
_PER = ("by", "per", "each", "every")
_ASKING = ("which", "what", "who")
# "The most" and "the top" add up each group first. "The largest" picks one row.
_ADDING_UP = ("most", "least", "fewest", "top", "bottom")


def compared(reading: Reading) -> list[Group]:
    """By the things that are named side by side."""
    picked = [pick.column.name for pick in reading.picks if not pick.negated]
    groups = [Group(name) for name in dict.fromkeys(picked) if picked.count(name) > 1]
    for each in reading.filters:
        if " or " in each.said:
            groups.append(Group(each.column, _period_of(each) if each.operator == "in" else None))
    return groups


def split_by(reading: Reading) -> list[Group]:
    picked = {pick.column for pick in reading.picks}  # "by the supplier Acme" is a filter
    columns = [m.column for m in reading.mentions if reading.wording.before(m.words[0]) in _PER]
    groups = [Group(c.name) for c in columns if c not in picked and c not in reading.table.measures]
    return groups + _periods(reading, _PER)


def ranked(reading: Reading, ranking: list[Word]) -> list[Group]:
    nouns = reading.nouns_after(ranking)
    if not (ranking[-1].text in _ADDING_UP or reading.said(cues.SUM, cues.AVERAGE, cues.COUNT)):
        # "The highest salary" is one row's, and "the biggest customer" a sum over many.
        named = [m.column for m in reading.mentions if m.whole and nouns and nouns[-1] in m.words]
        return [Group(column.name) for column in named if column.kind == "text"]
    for mention in reading.mentions:
        asked = reading.wording.before(mention.words[0]) in _ASKING or mention.words[0] in nouns[:1]
        if asked and mention.column not in reading.table.measures:
            return [Group(mention.column.name)]
    return _periods(reading, _ASKING)


def _periods(reading: Reading, after: tuple[str, ...]) -> list[Group]:
    if not reading.dated:
        return []
    words = [word for word in reading.wording.left if reading.wording.before(word) in after]
    found = [(word, period) for word in words for period in _PERIODS if word.term == period]
    reading.wording.use(word for word, _ in found)
    return [Group(reading.dated.name, period) for _, period in found]


def _period_of(within: Filter) -> Period:
    if len(str(within.values[0])) == len("2026"):
        return "year"
    return "quarter" if re.search(r"\bq\d", within.said, re.IGNORECASE) else "month"
