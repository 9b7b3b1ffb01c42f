"""Merge our own weights into a built encoder, so that tuning one costs a few megabytes and no download.

An adapter holds, for each matrix of the layers in turn, two thin ones whose product is added to it. It may
also hold a new head, which scores every token. The adapted graph shares the rest with the one it came from.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data, uses_external_data

from researcher.models.bert import quantised

_MATRICES_A_LAYER = 6  # the query's comes first


class BuiltGraph:
    """What `bert.build` wrote, read back."""

    def __init__(self, file: Path) -> None:
        self.model, self._folder = onnx.load(file, load_external_data=False), file.parent
        self.constants = {constant.name: constant for constant in self.model.graph.initializer}
        nodes = list(self.model.graph.node)
        end = 1 + max(n for n, node in enumerate(nodes) if node.op_type == "SkipLayerNormalization")
        self.body, self.head = nodes[:end], nodes[end:]
        self.matrices = [node for node in self.body if node.op_type.endswith("MatMul")]

    def value(self, name: str) -> NDArray[Any]:
        copy = TensorProto()
        copy.CopyFrom(self.constants[name])  # or reading it would pull its bytes into the graph
        return numpy_helper.to_array(copy, str(self._folder))

    def matrix(self, node: onnx.NodeProto) -> NDArray[np.float32]:
        weight = self.value(node.input[1]).astype(np.float32)
        return weight if node.op_type == "MatMul" else weight * self.value(node.input[2])

    def put(self, name: str, value: NDArray[Any]) -> str:
        self.constants[name] = numpy_helper.from_array(value, name)
        return name


def adapt(base: Path, adapter: Path | None, target: Path) -> None:
    """`target` appears whole or not at all. With no adapter, it is only quicker than `base`."""
    graph, own, chance = BuiltGraph(base), np.load(adapter) if adapter else {}, np.random.default_rng(0)
    for n, node in enumerate(graph.matrices if adapter else ()):
        down, up = (own[f"{side}{n}"] * own[f"{side}{n}.scale"] for side in ("down", "up"))
        weight = graph.matrix(node) + down @ up
        if node.op_type == "MatMul":
            graph.put(node.input[1], weight)
        else:
            # The old weights lie on the grid, so plain rounding would undo every small change.
            jitter = (chance.random(weight.shape, np.float32) - 0.5) * graph.value(node.input[2])
            rounded, scale = quantised(weight + jitter)
            graph.put(node.input[1], rounded)
            graph.put(node.input[2], scale)
    if target.parent != base.parent:  # onnxruntime reads no weights from another folder
        for name in list(graph.constants):
            graph.put(name, graph.value(name))
    head = _token_head(graph, own) if "token" in own else graph.head
    body = _for_the_first_token(graph) if head[0].op_type == "Gather" and "token" not in own else graph.body
    _save(graph, [*(each for node in body for each in _unfused(node)), *head], target)


def _unfused(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """On a CPU, the fused operator takes six times as long as these two, and a quarter of the whole."""
    if node.op_type != "SkipLayerNormalization":
        return [node]
    added, [epsilon] = f"{node.output[0]}+", (each.f for each in node.attribute)
    return [
        helper.make_node("Add", node.input[:2], [added]),
        helper.make_node("LayerNormalization", [added, *node.input[2:]], node.output, epsilon=epsilon),
    ]


def _for_the_first_token(graph: BuiltGraph) -> list[onnx.NodeProto]:
    """A classifier reads that token alone, so in the last layer the others are only looked at."""
    query = graph.matrices[-_MATRICES_A_LAYER]
    residual = [node for node in graph.body if node.op_type == "SkipLayerNormalization"][-2]
    first = helper.make_node("Gather", [query.input[0], graph.put("[0]", np.array([0]))], ["opening"], axis=1)
    query.input[0] = residual.input[1] = "opening"
    at = graph.body.index(query)
    return [*graph.body[:at], first, *graph.body[at:]]


def _token_head(graph: BuiltGraph, own: Any) -> list[onnx.NodeProto]:
    """Each token's scores are its own, plus what the first token makes of the whole."""
    state = graph.body[-1].output[0]
    pooler = graph.head[: 1 + max((n for n, x in enumerate(graph.head) if x.op_type == "Tanh"), default=-1)]
    pooler = pooler or [helper.make_node("Gather", [state, graph.put("0", np.array(0))], ["first"], axis=1)]
    for name in ("token", "whole", "bias"):
        graph.put(name, own[name])
    return [
        *pooler,
        helper.make_node("MatMul", [pooler[-1].output[0], "whole"], ["of_whole"]),
        helper.make_node("MatMul", [state, "token"], ["of_tokens"]),
        helper.make_node("Add", ["of_whole", "bias"], ["shared"]),
        helper.make_node("Add", ["of_tokens", "shared"], ["scores"]),  # a batch is one text
    ]


def _save(graph: BuiltGraph, nodes: list[onnx.NodeProto], target: Path) -> None:
    constants = [
        graph.constants[name] for name in sorted({i for x in nodes for i in x.input} & {*graph.constants})
    ]
    weights = target.with_suffix(".weights")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        with Path(scratch, weights.name).open("wb") as file:
            for constant in constants:
                if not uses_external_data(constant) and len(data := constant.raw_data) > 1024:
                    set_external_data(constant, weights.name, file.tell(), len(data))
                    constant.ClearField("raw_data")
                    file.write(data)
        output = helper.make_tensor_value_info(nodes[-1].output[0], TensorProto.FLOAT, None)
        made = helper.make_graph(nodes, target.stem, graph.model.graph.input, [output], constants)
        graph.model.graph.CopyFrom(made)
        Path(scratch, target.name).write_bytes(graph.model.SerializeToString())
        for path in (weights, target):
            Path(scratch, path.name).replace(path)
