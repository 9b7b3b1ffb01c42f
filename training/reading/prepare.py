"""Write what `tune` needs into a folder: python -m training.reading.prepare WORK BENCH_TRAIN

`tune` then needs nothing but torch and numpy.
"""

import json
import lzma
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from researcher.core.workspace import load_settings
from researcher.models.adapting import BuiltGraph
from researcher.models.catalogue import ENTAILER, READER, RERANKER
from researcher.models.encoder import GRAPH_FILE, Encoder
from researcher.models.line_model import LineModel
from researcher.resources import Resources
from training.reading.claims import claims
from training.reading.examples import Examples
from training.reading.organisations import FOR_THE_DECISION, for_tuning


def main(work: Path, public: Path) -> None:
    examples = Examples()
    for name in (*for_tuning(), *FOR_THE_DECISION):
        examples.add_organisation(name, work / "home")
    for name in ("terms", "ndas", "figures"):
        examples.add_public(public / name)
    checked = claims() + examples.verdicts
    texts = list(examples.texts)
    data = {"texts": texts, "passages": examples.passages, "lines": examples.lines}
    data |= {"questions": examples.questions, "claims": checked, "held_out": FOR_THE_DECISION}
    (work / "examples.json.xz").write_bytes(lzma.compress(json.dumps(data).encode(), preset=1))
    encoders = Resources(load_settings()).encoders
    for name, model in {"skimmer": RERANKER, "reader": READER, "checker": ENTAILER}.items():
        encoders.fetch(model)
        encoder = Encoder(model, encoders.folder(model))
        if name == "checker":
            tokens = _joined(
                [
                    encoder.token_ids(" ".join(c[part].split()))
                    for c in checked
                    for part in ("evidence", "claim")
                ]
            )
        else:
            ids, starts, ends = zip(*map(LineModel(encoder).tokens, texts), strict=True)
            tokens = _joined(ids) | {"starts": _joined(starts)["ids"], "ends": _joined(ends)["ids"]}
        opening, middle, closing, second_type = encoder.frame()
        tokens |= {"opening": opening, "middle": middle, "closing": closing, "second_type": second_type}
        used = np.unique([*tokens["ids"], *opening, *middle, *closing])
        np.savez_compressed(work / f"{name}-base.npz", **tokens, **_weights(encoders.folder(model), used))


def _joined(lists: Sequence[Sequence[int]]) -> dict[str, Any]:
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


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
