"""TAT-QA's questions, with their derivations traced back to cells."""

import ast
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import Any

from researcher.core.document import Paragraph
from researcher.ingest.chunking import cut_passages, placed_tables
from researcher.ingest.reading import read_bytes
from researcher.language.dates import years_in
from researcher.language.words import content_terms
from researcher.tables.cells import Cell
from researcher.tables.grid import Grid
from researcher.tables.prose import Prose
from training.figures.examples import UNANSWERED, At, Example, is_a_rectangle, written
from training.labels import flat, rows

Row = dict[str, Any]
Sum = tuple[str, list[float], list[float], bool]  # the operation, its operands, and whether they are averaged
_PLACE = "Annual report"


@dataclass(frozen=True, slots=True)
class Report:
    file: str
    grid: Grid
    examples: list[Example]
    questions: list[Row]


def reports(folder: Path) -> Iterator[Report]:
    by_file = defaultdict(list)
    for row in rows(folder / "questions.jsonl"):
        by_file[row["in"]].append(row)
    with tarfile.open(folder / "docs.tar.xz") as archive:
        for member in archive:
            if (name := Path(member.name).name) in by_file and (file := archive.extractfile(member)):
                document = read_bytes(file.read(), name)
                table = placed_tables(document)[-1]
                said = [x.text for each in document.sections for x in each.blocks if isinstance(x, Paragraph)]
                grid = Grid(table.header, table.rows, "\n".join(dict.fromkeys([*said[-1:], table.caption])))
                passages = [Prose(x.text) for x in cut_passages(document, 1000, 200) if x.kind == "text"]
                sources: list[Grid | Prose] = [grid, *(each for each in passages if each.figures)]
                examples = [x for row in by_file[name] for each in sources if (x := _example(row, each))]
                yield Report(name, grid, examples, by_file[name])


def kind_of(row: Row) -> str:
    if row["kind"] == "arithmetic" or row.get("comparison"):
        return "computed"
    return "stated" if row["kind"] == "lookup" or _is_one_figure(row["answers"][0]) else "other"


def _example(row: Row, source: Grid | Prose) -> Example | None:
    question, answer = row["question"], row["answers"][0]
    cells = {at: cell for at in written(source) if (cell := source.cell(*at))}
    if row["kind"] == "arithmetic":
        return _computed(row, source, cells)
    if row.get("comparison"):
        return _compared(row, source, cells) if isinstance(source, Grid) else None
    if kind_of(row) == "other":
        return Example(question, source, _PLACE, "none")
    figures = _numbers(answer)[:1]
    holding = [at for at, cell in cells.items() if flat(cell.text) == flat(answer) or _value(cell) in figures]
    if not holding:
        return Example(question, source, _PLACE, UNANSWERED)
    gold = [at for at in holding if any(flat(cells[at].line) in flat(x["text"]) for x in row["gold"])]
    best = sorted(gold, key=lambda at: -_fit(question, cells[at]))[:1]
    return Example(question, source, _PLACE, "cell", tuple(best)) if best else None


def _computed(row: Row, source: Grid | Prose, cells: dict[At, Cell]) -> Example | None:
    question, values = row["question"], {at: _value(cell) for at, cell in cells.items()}
    if not (found := _sum(row)):
        return None
    operation, first, second, averaged = found
    options = [[at for at in values if values[at] == abs(each)] for each in first + second]
    if not any(options):
        return Example(question, source, _PLACE, UNANSWERED)

    def worth(chosen: tuple[At, ...]) -> float:
        lines = sum(len({at[n] for at in chosen}) for n in (0, 1))
        return sum(_fit(question, cells[at]) for at in chosen) / len(chosen) - lines

    fitting = [
        chosen
        for chosen in islice(product(*options), 2000)
        if (sides := (chosen[: len(first)], chosen[len(first) :]))[0] != sides[1]
        and all(len(set(side)) == len(side) and is_a_rectangle(source, side) for side in sides)
    ]
    if not fitting:
        return None
    chosen = max(fitting, key=worth)
    a, b = chosen[: len(first)], chosen[len(first) :]
    # Where the figures are bracketed, a derivation may take their sizes, and so turn a change round.
    signed = [cell.amount.value for at in chosen if (cell := cells[at]).amount]
    if (
        operation == "difference"
        and len(signed) == 2
        and (signed[0] - signed[1]) * int(row["number"] * 1000) < 0
    ):
        return None
    return Example(question, source, _PLACE, operation, a, b, averaged)


