"""Import models from the model hub into the Ollama at OLLAMA_HOST, where `ollama pull` can't be used.

With no arguments, imports the two that the tests need. Name `smollm2:1.7b` for the one that benchmarks use.
"""

import sys

import ollama
from huggingface_hub import hf_hub_download

COMMON = [
    "config.json",
    "model.safetensors",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
]
CHAT = [*COMMON, "generation_config.json"]
EMBEDDER = [*COMMON, "modules.json", "1_Pooling/config.json", "sentence_bert_config.json"]
MODELS = {
    "smollm2:135m": ("HuggingFaceTB/SmolLM2-135M-Instruct", CHAT, None),
    "smollm2:1.7b": ("HuggingFaceTB/SmolLM2-1.7B-Instruct", CHAT, "q4_K_M"),
    "all-minilm:latest": ("sentence-transformers/all-MiniLM-L6-v2", EMBEDDER, None),
}
FOR_TESTS = ["smollm2:135m", "all-minilm:latest"]


def import_model(client: ollama.Client, name: str) -> None:
    """The files are named one by one, since a mirror of the hub may not list them."""
    repository, files, quantize = MODELS[name]
    digests = {file: client.create_blob(hf_hub_download(repository, file)) for file in files}
    client.create(name, files=digests, quantize=quantize)


def main(names: list[str]) -> None:
    client = ollama.Client(trust_env=False)
    installed = {model.model for model in client.list().models}
    for name in names:
        if name not in installed:
            import_model(client, name)
        print(f"{name} is ready")


if __name__ == "__main__":
    main(sys.argv[1:] or FOR_TESTS)
