import numpy as np
from safetensors.numpy import save_file

from researcher.core.workspace import load_settings
from researcher.models.adapting import adapt
from researcher.models.bert import build
from researcher.models.catalogue import RERANKER
from researcher.models.encoder import GRAPH_FILE, Encoder
from researcher.models.encoders import ADAPTERS
from researcher.models.line_model import LineModel
from researcher.resources import Resources


def test_a_graph_adapted_outside_a_read_only_cache_judges_alike(tmp_path):
    encoders = Resources(load_settings()).encoders
    readings = [("When is the gate locked?", ["Yard rules:", "The gate is locked at dusk."])]
    [[_, usual]] = encoders.skimmer.judge(readings)
    folder, elsewhere = encoders.folder(RERANKER), tmp_path / "skimmer.onnx"
    adapt(folder / GRAPH_FILE, ADAPTERS / "skimmer.npz", elsewhere)
    [[_, moved]] = LineModel(Encoder(RERANKER, folder, str(elsewhere))).judge(readings)
    assert moved.span == usual.span and np.isclose(moved.answers, usual.answers)


def test_whoever_may_read_a_built_graph_may_read_its_weights(tmp_path):
    tables = [f"{name}_embeddings.weight" for name in ("word", "position", "token_type")]
    names = [*tables, "LayerNorm.weight", "LayerNorm.bias"]
    weights, config, graph = (tmp_path / name for name in ("published", "config.json", GRAPH_FILE))
    save_file({f"embeddings.{name}": np.ones((32, 32), np.float32) for name in names}, weights)
    config.write_text('{"model_type": "bert", "layer_norm_eps": 1e-12, "num_hidden_layers": 0}')
    build(weights, config, graph, int8=True)
    assert graph.with_suffix(".weights").stat().st_mode == graph.stat().st_mode
