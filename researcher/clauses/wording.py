"""The quick model: logistic regression on a line's words and pairs of words. It reads whole documents."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from researcher.language.lines import Line
from researcher.language.words import terms

LINES_FILE, OPENINGS_FILE = (Path(__file__).with_name(f"{name}.npz") for name in ("lines", "openings"))
OPENING_CHARS = 1500


@dataclass(frozen=True, slots=True)
class WordModel:
    rows: dict[str, int]
    rarity: NDArray[np.float32]
    weights: NDArray[np.int8]  # a row for each feature, and a column for each label
    scale: NDArray[np.float32]
    bias: NDArray[np.float32]

    def log_odds(self, texts: Iterable[set[str]]) -> NDArray[np.float32]:
        found = []
        for features in texts:
            rows = sorted(self.rows[each] for each in features if each in self.rows)
            rarity = self.rarity[rows]
            found.append(rarity @ self.weights[rows] / (math.sqrt(rarity @ rarity) or 1))
        return np.array(found, np.float32).reshape(-1, len(self.bias)) * self.scale + self.bias


@cache
def load(file: Path) -> WordModel:
    stored = np.load(file)
    names = stored["features"].tobytes().decode().split("\n")
    parts = (stored[name] for name in ("rarity", "weights", "scale", "bias"))
    return WordModel(dict(zip(names, range(len(names)), strict=True)), *parts)


def line_features(line: Line, position: int) -> set[str]:
    """`position` counts the document's lines before it."""
    own = _phrases(line.plain)
    return {
        *own,
        *(f"under {term}" for term in _terms(heading_over(line))),
        *(f"after {term}" for term in _terms(lead_to(line))),
        f"at {position.bit_length()}",
        f"length {len(own).bit_length()}",
    }


def opening_features(text: str) -> set[str]:
    return _phrases(text[:OPENING_CHARS])


def heading_over(line: Line) -> str:
    headings = (line.source.section or "").split(" > ")
    return "; ".join(each[:60] for each in headings[-2:] if each != line.source.title)


def lead_to(line: Line) -> str:
    """What it may lean on: the start of its list, or else a sentence before it as short as a title."""
    return line.introduction[-160:] or (line.before if len(line.before) < 60 else "")


def _phrases(text: str) -> set[str]:
    found = _terms(text)
    return {*found, *(f"{one}_{other}" for one, other in pairwise(found))}


def _terms(text: str) -> Sequence[str]:
    return ["0" * min(len(term), 4) if term[0].isdigit() else term for term in terms(text)]
