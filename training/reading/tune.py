"""Tune one adapter on what `prepare` wrote: python -m training.reading.tune WORK TARGET NAME

The name is skimmer, reader or checker. Each uses one core, so they can run side by side.
An adapter that is in TARGET already is tuned further.
"""

import json
import lzma
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from training.network import Base, Network, descend
from training.reading.line_tuning import LineTuning

Row = dict[str, Any]
_SETTINGS = {
    "skimmer": (32, 1.0, 1e-3),
    "reader": (16, 1.0, 5e-4),
    "checker": (16, 2.0, 6e-4),
}  # rank, epochs, rate
# The contracts ask the same few questions of every file, and would outweigh the rest.
_REPETITIVE, _SHARE_ANSWERED, _SHARE_UNANSWERED = ("terms", "ndas"), 0.4, 0.2
_SCARCE = ("bridge", "chained", "amended")  # drawn twice
_ENTAILMENT, _CLAIM_BATCH, _CLAIM_TOKENS = 1, 16, 400


def tune_lines(name: str, data: Row, base: Base, file: Path) -> None:
    rank, epochs, rate = _SETTINGS[name]

    def is_drawn(question: Row) -> bool:
        share = _SHARE_ANSWERED if question["right"] else _SHARE_UNANSWERED
        return question["source"] not in _REPETITIVE or random.random() < share

    own = [each for each in data["questions"] if each["source"] not in data["held_out"]]
    own += [each for each in own if each["kind"] in _SCARCE]
    order = _passes(lambda: list(filter(is_drawn, own)), epochs)
    LineTuning(data, base, rank, close_up=name == "reader").tune(order, rate, file)


def tune_checker(name: str, data: Row, base: Base, file: Path) -> None:
    rank, epochs, rate = _SETTINGS[name]
    network, ids, claims = Network(base, rank), base.tokens["ids"], data["claims"]

    def log_odds(batch: list[int]) -> torch.Tensor:
        framed = [
            base.framed(ids[2 * n][: _CLAIM_TOKENS - 100], ids[2 * n + 1], _CLAIM_TOKENS) for n in batch
        ]
        states, starts = network.states(framed)
        logits = network.pooled(states[starts]) @ network.fixed["head2"] + network.fixed["head3"]
        return logits[:, _ENTAILMENT] - logits[:, [0, 2]].logsumexp(1)

    def loss(batch: list[int]) -> torch.Tensor:
        wanted = torch.tensor([float(claims[n]["supported"]) for n in batch])
        return torch.nn.functional.binary_cross_entropy_with_logits(log_odds(batch), wanted)

    own = [n for n, claim in enumerate(claims) if not claim["held_out"]]
    order = _passes(lambda: own, epochs)
    batches = [order[start : start + _CLAIM_BATCH] for start in range(0, len(order), _CLAIM_BATCH)]
    descend(network, batches, rate, loss, file)


def _passes(draw: Callable[[], list[Any]], epochs: float) -> list[Any]:
    drawn = [draw() for _ in range(int(epochs) + 1)]
    return [item for each in drawn for item in random.sample(each, len(each))][: int(epochs * len(drawn[0]))]


def main(work: Path, target: Path, name: str) -> None:
    file = target / f"{name}.npz"
    random.seed(file.read_bytes() if file.exists() else 0)  # each round has its own order
    torch.manual_seed(0)
    torch.set_num_threads(1)
    target.mkdir(parents=True, exist_ok=True)
    data = json.loads(lzma.decompress((work / "examples.json.xz").read_bytes()))
    tune = tune_checker if name == "checker" else tune_lines
    tune(name, data, Base(work / f"{name}-base.npz"), file)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