def _compared(row: Row, grid: Grid, cells: dict[At, Cell]) -> Example | None:
    """The row that the question names best, across its years, if that gives the labelled year."""
    question, answer = row["question"], years_in(row["answers"][0])
    dated = {at: cell for at, cell in cells.items() if cell.amount and len(cell.years) == 1}
    if not answer or not dated:
        return None
    best, asked = max(dated, key=lambda at: _fit(question, dated[at])), years_in(question)
    among = {
        x.years: at
        for at, x in reversed(dated.items())
        if at[0] == best[0] and (not asked or x.years[0] in asked)
    }
    ranked = sorted(among.values(), key=lambda at: _value(dated[at]) or 0)
    for rank, at in zip(("lowest", "highest"), ranked[:1] + ranked[-1:], strict=False):
        is_low = bool(re.search(r"low|small|less|least", question))
        if len(ranked) > 1 and dated[at].years == (answer[0],) and is_low == (rank == "lowest"):
            return Example(question, grid, _PLACE, f"which {rank}", tuple(sorted(ranked)))
    return None


def _sum(row: Row) -> Sum | None:
    text = (
        re.sub(r"[$,%\s]|million|thousand|billion", "", row["derivation"]).replace("[", "(").replace("]", ")")
    )
    try:
        tree = ast.parse(re.sub(r"\*100$", "", text), mode="eval").body
    except SyntaxError:
        return None
    if pool := _pool(tree):
        return ("average" if pool[1] else "sum", pool[0], [], False) if len(pool[0]) > 1 else None
    match tree:
        case ast.BinOp(ast.BinOp(a, ast.Sub(), b), ast.Div(), base) if _sizes(b) == _sizes(base):
            operation = "growth"
        case ast.BinOp(ast.BinOp(a, ast.Div(), b), ast.Sub(), ast.Constant(1)):
            operation = "growth"
        case ast.BinOp(a, ast.Sub(), b):
            operation = "difference"
        case ast.BinOp(a, ast.Div(), b):
            operation = "share" if row["scale"] == "percent" else "ratio"
        case ast.BinOp(a, ast.Mult(), b):
            operation = "product"
        case _:
            return None
    first, second = _pool(a), _pool(b)
    return (operation, first[0], second[0], first[1] or second[1]) if first and second else None


def _sizes(node: ast.expr) -> list[float]:
    return _numbers(ast.unparse(node))


def _pool(node: ast.expr) -> tuple[list[float], bool] | None:
    match node:
        case ast.Constant(int(value) | float(value)):
            return [value], False
        case ast.UnaryOp(ast.USub(), operand):
            return _pool(operand)
        case ast.BinOp(left, ast.Add(), right) if (a := _pool(left)) and (b := _pool(right)):
            return None if a[1] or b[1] else (a[0] + b[0], False)
        case ast.BinOp(left, ast.Div(), ast.Constant(count)) if (a := _pool(left)) and len(
            a[0]
        ) == count != 1:
            return a[0], True
    return None


def _numbers(text: str) -> list[float]:
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", text.replace(",", ""))]


def _is_one_figure(answer: str) -> bool:
    return len(_numbers(answer)) == 1 and len(answer.split()) <= 3 and not years_in(answer)


def _value(cell: Cell) -> float | None:
    return float(abs(cell.amount.value)) if cell.amount else None


def _fit(question: str, cell: Cell) -> float:
    asked, own = set(content_terms(question)), set(content_terms(cell.row or cell.line))
    return len(asked & own) / (1 + len(own)) ** 0.5 + len(asked & set(content_terms(cell.column))) / 2
