"""Write the picker's examples: python -m training.figures.prepare_picker WORK PUBLIC"""

import random
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from researcher.core.workspace import load_settings
from researcher.language.dates import years_in
from researcher.models.catalogue import PICKER
from researcher.resources import Resources
from researcher.tables.formulas.measures import measures_for
from researcher.tables.formulas.solving import Wanted
from researcher.tables.grid import Grid
from researcher.tables.picking.channels import CHANNELS, CHOICES, ROLES
from researcher.tables.picking.record_views import record_view
from researcher.tables.picking.views import Tokenize, grid_view, prose_view, question_view
from researcher.tables.records.sheets import Records
from training.figures import records
from training.figures.examples import UNANSWERED, Example, is_held_out
from training.figures.expressions import Expressions
from training.figures.made import Subject, reshaped
from training.figures.public import reports
from training.figures.skeletons import skeletons
from training.figures.targets import WHOLE, Target, save
from training.figures.templates import by_kind, periods, text_of
from training.figures.written import of_organisation, written_blocks
from training.labels import for_tuning

# How often each labelled question comes, in another shape each time.
_PUBLIC, _WRITTEN, _ORGANISED, _RECORDS = 10, 7, 5, 11
_MADE, _SKELETONS = 110, 3  # questions from templates for a table; rounds of the skeletons
_QUALIFIERS = ("",) * 9 + (
    "total ",
    "total ",
    "reported ",
    "consolidated ",
    "unadjusted ",
    "GAAP ",
    "year end ",
    "annual ",
)
_YEAR = re.compile(r"\b(20[0-2]\d)(?:([/-])(\d\d)\b)?")
chance = random.Random(0)


def main(work: Path, public: Path) -> None:
    encoders = Resources(load_settings(work / "home")).encoders
    encoder = encoders.tuned("", PICKER)
    tokenize = lru_cache(400_000)(encoder.token_ids)
    organised = [of_organisation(name) for name in for_tuning()]
    others = [question for _, questions in organised for question in questions]
    examples = [*_labelled(public, [x for each, _ in organised for x in each], others), *_in_skeletons(work)]
    blocks = [each for each in records.record_blocks() if not is_held_out(each[0].sheet.name)]
    examples += _look_ups(blocks)
    targets = (_target(_varied(each), _shifted(tokenize, each)) for each in examples)
    queries = (_query_target(each, tokenize) for each in _queries(blocks, others))
    everything = (each for some in (targets, queries) for each in some if each)
    save(work, "picker", everything, encoder, encoders.folder(PICKER), len(CHANNELS))


def _labelled(public: Path, organised: list[Example], others: list[str]) -> Iterator[Example]:
    real = [each for each in reports(public / "figures") if not is_held_out(each.file)]
    own = [each for each in written_blocks() if not is_held_out(each.place)]
    tables = [Subject(each.grid, "Annual report") for each in real]
    tables += [Subject(each.source, each.place) for each in own if isinstance(each.source, Grid)]
    labels = [name[1] for each in tables for name in each.series if len(name[1].split()) > 1]
    asked = [row["question"] for each in real for row in each.questions]
    for report in real:
        for example in report.examples:
            yield from [example] * (_PUBLIC if example.first else 2 + isinstance(example.source, Grid))
    for block in own:
        yield from (each for each in block.examples for _ in range(_WRITTEN))
        yield from (Example(x, block.source, block.place, UNANSWERED) for x in chance.sample(others, 6))
    for table in tables:
        yield from table.examples(_MADE if any(table.series.values()) else 0, labels, chance)
        yield from (Example(x, table.grid, table.place, UNANSWERED) for x in chance.sample(asked, 4))
    for example in organised:
        yield from [example] * (_ORGANISED if example.first else 2)
        yield replace(example, question=chance.choice(others), operation=UNANSWERED, first=())


def _in_skeletons(work: Path) -> Iterator[Example]:
    """An item is wanted for the whole company, and a formula of several steps is not the picker's to work."""
    ways, expressions, measures = by_kind("items"), Expressions(chance), measures_for(work)
    for firm, statements in (
        x for _ in range(_SKELETONS) for x in skeletons(chance.randint(2012, 2027), chance)
    ):
        for statement in statements if not is_held_out(firm) else ():
            grid, place = (
                Grid(statement.header, statement.rows, statement.caption),
                f"{firm} > {statement.place}",
            )
            dated = {
                n: years[0]
                for n, x in enumerate(statement.header)
                if len(years := years_in(x)) == 1 and "%" not in x
            }
            columns = {year: n for n, year in dated.items() if list(dated.values()).count(year) == 1}
            rows = {
                key: n
                for key, line in statement.keys.items()
                for n, x in enumerate(grid.rows)
                if x.line == line
            }
            words = {word for row in grid.rows for word in row.label.lower().split() if len(word) > 4}
            near = [
                key for key in ways if key not in rows and words.intersection(" ".join(ways[key][:5]).split())
            ]
            for key in [*rows, *rows, *rows, *chance.sample(near, min(len(near), 11))]:
                year = chance.choice(list(dated.values()) or [2020]) - 4 * (chance.random() < 0.04)
                name = chance.choice(ways.get(key, [key]))
                if chance.random() < 0.3 and (known := measures.called(key)) and not known[1]:
                    name = known[0].names[0]
                period = (
                    text_of(periods([year], chance)["when"])
                    if year != max(columns, default=0) or chance.random() < 0.85
                    else ""
                )
                question = Wanted(chance.choice(_QUALIFIERS) + name, period).question
                if key in rows and year in columns:
                    yield Example(question, grid, place, "cell", ((rows[key], columns[year]),))
                elif key not in rows or year not in dated.values():
                    yield Example(question, grid, place, UNANSWERED)
            labels = [row.label for row in grid.rows if row.label]
            if len(rows) > 3:
                yield from Subject(grid, place).examples(16, ["churn rate"], chance)
                for _ in range(10):
                    yield Example(
                        text_of(expressions.of_several_steps(labels, list(columns))), grid, place, "none"
                    )


