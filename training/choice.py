"""Logistic regression over named features, where each example chooses one of its options, or none."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from researcher.models.weights import Features

_PENALTY, _STEPS = 1.0, 30  # on weights of standardised features; Newton's steps


def fit_choice(
    options: Sequence[Sequence[Features]],
    right: Sequence[Sequence[bool]],
    *,
    must_choose: bool = False,
    sparse: bool = False,
) -> Features:
    """The log-odds of an option against none are its weighted features.

    Standardising lets a rare feature take a huge weight from a few examples. With `sparse`, each
    is scaled by its size where it is present.
    """
    names = sorted({name for each in options for features in each for name in features})
    none = float(not must_choose)
    width = max(map(len, options))
    x, present, wanted = (np.zeros((len(options), width, *more)) for more in ([len(names)], [], []))
    for n, (each, marks) in enumerate(zip(options, right, strict=True)):
        for m, (features, mark) in enumerate(zip(each, marks, strict=True)):
            x[n, m], present[n, m], wanted[n, m] = [features.get(name, 0.0) for name in names], 1, mark
    rows = x[present > 0]
    if sparse:
        size = np.sqrt((rows**2).sum(axis=0) / np.maximum(1, (rows != 0).sum(axis=0)))
    else:
        size = rows.std(axis=0)
    spread = np.where(size > 0, size, 1)
    x /= spread
    weights, penalty = np.zeros(len(names)), np.diag([_PENALTY * bool(name) + 1e-6 for name in names])

    def loss(weights: NDArray[np.float64]) -> float:
        odds = np.exp((x @ weights).clip(-200, 200)) * present
        chosen = (odds * wanted).sum(axis=1) + ~wanted.any(axis=1)
        return float(np.log((none + odds.sum(axis=1)) / chosen).sum() + weights @ penalty @ weights / 2)

    for _ in range(_STEPS):
        odds = np.exp((x @ weights).clip(-30, 30)) * present
        chances = odds / (none + odds.sum(axis=1, keepdims=True))
        target = odds * wanted / ((odds * wanted).sum(axis=1, keepdims=True) + 1e-30)
        mean = np.einsum("nm,nmf->nf", chances, x)
        gradient = np.einsum("nm,nmf->f", chances - target, x) + penalty @ weights
        curvature = np.tensordot(chances[..., None] * x, x, ((0, 1), (0, 1))) - mean.T @ mean + penalty
        step = np.linalg.solve(curvature, gradient)  # with many options, a whole one can overshoot
        weights = min((weights - step / 2**n for n in range(10)), key=loss)
    return dict(zip(names, (weights / spread).round(3).tolist(), strict=True))
