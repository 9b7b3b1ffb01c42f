import numpy as np
import pytest

from researcher.core.errors import ModelError
from researcher.core.workspace import load_settings
from researcher.models.ollama_embeddings import OllamaEmbedder
from researcher.net.door import Door
from tests.support.servers import Response


def embedder(host, name="nomic-embed-text"):
    settings = load_settings(ollama_host=host)
    return OllamaEmbedder(settings, Door(settings), name)


def test_nomic_gets_its_prefixes(fake_ollama):
    model = embedder(fake_ollama.host)
    passages, query = model.embed_passages(["kiln firing", "payroll dates"]), model.embed_query("kiln")
    assert passages.dtype == query.dtype == np.float32 and (passages @ query).argmax() == 0
    assert [body["input"][0] for body in fake_ollama.bodies("/api/embed")] == [
        "search_document: kiln firing",
        "search_query: kiln",
    ]


def test_the_end_of_an_overlong_text_still_counts(fake_ollama):
    model = embedder(fake_ollama.host)
    rows = model.embed_passages(["payroll", "glaze " * 3000 + "kiln " * 3000, "ledger"])
    assert np.allclose(np.linalg.norm(rows, axis=1), 1)
    assert (rows @ model.embed_query("kiln")).round(1).tolist() == pytest.approx([0, 0.7, 0], abs=0.15)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("embed:cloud", "cloud model"), ("absent", "ollama pull"), ("llama3.2", "not an embed")],
)
def test_a_model_that_cannot_be_used_gets_no_text(fake_ollama, name, cause):
    with pytest.raises(ModelError, match=cause):
        embedder(fake_ollama.host, name).embed_query("kiln")
    assert fake_ollama.bodies("/api/embed") == []


def test_too_few_vectors_are_an_error(fake_ollama):
    fake_ollama.faults["/api/embed"] = Response({"embeddings": [[1.0]]})
    with pytest.raises(ModelError, match="cannot be read"):
        embedder(fake_ollama.host).embed_passages(["one", "two"])


@pytest.mark.ollama
def test_a_real_server_embeds_a_text_longer_than_its_window(real_ollama):
    model = embedder(real_ollama, "all-minilm")
    rows = model.embed_passages(["Wages are paid monthly.", "The kiln is fired at dawn. " * 90, ""])
    assert (rows @ model.embed_query("When is the oven lit?")).argmax() == 1
