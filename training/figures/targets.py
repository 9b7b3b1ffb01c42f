"""What is saved for the tuning: each example's tokens, and the stretches of them that it chooses among."""

import json
import lzma
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from researcher.models.encoder import Encoder
from training.base import joined, save_base

Span = tuple[int, int]
WHOLE = (
    0,
    0,
    1,
)  # the opening token. A stretch is its text (1 the first, 2 the second), its start and its end


class Target:
    def __init__(self, first: Sequence[int], second: Sequence[int]) -> None:
        self.saved: dict[str, Any] = {
            "first": list(first),
            "second": list(second),
            "choices": [],
            "marks": [],
        }

    def choose(
        self, stretches: Sequence[tuple[int, ...]], channels: Sequence[int], right: Iterable[int]
    ) -> None:
        """Among some stretches on one channel, or among some channels of one stretch."""
        self.saved["choices"].append([stretches, channels, sorted(right)])

    def mark(self, stretches: Sequence[tuple[int, ...]], channel: int, right: Iterable[int]) -> None:
        self.saved["marks"].append([stretches, [channel], sorted(right)])


def save(
    work: Path, name: str, targets: Iterable[Target], encoder: Encoder, folder: Path, channels: int
) -> None:
    used, count = set(), 0
    with lzma.open(work / f"{name}.jsonl.xz", "wt", preset=2) as file:
        print(json.dumps({"channels": channels}), file=file)
        for target in targets:
            used.update(target.saved["first"], target.saved["second"])
            print(json.dumps(target.saved, separators=(",", ":")), file=file)
            count += 1
    save_base(work / f"{name}-base.npz", encoder, folder, joined([sorted(used)]))
    print(f"{count:,} examples, with {len(used):,} different tokens")
