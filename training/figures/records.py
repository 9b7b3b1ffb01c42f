"""The model-written tables of records, with their questions, and variants of those."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from researcher.core.document import Table
from researcher.tables.picking.channels import CHANNELS, CHOICES, ROLES
from researcher.tables.picking.picker import Scores
from researcher.tables.picking.queries import Planned, planned
from researcher.tables.picking.record_views import record_view
from researcher.tables.records.sheets import Records
from researcher.tables.records.workbook import Sheet
from training.figures.examples import blocks, cells_of


@dataclass(frozen=True, slots=True)
class Query:
    question: str
    sheet: Sheet
    choices: dict[str, str]  # the query, its rank and its period
    roles: dict[str, str] = field(default_factory=dict)  # each with its column
    values: dict[tuple[str, str], str] = field(default_factory=dict)  # "is" or "is not", by column and value

    def declined(self) -> "Query":
        return Query(self.question, self.sheet, {"query": "none"})


def record_blocks() -> Iterator[tuple[Records, list[Query]]]:
    for name, lines in blocks("records"):
        header, *rows = (cells_of(line) for line in lines if line.startswith("|"))
        records = Records(Table(header, tuple(rows)), name)
        asked = (line[2:].rpartition(" => ") for line in lines if line.startswith("? "))
        yield records, [x for question, _, label in asked if (x := _query(question, label, records.sheet))]


def _query(question: str, label: str, sheet: Sheet) -> Query | None:
    first, *parts = label.strip().split(" ; ")
    operation, _, measure = first.partition(" ")
    query = Query(question, sheet, {"query": operation, "rank": "", "period": ""})
    query.roles.update({"measure": measure} if measure else {})
    columns = {column.name: column for column in sheet.columns}
    for part in parts:
        if part in CHOICES["rank"]:
            query.choices["rank"] = part
        elif condition := re.fullmatch(r"(.+?) (!?=) (.+)", part):
            mark = "is" if condition[2] == "=" else "is not"
            query.values.update({(condition[1], value): mark for value in condition[3].split(" | ")})
        else:
            role, _, column = part.partition(" ")
            if column not in columns and column.endswith(CHOICES["period"][1:]):
                column, _, query.choices["period"] = column.rpartition(" ")
            query.roles[role] = column
    is_sound = all(name in columns for name in query.roles.values()) and all(
        name in columns and value in columns[name].values for name, value in query.values
    )
    return (
        (query.declined() if operation == "none" else query)
        if is_sound and operation in CHOICES["query"]
        else None
    )


def planned_as_labelled(query: Query) -> Planned | None:
    """By way of the scores that a perfect picker would give."""
    shown, names = (
        record_view(lambda _: [0], query.sheet, "", query.question),
        [x.name for x in query.sheet.columns],
    )
    scores = np.full((len(shown.view.ids) + 1, len(CHANNELS)), -20, np.float32)
    scores[0, [CHANNELS[f"{choice} {option}"] for choice, option in query.choices.items()]] = 20
    scores[0, [CHANNELS[role] for role in ROLES]] = 0
    spans = [(shown.view.columns.get(names.index(name)), role) for role, name in query.roles.items()]
    spans += [(shown.values.get((names.index(name), value)), x) for (name, value), x in query.values.items()]
    for span, channel in spans:
        if not span:
            return None
        scores[span[0] + 1 : span[1] + 1, CHANNELS[channel]] = 20
    return planned(Scores(scores, (0, 1), query.question, {}), shown, query.sheet, None)


def varied(query: Query, strangers: Sequence[str], chance: random.Random) -> Query:
    """Its columns in another order, a name swapped, more values to choose among, or the one it needs gone."""
    columns, gone = list(query.sheet.columns), None
    if chance.random() < 0.7:
        chance.shuffle(columns)
    typed = [key for key in query.values if len(key[1]) > 2 and key[1].lower() in query.question.lower()]
    if typed and chance.random() < 0.4:
        (name, old), new = chance.choice(typed), chance.choice(strangers)
        question = re.sub(re.escape(old), lambda _: new, query.question, flags=re.IGNORECASE)
        values = {(x, new if (x, y) == (name, old) else y): mark for (x, y), mark in query.values.items()}
        columns = [replace(x, values=(*x.values, new)) if x.name == name else x for x in columns]
        query, gone = (
            replace(query, question=question, values=values),
            (name, new) if chance.random() < 0.4 else None,
        )
    elif len(query.values) == 1 and typed and chance.random() < 0.15:
        gone = typed[0]
    needed = {*query.roles.values(), *(name for name, _ in query.values)}
    spare = [x for x in columns if x.name not in needed and query.choices["query"] != "none"]
    dropped = chance.choice(spare) if len(spare) > 2 and chance.random() < 0.3 else None
    made = []
    for column in (each for each in columns if each is not dropped):
        values = [value for value in column.values if (column.name, value) != gone]
        if column.kind == "text" and len(values) > 5 and chance.random() < 0.2:
            values += chance.sample(strangers, 12)
        made.append(replace(column, values=tuple(chance.sample(values, len(values)))))
    query = replace(query, sheet=replace(query.sheet, columns=tuple(made)))
    return query.declined() if gone else query
