"""Write what tuning the spotter needs: python -m training.clauses.prepare_spotter WORK

Its examples are the labelled lines, and those that the word model would take for them.
"""

import json
import pickle
import random
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np

from researcher.clauses.kinds import ALIAS, DELETES, KINDS, LABELS, MARKS
from researcher.clauses.spotter import Spotter, shortlist
from researcher.core.workspace import load_settings
from researcher.models.catalogue import EMBEDDER
from researcher.models.pieces import Tokens
from researcher.resources import Resources
from training.base import joined, save_base
from training.clauses.corpus import FOR_THE_DECISION, UNKNOWN, Contract

_EPOCHS = 4
_MISLEADING = 0.4  # of the wrongly shortlisted lines, the share that an epoch reads, the likeliest most often


def main(work: Path) -> None:
    chance, encoders = random.Random(0), Resources(load_settings()).encoders
    spotter, (opening, middle, _, _) = Spotter(encoders.general), encoders.general.frame()
    texts, targets, order = [], [], []
    for contract, scores in zip(*pickle.loads((work / "contracts.pickle").read_bytes()), strict=True):
        if contract.fold == FOR_THE_DECISION:
            continue
        known = [
            LABELS[name] for name in (*KINDS, DELETES) if (contract.marks[:, LABELS[name]] != UNKNOWN).any()
        ]
        listed = {n for column in known for n in shortlist(scores[:, column])}
        for n, line in enumerate(contract.lines):
            is_labelled = (contract.marks[n] == 1).any()
            if is_labelled or n in listed:
                context, tokens = spotter.tokens(line)
                share = 1 if is_labelled else min(1, _MISLEADING * np.exp(scores[n, known].max() / 2 + 1))
                order += [
                    (epoch, chance.random(), len(targets))
                    for epoch in range(_EPOCHS)
                    if chance.random() < share
                ]
                texts += [context, tokens.ids]
                targets.append(_targets(contract, n, tokens, len(opening) + len(context) + len(middle)))
    data = {"channels": len(LABELS) + len(MARKS), "targets": targets, "order": [n for *_, n in sorted(order)]}
    data["bias"] = -4.0  # to start from: most labels hold of few lines
    print(
        len(targets),
        "lines;",
        sum(len(texts[2 * n]) + len(texts[2 * n + 1]) for n in data["order"]),
        "tokens",
    )
    (work / "spotter.json").write_text(json.dumps(data))
    save_base(work / "spotter-base.npz", encoders.general, encoders.folder(EMBEDDER), joined(texts))


def _targets(contract: Contract, n: int, tokens: Tokens, start: int) -> dict[str, Any]:
    own, text = contract.marks[n], contract.lines[n].plain
    marks = []
    for name, channel in MARKS.items():
        if own[LABELS["parties" if name == ALIAS else name]] == 1:
            spans = [x for words in contract.labels.values[name] for x in _places(words, text, name)]
            # A term may have no length at all. Another value that wasn't found is only unknown.
            if spans or (name in ("term", "start") and not contract.labels.values[name]):
                inside = [any(a <= begins < b for a, b in spans) for begins in tokens.starts]
                marks.append((channel, list(range(start, start + len(inside))), inside))
    known = np.flatnonzero(own != UNKNOWN)
    return {"choices": [], "points": [], "marks": marks, "labels": (known.tolist(), own[known].tolist())}


def _places(words: str, text: str, mark: str) -> list[tuple[int, int]]:
    before = "(?<=[\"“'‘])" if mark == ALIAS else r"(?<!\w)"
    found = re.finditer(before + r"\s*".join(map(re.escape, words.split())) + r"(?!\w)", text, re.IGNORECASE)
    spans = [each.span() for each in found]
    return spans if mark in ("law", "renewal", "renewal_notice") else spans[:1]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
