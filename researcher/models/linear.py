"""A small classifier that ships as JSON: logistic regression on an embedding and on named cues."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Linear:
    labels: tuple[str, ...]
    embedding: NDArray[np.float64]  # a row for each label
    cues: dict[str, list[float]]  # the cue "" is always present: it is the bias

    def chances(self, vector: NDArray[np.float32], cues: Iterable[str] = ()) -> dict[str, float]:
        logits = self.embedding @ vector + np.sum(
            [self.cues[c] for c in {"", *cues} if c in self.cues], axis=0
        )
        odds = np.exp(logits - logits.max())
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))


@cache
def load(path: Path) -> Linear:
    stored = json.loads(path.read_text("utf-8"))
    return Linear(tuple(stored["labels"]), np.array(stored["embedding"]), stored["cues"])
