"""The fitted weights of our small linear models, and the sums that they share."""

import json
import math
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

Features = dict[str, float]  # the one with no name is the constant


@cache
def fitted(file: Path) -> dict[str, Any]:
    weights: dict[str, Any] = json.loads(file.read_text("utf-8"))
    return weights


def weighed(weights: Mapping[str, float], features: Features) -> float:
    """In log-odds."""
    return max(-30.0, min(30.0, sum(weights.get(name, 0.0) * value for name, value in features.items())))


def chance_of(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def log_odds(chance: float) -> float:
    return math.log((chance + 1e-4) / (1 - chance + 1e-4))


def log_total(scores: Iterable[float]) -> float:
    """Of log-odds that compete with one another, and with none at 0."""
    return math.log(1 + sum(math.exp(min(score, 30)) for score in scores))
