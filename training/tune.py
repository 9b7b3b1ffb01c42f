"""Tune an adapter for the embedder on what was prepared: python -m training.tune WORK TARGET NAME"""

import json
import random
import sys
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.network import Base, Network, descend

_RANK, _EPOCHS, _RATE, _BATCH = 24, 5, 2e-3, 32
_MOST_TOKENS = 512


def main(work: Path, target: Path, name: str) -> None:
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    data, base = json.loads((work / f"{name}.json").read_text()), Base(work / f"{name}-base.npz")
    network, ids, targets = Network(base, _RANK), base.tokens["ids"], data["targets"]
    head, shape = network.head, (len(network.fixed["gain"]), data["channels"])
    for part, value in {
        "token": torch.zeros(shape),
        "whole": torch.zeros(shape),
        "bias": torch.full(shape[1:], data.get("bias", 0.0)),
    }.items():
        head[part] = nn.Parameter(value)

    def loss(batch: list[int]) -> Tensor:
        framed = [base.framed(ids[2 * n], ids[2 * n + 1], _MOST_TOKENS) for n in batch]
        states, starts = network.states(framed)
        shared = states[starts] @ head["whole"] + head["bias"]
        own = (states @ head["token"]).split([len(tokens) for tokens, _ in framed])
        lost = [_loss(x + y, targets[n]) for x, y, n in zip(own, shared, batch, strict=True)]
        return torch.stack(lost).mean()

    shuffled = (n for _ in range(_EPOCHS) for n in random.sample(range(len(targets)), len(targets)))
    order = data.get("order") or list(shuffled)
    batches = [order[start : start + _BATCH] for start in range(0, len(order), _BATCH)]
    (target / f"{name}.npz").unlink(missing_ok=True)
    descend(network, batches, _RATE, loss, target / f"{name}.npz")


def _loss(scores: Tensor, target: dict[str, Any]) -> Tensor:
    whole = scores.mean(0)
    among = [(whole[channels], right) for channels, right in target["choices"]]
    among += [(scores[tokens, channel], right) for channel, tokens, right in target["points"]]
    # Smoothed, since its chances are weighed against what a search finds, and must not be certainties.
    lost = [functional.cross_entropy(x, torch.tensor(right), label_smoothing=0.02) for x, right in among]
    lost += [
        functional.binary_cross_entropy_with_logits(
            scores[tokens, channel], torch.tensor(inside).float(), reduction="sum"
        )
        / 3
        for channel, tokens, inside in target["marks"]
    ]
    if "labels" in target:  # any number of which may hold
        channels, holds = target["labels"]
        wanted = torch.tensor(holds).float()
        lost.append(functional.binary_cross_entropy_with_logits(whole[channels], wanted, reduction="sum"))
    return torch.stack(lost).sum()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