def _look_ups(blocks: Sequence[tuple[Records, list[records.Query]]]) -> Iterator[Example]:
    """One cell of a record is also a cell of a table. What else is asked of records is for a query."""
    for sheet, queries in blocks:
        grid, header = Grid(sheet.table.header, sheet.table.rows), sheet.table.header
        for query in queries:
            wanted = [
                (header.index(name), value) for (name, value), mark in query.values.items() if mark == "is"
            ]
            rows = [
                n for n, row in enumerate(grid.rows) if all(row.cells.get(k) == value for k, value in wanted)
            ]
            if set(query.roles) == {"show"} and len(rows) == 1 and not query.choices["rank"]:
                cell = rows[0], header.index(query.roles["show"])
                yield from [Example(query.question, grid, sheet.sheet.name, "cell", (cell,))] * 3
            elif query.choices["query"] != "rows":
                yield Example(query.question, grid, sheet.sheet.name, UNANSWERED)


def _queries(
    blocks: Sequence[tuple[Records, list[records.Query]]], others: list[str]
) -> Iterator[records.Query]:
    columns = [column for each, _ in blocks for column in each.sheet.columns if column.kind == "text"]
    strangers = sorted({value for column in columns if len(column.values) > 4 for value in column.values})
    filtered = [each.question for _, queries in blocks for each in queries if each.values]
    for sheet, queries in blocks:
        strays = [*chance.sample(others, 24), *chance.sample(filtered, 12)]
        declined = [records.Query(each, sheet.sheet, {"query": "none"}) for each in strays]
        yield from (records.varied(each, strangers, chance) for each in queries * _RECORDS + declined)


def _varied(example: Example) -> Example:
    """With some other rows left out, or its columns the other way round."""
    if not isinstance(grid := example.source, Grid) or chance.random() < 0.4:
        return example
    needed = {row for row, _ in example.first + example.second}
    rows = [n for n in range(len(grid.rows)) if n in needed or not needed or chance.random() < 0.85]
    columns = [0, *range(1, len(grid.columns))[:: chance.choice((1, -1))]]
    first, second = (
        tuple((rows.index(row), columns.index(column)) for row, column in cells)
        for cells in (example.first, example.second)
    )
    return replace(example, source=reshaped(grid, rows, columns), first=first, second=second)


def _shifted(tokenize: Tokenize, example: Example) -> Tokenize:
    """Every year moved by as much, unless the question has one in a form that this would miss."""
    by = (
        0
        if re.search(r"(?<![\dyY])\d\d(?!\d)[/-]\d|'\d\d", example.question)
        else chance.choice((0, 0, -6, -3, -1, 1, 2, 4, 5))
    )

    def moved(year: re.Match[str]) -> str:
        return str(int(year[1]) + by) + (f"{year[2]}{(int(year[3]) + by) % 100:02}" if year[2] else "")

    return lambda text: tokenize(_YEAR.sub(moved, text) if by and "20" in text else text)


def _target(example: Example, tokenize: Tokenize) -> Target | None:
    ids, words = question_view(tokenize, example.question)
    if isinstance(example.source, Grid):
        view = grid_view(tokenize, example.source, example.place, example.question)
    else:
        view = prose_view(tokenize, example.source, example.place)
    target = Target(ids, view.ids)
    _choose(target, "operation", example.operation.split("|"))
    spans = {
        (axis, n): (2, *x) for axis, each in enumerate((view.rows, view.columns)) for n, x in each.items()
    }
    for channel, cells in {"first": example.first, "second": example.second}.items():
        wanted = {place for cell in cells for place in enumerate(cell)}
        if not wanted <= spans.keys():
            return None
        if wanted:
            target.mark(
                [*spans.values()], CHANNELS[channel], (n for n, key in enumerate(spans) if key in wanted)
            )
    if example.second and len(example.first + example.second) > 2:
        _choose(target, "pooling", ["averaged" if example.averaged else "added"])
    if example.lacking and (start := example.question.lower().find(example.lacking.lower())) >= 0:
        named = (n for n, (a, b) in enumerate(words) if a < start + len(example.lacking) and b > start)
        target.mark([(1, *each) for each in words.values()], CHANNELS["lacking"], named)
    return target


def _query_target(query: records.Query, tokenize: Tokenize) -> Target | None:
    shown = record_view(tokenize, query.sheet, query.sheet.name, query.question)
    names = [column.name for column in query.sheet.columns][: len(shown.view.columns)]
    values = [(names[column], value) for column, value in shown.values]
    if not set(query.values) <= set(values):
        query = query.declined()
    if not set(query.roles.values()) <= set(names):
        return None
    target = Target(question_view(tokenize, query.question)[0], shown.view.ids)
    for choice, option in query.choices.items():
        _choose(target, choice, [option])
    if query.choices["query"] != "none":
        columns = [WHOLE, *((2, *span) for span in shown.view.columns.values())]
        for role in ROLES:
            target.choose(
                columns, [CHANNELS[role]], [names.index(query.roles[role]) + 1 if role in query.roles else 0]
            )
        for mark in ("is", "is not"):
            right = (n for n, key in enumerate(values) if query.values.get(key) == mark)
            target.mark([(2, *span) for span in shown.values.values()], CHANNELS[mark], right)
    return target


def _choose(target: Target, choice: str, right: Sequence[str]) -> None:
    options = CHOICES[choice]
    target.choose([WHOLE], [CHANNELS[f"{choice} {each}"] for each in options], map(options.index, right))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
