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
_BIAS_SCALE = 5.0  # so that it is hardly penalised


@dataclass(frozen=True)
class Example:
    label: str
    vector: NDArray[np.float32]


def fit(examples: Sequence[Example], penalty: float, embedding_scale: float) -> Linear:
    """Every label weighs the same, however many examples it has."""
    sizes = Counter(example.label for example in examples)
    labels = tuple(sorted(sizes))
    x = np.array([[*(example.vector * embedding_scale), _BIAS_SCALE] for example in examples], np.float32)
    y = np.array([[example.label == label for label in labels] for example in examples], np.float32)
    share = np.array([[1 / (len(labels) * sizes[example.label])] for example in examples], np.float32)
    weights = _descend(x, y, share, penalty).astype(np.float64)
    return Linear(labels, (weights[:-1].T * embedding_scale).round(2), (weights[-1] * _BIAS_SCALE).round(2))


def save(model: Linear, path: Path) -> None:
    rows, labels = ",\n".join(map(str, model.embedding.tolist())), json.dumps(model.labels)
    path.write_text(
        f'{{"labels": {labels},\n"bias": {model.bias.tolist()},\n"embedding": [\n{rows}]}}\n', "utf-8"
    )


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
