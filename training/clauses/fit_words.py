"""Fit the two word models: python -m training.clauses.fit_words WORK PUBLIC

It leaves the contracts in WORK, with each line's scores from a fit that left its fold out.
"""

import pickle
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from researcher.clauses.kinds import KINDS, LABELS
from researcher.clauses.wording import LINES_FILE, OPENINGS_FILE, line_features, opening_features
from training.clauses.corpus import CONTRACT_TITLE, FOLDS, UNKNOWN, Contract, contracts, passages_of, unpacked
from training.clauses.families import families_to_fit
from training.clauses.word_models import fit, fit_and_save, matrix, save
from training.labels import FOLDER, UNSEEN

_WRITTEN_WEIGHT = 3  # of a line of ours, since short contracts are so few of all the lines


def main(work: Path, sets: Path) -> None:
    found = contracts(work, sets)
    features = [[line_features(line, n) for n, line in enumerate(each.lines)] for each in found]
    names, rarity, x = matrix(features)
    marks = np.concatenate([each.marks for each in found])
    folds = np.repeat([each.fold for each in found], [len(each.lines) for each in found])
    worth = np.repeat(
        [_WRITTEN_WEIGHT if x.source == "written" else 1 for x in found], [len(x.lines) for x in found]
    )
    scores = np.zeros(marks.shape, np.float32)
    for fold in range(FOLDS):
        weights, bias = fit(x[folds != fold], marks[folds != fold], worth[folds != fold])
        scores[folds == fold] = x[folds == fold] @ weights + bias
    save(LINES_FILE, names, rarity, *fit(x, marks, worth))
    own = np.split(scores, np.cumsum([len(each.lines) for each in found])[:-1])
    (work / "contracts.pickle").write_bytes(pickle.dumps((found, own)))
    _report(found, own)
    _fit_openings(found, work, sets)


def _report(found: list[Contract], scores: list[Any]) -> None:
    for kind, n in ((kind, LABELS[kind]) for kind in KINDS):
        known = [
            (x.marks[:, n], own[:, n])
            for x, own in zip(found, scores, strict=True)
            if x.source != "written" and (x.marks[:, n] != UNKNOWN).any()
        ]
        right = np.mean([(own.max() > 0) == (marks == 1).any() for marks, own in known])
        ranked = [marks[np.argsort(-own)] for marks, own in known if (marks == 1).any()]
        among = (f"{np.mean([(each[:k] == 1).any() for each in ranked]):.2f}" for k in (1, 5))
        print(
            f"{kind}: there or not {right:.2f}; in {len(ranked)}, among the best 1 and 5: {' '.join(among)}"
        )


def _fit_openings(found: list[Contract], work: Path, sets: Path) -> None:
    texts = [(_opening([line.source for line in each.lines]), True) for each in found]
    for file in sorted(FOLDER.glob("*/docs/**/*.*")):
        if UNSEEN not in file.parts and (passages := passages_of(file)):
            texts.append((_opening(passages), bool(CONTRACT_TITLE.search(passages[0].title))))
    for family in families_to_fit():  # short rules and notices, which are no contracts for being short
        for text in family.documents.values() if family.name.startswith(("r-", "w-")) else ():
            if not CONTRACT_TITLE.search(title := text.strip().partition("\n")[0]):
                texts.append((f"{title}\n{text}", False))
    reports = random.Random(0).sample(sorted(unpacked(work, sets, "figures").iterdir()), 150)
    texts += [(_opening(passages_of(file)), False) for file in reports]
    marks = np.array([[label] for _, label in texts], np.int8)
    fit_and_save(OPENINGS_FILE, [opening_features(text) for text, _ in texts], marks)


def _opening(passages: Sequence[Any]) -> str:
    return "\n".join([passages[0].title, *dict.fromkeys(each.text for each in passages)])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
