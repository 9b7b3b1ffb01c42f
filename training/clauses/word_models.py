"""Logistic regression on words and pairs of words, in the form that `researcher.clauses.wording` reads."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from training.clauses.corpus import FOLDS, UNKNOWN

_LEAST_DOCUMENTS = 4  # that have a feature, so that no name of a party is one
_FREEDOM = 10.0  # the inverse of the penalty
_LEVELS = 60  # of a weight, on each side of zero: most are then zero, and the file compresses well


def matrix(documents: Sequence[Sequence[set[str]]]) -> tuple[list[str], Any, Any]:
    held = Counter(feature for lines in documents for feature in set().union(*lines))
    names = sorted(feature for feature, count in held.items() if count >= _LEAST_DOCUMENTS)
    column = {name: n for n, name in enumerate(names)}
    rows = [sorted(column[x] for x in line if x in column) for lines in documents for line in lines]
    columns = np.concatenate(rows).astype(np.int32)
    rarity = (1 + np.log(len(rows) / np.bincount(columns))).astype(np.float32)
    x = csr_matrix((rarity[columns], columns, np.cumsum([0, *map(len, rows)])), (len(rows), len(names)))
    return names, rarity, normalize(x)


def fit(x: Any, marks: Any, worth: Any) -> tuple[Any, Any]:
    """One model for each column of marks."""

    def fit_one(column: Any) -> Any:
        if len(set(column[known := column != UNKNOWN])) < 2:
            return np.append(np.zeros(x.shape[1]), -10)
        # Halfway to weighing the two sides alike, or a rare kind's words would learn next to nothing.
        tilt = float(((column == 0).sum() / (column == 1).sum()) ** 0.5)
        model = LogisticRegression(C=_FREEDOM, solver="liblinear", dual=True, class_weight={1: tilt}, tol=0.1)
        model.set_params(random_state=0).fit(x[known], column[known], worth[known])
        return np.append(model.coef_[0], model.intercept_)

    weights = np.array(Parallel(-1)(map(delayed(fit_one), marks.T))).T
    return weights[:-1], weights[-1]


def fit_and_save(file: Path, texts: Sequence[set[str]], marks: Any) -> None:
    """It prints how often each mark is right, with a fifth of the texts left out in turn."""
    names, rarity, x = matrix([[each] for each in texts])
    folds, worth, right = np.arange(len(texts)) % FOLDS, np.ones(len(texts)), np.zeros(marks.shape, bool)
    for fold in range(FOLDS):
        weights, bias = fit(x[folds != fold], marks[folds != fold], worth[folds != fold])
        right[folds == fold] = (x[folds == fold] @ weights + bias > 0) == marks[folds == fold]
    print(f"{file.stem}: of yeses {right[marks == 1].mean():.3f}, of noes {right[marks == 0].mean():.3f}")
    save(file, names, rarity, *fit(x, marks, worth))


def save(file: Path, names: list[str], rarity: Any, weights: Any, bias: Any) -> None:
    scale = (np.abs(weights).max(axis=0) / _LEVELS + 1e-9).astype(np.float32)
    np.savez_compressed(
        file,
        features=np.frombuffer("\n".join(names).encode(), np.uint8),
        rarity=rarity,
        weights=np.round(weights / scale).astype(np.int8),
        scale=scale,
        bias=bias.astype(np.float32),
    )
