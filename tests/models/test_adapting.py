import numpy as np

from researcher.core.workspace import load_settings
from researcher.models.adapting import adapt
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
