"""A small classifier that ships as JSON: logistic regression on an embedding."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Linear:
    labels: tuple[str, ...]
    embedding: NDArray[np.float64]  # a row for each label
    bias: NDArray[np.float64]

    def chances(self, vector: NDArray[np.float32]) -> dict[str, float]:
        logits = self.embedding @ vector + self.bias
        odds = np.exp(logits - logits.max())
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))


@cache
def load(path: Path) -> Linear:
    stored = json.loads(path.read_text("utf-8"))
    return Linear(tuple(stored["labels"]), np.array(stored["embedding"]), np.array(stored["bias"]))
