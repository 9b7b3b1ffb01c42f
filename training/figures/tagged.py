"""The model-written questions in which each word's role is marked, and variants with other names."""

import random
import re
from collections.abc import Iterator, Sequence

from researcher.tables.formulas.tagging import CHOICES
from training.figures.examples import FOLDER
from training.figures.templates import Piece, Pieces, wordings

_MARK = re.compile(r"\{(\w+)(!?) ([^}]*)\}|([«»])")


def tagged_questions() -> Iterator[tuple[str, Pieces]]:
    for file in sorted((FOLDER / "tagged").glob("*.txt")):
        for kind, _, text in (line.partition(": ") for line in file.read_text("utf-8").split("\n")):
            pieces = _pieces(text)
            if kind in CHOICES["kind"] and all(each.role in CHOICES["role"] for each in pieces):
                yield kind, pieces


def _pieces(text: str) -> Pieces:
    pieces, part, done = Pieces(), "asked", 0
    for mark in _MARK.finditer(text):
        pieces.append(Piece(text[done : mark.start()]))
        if mark[4]:
            part = "definition" if mark[4] == "«" else "asked"
        else:
            role, own = ("item", "name") if mark[1] == "name" else (mark[1], part)
            pieces.append(Piece(mark[3], role, own, bool(mark[2])))
        done = mark.end()
    return [*pieces, Piece(text[done:])]


def renamed(pieces: Pieces, items: Sequence[str], chance: random.Random) -> Pieces:
    """So that it is the places of the words that are learned, and not the words."""
    names = {"owner": wordings("owners"), "item": items}
    new = {x.text: chance.choice(names[x.role]) for x in pieces if x.role in names and chance.random() < 0.4}
    return [piece._replace(text=new.get(piece.text, piece.text)) if piece.role else piece for piece in pieces]
