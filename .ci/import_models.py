"""Import models from the model hub into the Ollama at OLLAMA_HOST, where `ollama pull` can't be used.

With no arguments, imports the two that the tests need. Name `smollm2:1.7b` for the one that benchmarks use.
"""

import sys
from pathlib import Path

import ollama
from huggingface_hub import snapshot_download

MODELS = {
    "smollm2:135m": ("HuggingFaceTB/SmolLM2-135M-Instruct", None),
    "smollm2:1.7b": ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "q4_K_M"),
    "all-minilm:latest": ("sentence-transformers/all-MiniLM-L6-v2", None),
}
FOR_TESTS = ["smollm2:135m", "all-minilm:latest"]
FILES = ["*.json", "vocab.txt", "merges.txt", "model.safetensors"]


def import_model(client: ollama.Client, name: str) -> None:
    repository, quantize = MODELS[name]
    folder = Path(snapshot_download(repository, allow_patterns=FILES))
    digests = {
        path.relative_to(folder).as_posix(): client.create_blob(path)
        for path in folder.rglob("*")
        if path.is_file() and any(path.match(pattern) for pattern in FILES)
    }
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
