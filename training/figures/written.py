"""The model-written tables and passages, and the tables of the organisations, with their questions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from researcher.ingest.chunking import placed_tables
from researcher.ingest.reading import read_document
from researcher.tables.grid import Grid
from researcher.tables.picking.channels import CHOICES, OF_TWO
from researcher.tables.prose import Prose
from training.figures.examples import UNANSWERED, At, Example, blocks, cells_of, is_a_rectangle, written
from training.labels import FOLDER, flat, rows

_LABEL = re.compile(r"([a-z ]+?)\s*(?:\((.*)\))?")


@dataclass(frozen=True, slots=True)
class Block:
    place: str
    lines: list[str]  # less the questions
    source: Grid | Prose
    examples: list[Example]


def written_blocks() -> Iterator[Block]:
    for place, lines in blocks("written"):
        table = [cells_of(line) for line in lines if line.startswith("|")]
        text = "\n".join(line for line in lines if not line.startswith(("|", "? ")))
        source = Grid(table[0], table[1:], text) if table else Prose(text)
        asked = (line[2:].rpartition(" => ") for line in lines if line.startswith("? "))
        examples = [x for question, _, label in asked if (x := _example(question, label, source, place))]
        yield Block(place, [line for line in lines if not line.startswith("? ")], source, examples)


def _example(question: str, label: str, source: Grid | Prose, place: str) -> Example | None:
    if not (parts := _LABEL.fullmatch(label.strip())) or parts[1] not in CHOICES["operation"]:
        return None
    operation, given = parts[1], parts[2] or ""
    if operation in ("none", "missing"):
        return Example(question, source, place, operation, lacking=given)
    sides = given.split("; ") if operation in OF_TWO else [given]
    operands = [_operand(side.strip().removeprefix("avg "), source) for side in sides]
    if not all(operands) or len(operands) != 1 + (operation in OF_TWO):
        return None
    return Example(question, source, place, operation, operands[0], (*operands, ())[1], "avg " in given)


def _operand(text: str, source: Grid | Prose) -> tuple[At, ...]:
    whole = _cell(text, source)
    cells = [whole] if whole else [_cell(each.strip(), source) for each in text.split(" & ")]
    found = tuple(each for each in cells if each)
    return found if len(found) == len(cells) and is_a_rectangle(source, found) else ()


def _cell(text: str, source: Grid | Prose) -> At | None:
    text, _, label = text.partition(" @ ")
    texts = written(source)
    found = [at for at, own in texts.items() if own == text and (not label or texts.get((at[0], 0)) == label)]
    if isinstance(source, Prose) and not found:
        found = [
            at for at, own in texts.items() if flat(own) == flat(text) or f"{own} ".startswith(f"{text} ")
        ]
        found = found or [at for at, own in texts.items() if text.startswith(f"{own} ")]
    return found[0] if len(found) == 1 else None


def of_organisation(name: str) -> tuple[list[Example], list[str]]:
    """The questions on its tables, and those that no table answers."""
    grids = []
    for path in sorted((FOLDER / name / "docs").iterdir()):
        document = read_document(path)
        for table in placed_tables(document):
            place = f"{document.title} > {document.sections[table.section].heading}"
            grids.append((path.name, place, Grid(table.header, table.rows[:60], table.caption)))
    examples, others = [], []
    for row in rows(FOLDER / name / "questions.jsonl"):
        found = [
            (place, grid, (n, k))
            for file, place, grid in grids
            for n, each in enumerate(grid.rows)
            if file == row.get("file") and flat(each.line) == flat(row.get("quote", ""))
            for k, text in each.cells.items()
            if row.get("answer", "\0") in text
        ]
        if not found and row["kind"] not in ("table", "chain"):
            others += row["ask"]
        for place, grid, at in sorted(found, key=lambda x: len(x[1].rows[x[2][0]].cells[x[2][1]]))[:1]:
            examples += [Example(question, grid, place, "cell", (at,)) for question in row["ask"]]
            examples += [Example(question, grid, place, UNANSWERED) for question in row.get("miss", ())]
            rivals = [
                each for each in grids if each[2] is not grid and row["answer"] not in str(written(each[2]))
            ]
            examples += [Example(row["ask"][-1], x, where, UNANSWERED) for _, where, x in rivals[:2]]
    return examples, others
