"""Tune `picker` or `formulas`, on a GPU if there is one: python -m training.figures.tune WORK TARGET NAME"""

import json
import lzma
import random
import sys
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.network import Base, PaddedNetwork, descend

_RANK, _EPOCHS, _RATE = 32, 2, 1.5e-3
_BATCH = 128 if torch.cuda.is_available() else 32
_SMOOTHING = 0.01  # its chances are weighed against one another's, and must not be certainties
Example = tuple[Any, int, Any]  # its tokens, where its second text begins, and its options


def main(work: Path, target: Path, name: str, epochs: int = _EPOCHS) -> None:
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    base = Base(work / f"{name}-base.npz")
    frame = [base.stored[part].tolist() for part in ("opening", "middle", "closing")]
    with lzma.open(work / f"{name}.jsonl.xz", "rt") as file, Pool() as pool:
        channels = json.loads(next(file))["channels"]
        examples = pool.starmap(_example, ((line, frame) for line in file), 500)
    network = PaddedNetwork(base, _RANK)
    width = len(network.fixed["gain"])
    for part, shape in {"token": (width, channels), "whole": (width, channels), "bias": (channels,)}.items():
        network.head[part] = nn.Parameter(torch.zeros(shape))
    network.to(network.device)
    batches = [batch for _ in range(epochs) for batch in _batches(examples)]
    descend(
        network, batches, _RATE, lambda batch: _loss(network, batch), target / f"{name}.npz", every=4 * _BATCH
    )


def _example(line: str, frame: list[list[int]]) -> Example:
    """An option is its start, end and channel, its group (-1 for a mark), and whether it is right."""
    saved, (opening, middle, closing) = json.loads(line), frame
    offsets = 0, len(opening), len(opening) + len(saved["first"]) + len(middle)
    groups = [*enumerate(saved["choices"]), *((-1, each) for each in saved["marks"])]
    options = [
        (offsets[text] + start, offsets[text] + end, channel, group, n in right)
        for group, (stretches, channels, right) in groups
        for n, ((text, start, end), channel) in enumerate((x, y) for x in stretches for y in channels)
    ]
    ids = [*opening, *saved["first"], *middle, *saved["second"], *closing]
    return np.array(ids, np.int32), offsets[2], np.array(options, np.int16).reshape(-1, 5)


def _batches(examples: list[Example]) -> list[list[Example]]:
    """Each of about one length, so that little is padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda each: len(each[0]) * random.uniform(0.8, 1.2)):
        if len(batches[-1]) >= min(_BATCH, 100 * _BATCH // len(example[0])):
            batches.append([])
        batches[-1].append(example)
    return random.sample(batches, len(batches))


def _loss(network: PaddedNetwork, batch: list[Example]) -> Tensor:
    states, head = network.padded([(ids, second) for ids, second, _ in batch]), network.head
    scores = states @ head["token"] + (network.pooled(states[:, 0]) @ head["whole"] + head["bias"])[:, None]
    owners = np.repeat(np.arange(len(batch)), [len(each[2]) for each in batch])
    options = np.concatenate([each[2] for each in batch]).astype(np.int64)
    is_mark = options[:, 3] < 0
    numbered = np.unique((owners * 2**15 + options[:, 3])[~is_mark], return_inverse=True)[1]

    def scored(chosen: Any) -> tuple[Tensor, Tensor]:
        columns = torch.from_numpy(np.vstack([owners[chosen], options[chosen].T])).to(network.device)
        owner, start, end, channel, _, right = columns
        return (sums[owner, end, channel] - sums[owner, start, channel]) / (end - start).clamp(
            1
        ), right.float()

    sums = functional.pad(scores.cumsum(1), (0, 0, 1, 0))
    logits, right = scored(is_mark)
    lost = functional.binary_cross_entropy_with_logits(logits, right, reduction="sum")
    logits, right = scored(~is_mark)
    groups, zeros = torch.from_numpy(numbered).to(network.device), logits.new_zeros(numbered.max() + 1)
    odds = logits.clamp(-30, 30).exp()
    total, chosen, summed, count = (
        zeros.index_add(0, groups, x) for x in (odds, odds * right, logits, right * 0 + 1)
    )
    lost = lost + (total.log() - (1 - _SMOOTHING) * chosen.log() - _SMOOTHING * summed / count).sum()
    return lost / len(batch)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], *map(int, sys.argv[4:]))
