"""Write an encoder's weights, and texts as its tokens, in the form that `training.network.Base` reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from researcher.models.adapting import BuiltGraph
from researcher.models.encoder import GRAPH_FILE, Encoder


def save_base(file: Path, encoder: Encoder, folder: Path, tokens: dict[str, Any]) -> None:
    opening, middle, closing, second_type = encoder.frame()
    tokens = tokens | {"opening": opening, "middle": middle, "closing": closing, "second_type": second_type}
    used = np.unique([*tokens["ids"], *opening, *middle, *closing])
    np.savez_compressed(file, **tokens, **_weights(folder, used))


def joined(lists: Sequence[Sequence[int]]) -> dict[str, Any]:
    flat = np.array([item for each in lists for item in each], np.uint16)
    return {"ids": flat, "lengths": np.array(list(map(len, lists)), np.uint16)}


def _weights(folder: Path, used: Any) -> dict[str, Any]:
    """As they run, in seven bits, so that the tuning makes up for the rounding. Unused words are left out."""
    graph = BuiltGraph(folder / GRAPH_FILE)
    words, *rest = map(graph.value, graph.body[0].input[2:])
    scale = np.abs(words[used]).max(axis=1, keepdims=True) / 127
    found = {"used": used, "words": np.round(words[used] / scale).astype(np.int8), "words.scale": scale}
    found |= dict(zip(("positions", "types", "gain", "shift"), rest, strict=True))
    found["epsilon"] = graph.body[0].attribute[0].f
    for n, node in enumerate(graph.matrices):
        found |= {f"{name}{n}": graph.value(node.input[i]) for name, i in (("w", 1), ("s", 2), ("b", 4))}
    for n, node in enumerate(x for x in graph.body if x.op_type == "SkipLayerNormalization"):
        found |= {f"gain{n}": graph.value(node.input[2]), f"shift{n}": graph.value(node.input[3])}
    dense = [node for node in graph.head if node.op_type in ("MatMul", "Add")]
    return found | {f"head{n}": graph.value(node.input[1]) for n, node in enumerate(dense)}
