"""One built encoder, running in this process."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from researcher.core.call import current_call
from researcher.core.errors import ModelError
from researcher.core.machine import cores
from researcher.models.catalogue import EncoderModel

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read at import

import onnxruntime
from tokenizers import Tokenizer, Truncation

Vectors = NDArray[np.float32]
GRAPH_FILE, TOKENIZER_FILE = "model.onnx", "tokenizer.json"
_GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
_MOST_CHARS_A_TOKEN = 20


def gpu_providers() -> list[str]:
    return [name for name in _GPU_PROVIDERS if name in onnxruntime.get_available_providers()]


class Encoder:
    """Each text runs alone, on one core.

    That needs no padding, and gives it the same result in any company.
    """

    def __init__(self, model: EncoderModel, folder: Path) -> None:
        self.name = model.name
        self._max_tokens = model.max_tokens
        self._pool = ThreadPoolExecutor(cores())
        self._remembered = lru_cache(256)(self._embed_one)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # The graph is built from fused operators already.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        try:
            self._tokenizer = Tokenizer.from_file(folder / TOKENIZER_FILE).compile()
            providers = [*gpu_providers(), "CPUExecutionProvider"]
            self._session = onnxruntime.InferenceSession(folder / GRAPH_FILE, options, providers)
        except Exception as error:  # neither library has a base class for its errors
            raise ModelError(
                f"the {model.purpose} in {folder} is damaged. Delete that folder, then run "
                "`research doctor --fetch`."
            ) from error

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        vectors = self._run(texts)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)

    def embed_query(self, text: str) -> Vectors:
        return self._remembered(text)

    def score(self, pairs: Sequence[tuple[str, str]]) -> Vectors:
        """A row of logits for each pair."""
        return self._run(pairs)

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None))

    def _embed_one(self, text: str) -> Vectors:
        return np.asarray(self.embed_passages([text])[0])

    def _run(self, inputs: Sequence[str | tuple[str, str]]) -> Vectors:
        call = current_call()

        def run(text: str | tuple[str, str]) -> Any:
            call.check()
            return self._run_one(text)

        rows = list((self._pool.map if len(inputs) > 1 else map)(run, inputs))
        return np.array(rows, np.float32) if rows else np.empty((0, 1), np.float32)

    def _run_one(self, text: str | tuple[str, str]) -> Any:
        room = self._max_tokens * _MOST_CHARS_A_TOKEN
        encoding = self._tokenizer.encode(
            text[:room] if isinstance(text, str) else [part[:room] for part in text],
            encode_special_tokens=True,  # a document's "[SEP]" stays text
            padding=None,
            truncation=Truncation(self._max_tokens),
        )
        feed = {"ids": np.array([encoding.ids], np.int32), "types": np.array([encoding.type_ids], np.int32)}
        return self._session.run(None, feed)[0][0]
