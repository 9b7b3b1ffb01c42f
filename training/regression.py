"""Multinomial logistic regression in numpy, in the form that `researcher.models.linear` reads."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from researcher.models.linear import Linear

_STEPS = 400
_RATE = 0.1


@dataclass(frozen=True)
class Example:
    text: str
    label: str
    vector: NDArray[np.float32]
    cues: dict[str, float]  # each with its scale: a larger one is penalised less


def fit(examples: Sequence[Example], penalty: float, embedding_scale: float) -> Linear:
    """Every label weighs the same, however many examples it has."""
    sizes = Counter(example.label for example in examples)
    labels = tuple(sorted(sizes))
    scales = {"": 5.0} | {cue: scale for example in examples for cue, scale in sorted(example.cues.items())}
    width = len(examples[0].vector)
    column = {cue: width + n for n, cue in enumerate(scales)}
    x = np.zeros((len(examples), width + len(scales)), np.float32)
    for row, example in zip(x, examples, strict=True):
        row[:width] = example.vector * embedding_scale
        for cue in ("", *example.cues):
            row[column[cue]] = scales[cue]
    y = np.array([[example.label == label for label in labels] for example in examples], np.float32)
    share = np.array([[1 / (len(labels) * sizes[example.label])] for example in examples], np.float32)
    weights = _descend(x, y, share, penalty).astype(np.float64)
    cues = {cue: (weights[column[cue]] * scale).round(2).tolist() for cue, scale in scales.items()}
    return Linear(labels, (weights[:width].T * embedding_scale).round(2), cues)


def save(model: Linear, path: Path) -> None:
    cues = ",\n".join(f"{json.dumps(c, ensure_ascii=False)}: {w}" for c, w in sorted(model.cues.items()))
    rows = ",\n".join(map(str, model.embedding.tolist()))
    labels = json.dumps(model.labels)
    path.write_text(f'{{"labels": {labels},\n"embedding": [\n{rows}],\n"cues": {{\n{cues}}}}}\n', "utf-8")


def accuracy(guesses: Sequence[tuple[str, str]]) -> dict[str, float]:
    """By label, from pairs of the label and the guess."""
    right = defaultdict(list)
    for label, guess in guesses:
        right[label].append(label == guess)
    return {label: round(sum(marks) / len(marks), 3) for label, marks in sorted(right.items())}


def _descend(
    x: NDArray[np.float32], y: NDArray[np.float32], share: NDArray[np.float32], penalty: float
) -> NDArray[np.float32]:
    """Adam on the whole set, from zero, so that the same examples give the same weights."""
    weights = np.zeros((x.shape[1], y.shape[1]), np.float32)
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, _STEPS + 1):
        logits = x @ weights
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        gradient = x.T @ ((odds / odds.sum(axis=1, keepdims=True) - y) * share) + penalty * weights
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        rate = _RATE * (1 - step / _STEPS)
        weights -= rate * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return weights
