"""The lines of `training/questions`: a label and fields, with [brackets] and {braces} round some words."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

QUESTIONS = Path(__file__).parents[1] / "questions"
Span = tuple[int, int]


class Marked(NamedTuple):
    text: str
    brackets: list[Span]
    braces: list[Span]


def unmarked(field: str) -> Marked:
    found, opened = Marked("", [], []), {}
    text = ""
    for piece in re.split(r"([\[\]{}])", field):
        if piece in ("[", "{"):
            opened[piece] = len(text)
        elif piece == "]":
            found.brackets.append((opened["["], len(text)))
        elif piece == "}":
            found.braces.append((opened["{"], len(text)))
        else:
            text += piece
    return found._replace(text=text)


def lines_in(*files: Path) -> Iterator[list[str]]:
    for file in files:
        for line in filter(None, file.read_text("utf-8").split("\n")):
            yield [field.strip() for field in line.split("|")]
