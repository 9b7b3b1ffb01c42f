"""Turn a BERT's or RoBERTa's published weights into an ONNX graph of onnxruntime's fused operators.

The graph takes `ids` and `types` of one length, with no padding and so no mask. It gives the mean of the
last layer, or the logits of a classifier or of a span's ends when the weights have those.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_FUSED = "com.microsoft"
_LEVELS = 63  # seven bits: with eight, sums overflow on processors that lack VNNI


def build(weights: Path, config: Path, target: Path, *, int8: bool) -> None:
    with safe_open(weights, "np") as tensors:
        graph = _Graph(tensors, json.loads(config.read_bytes()), int8)
        output = graph.head(graph.layers(graph.embeddings()))
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT32, ["b", "n"]) for name in ("ids", "types")]
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, target.stem, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=9,
    )
    # Weights in a file of their own are mapped into memory, not parsed, which shortens every start.
    own_file = target.with_suffix(".weights")
    onnx.save_model(model, target, save_as_external_data=True, location=own_file.name)
    shutil.copymode(target, own_file)  # onnx makes it its owner's alone, and a cache may be shared


def quantised(weight: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """With a scale for each column."""
    scale = np.maximum(np.abs(weight).max(axis=0), 1e-9) / _LEVELS
    return np.round(weight / scale).astype(np.int8), scale


class _Graph:
    def __init__(self, tensors: Any, config: dict[str, Any], int8: bool) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._tensors, self._config, self._int8 = tensors, config, int8
        names = tensors.keys()
        self._names = {name.removeprefix(f"{config['model_type']}."): name for name in names}

    def embeddings(self) -> str:
        positions = self._tensor("embeddings.position_embeddings.weight")
        types = self._tensor("embeddings.token_type_embeddings.weight")
        if self._config["model_type"] == "roberta":
            positions, types = positions[2:], np.repeat(types, 2, axis=0)
        tables = (self._tensor("embeddings.word_embeddings.weight"), positions, types)
        inputs = ["ids", "types", *map(self._constant, tables), *self._norm("embeddings")]
        state = self._node("EmbedLayerNormalization", inputs, _FUSED, epsilon=self._config["layer_norm_eps"])
        self.nodes[-1].output.append("unused_mask")
        return state

    def layers(self, state: str) -> str:
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            parts = [
                self._dense(state, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")
            ]
            heads = self._config["num_attention_heads"]
            attended = self._node("MultiHeadAttention", parts, _FUSED, num_heads=heads)
            state = self._residual(attended, state, f"{layer}.attention.output")
            widened = self._node("Gelu", [self._dense(state, f"{layer}.intermediate.dense")], _FUSED)
            state = self._residual(widened, state, f"{layer}.output")
        return state

    def head(self, state: str) -> str:
        for pooler, classifier in (
            ("pooler.dense", "classifier"),
            ("classifier.dense", "classifier.out_proj"),
        ):
            if f"{classifier}.weight" in self._names:
                first = self._node("Gather", [state, self._constant(np.array(0))], axis=1)
                pooled = self._node("Tanh", [self._exact_dense(first, pooler)])
                return self._exact_dense(pooled, classifier)
        if "qa_outputs.weight" in self._names:
            return self._exact_dense(state, "qa_outputs")
        return self._node("ReduceMean", [state], axes=[1], keepdims=0)

    def _residual(self, source: str, skipped: str, name: str) -> str:
        inputs = [self._dense(source, f"{name}.dense"), skipped, *self._norm(name)]
        return self._node("SkipLayerNormalization", inputs, _FUSED, epsilon=self._config["layer_norm_eps"])

    def _dense(self, source: str, name: str) -> str:
        if not self._int8:
            return self._exact_dense(source, name)
        weight, scale = quantised(self._tensor(f"{name}.weight").T)
        inputs = [source, self._constant(weight), self._constant(scale), "", self._stored(f"{name}.bias")]
        return self._node("DynamicQuantizeMatMul", inputs, _FUSED)

    def _exact_dense(self, source: str, name: str) -> str:
        product = self._node("MatMul", [source, self._constant(self._tensor(f"{name}.weight").T)])
        return self._node("Add", [product, self._stored(f"{name}.bias")])

    def _norm(self, name: str) -> list[str]:
        return [self._stored(f"{name}.LayerNorm.{part}") for part in ("weight", "bias")]

    def _tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._tensors.get_tensor(self._names[name]), np.float32)

    def _stored(self, name: str) -> str:
        return self._constant(self._tensor(name))

    def _constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def _node(self, operator: str, inputs: list[str], domain: str = "", **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output
