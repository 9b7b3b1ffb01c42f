"""One built encoder, running in this process."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from researcher.core.call import current_call
from researcher.core.errors import ModelError
from researcher.core.machine import cores
from researcher.models.catalogue import EncoderModel

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read at import

import onnxruntime
from tokenizers import Tokenizer, Truncation

T = TypeVar("T")
Vectors = NDArray[np.float32]
GRAPH_FILE, TOKENIZER_FILE = "model.onnx", "tokenizer.json"
_GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
_MOST_CHARS_A_TOKEN = 20


def gpu_providers() -> list[str]:
    return [name for name in _GPU_PROVIDERS if name in onnxruntime.get_available_providers()]


@cache
def _tokenizer_in(folder: Path) -> Any:
    """A model's adapters all share it."""
    return Tokenizer.from_file(folder / TOKENIZER_FILE).compile()


class Encoder:
    """Each text runs alone, on one core.

    That needs no padding, and gives it the same result in any company.
    """

    def __init__(self, model: EncoderModel, folder: Path, graph: str = GRAPH_FILE) -> None:
        self.name = model.name
        self._max_tokens = model.max_tokens
        self._pool = ThreadPoolExecutor(cores())
        self._remembered = lru_cache(256)(self._embed_one)
        self._scored = lru_cache(128)(self._infer)  # the route and the answer read the same passages
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # The graph is built from fused operators already.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        try:
            self._tokenizer = _tokenizer_in(folder)
            providers = [*gpu_providers(), "CPUExecutionProvider"]
            self._session = onnxruntime.InferenceSession(folder / graph, options, providers)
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

    def score_tokens(
        self, pairs: Sequence[tuple[list[int], list[int]]], most: int
    ) -> list[tuple[Vectors, Vectors]]:
        """For each pair of texts, the scores of the opening token and those of the second text's."""
        opening, middle, closing, second_type = self.frame()

        def run(pair: tuple[list[int], list[int]]) -> tuple[Vectors, Vectors]:
            first = [*opening, *pair[0], *middle]
            second = [*pair[1][: most - len(first) - len(closing)], *closing]
            scores = self._scored((*first, *second), (0,) * len(first) + (second_type,) * len(second))
            return scores[0], scores[len(first) : -len(closing)]

        return self._map(run, pairs)

    def score_both(self, first: list[int], second: list[int]) -> tuple[Vectors, tuple[int, int]]:
        """The scores of every token of a pair of texts, and where each text begins."""
        opening, middle, closing, second_type = self.frame()
        head, tail = [*opening, *first, *middle], [*second, *closing]
        scores = self._infer([*head, *tail], [0] * len(head) + [second_type] * len(tail))
        return scores, (len(opening), len(head))

    def score_pairs(
        self, pairs: Sequence[tuple[list[int], list[int]]]
    ) -> list[tuple[Vectors, tuple[int, int]]]:
        return self._map(lambda pair: self.score_both(*pair), pairs)

    def frame(self) -> tuple[list[int], list[int], list[int], int]:
        """The tokens before, between and after two texts, and the second's type."""
        pair, [word] = self._tokenizer.encode(["a", "a"], padding=None, truncation=None), self.token_ids("a")
        ids = list(pair.ids)
        first, second = (n for n, id in enumerate(ids) if id == word)
        return ids[:first], ids[first + 1 : second], ids[second + 1 :], pair.type_ids[second]

    def token_ids(self, text: str) -> list[int]:
        plain = {"add_special_tokens": False, "encode_special_tokens": True}
        return list(self._tokenizer.encode(text, padding=None, truncation=None, **plain).ids)

    def count_tokens(self, text: str) -> int:
        return len(self.token_ids(text))

    def _embed_one(self, text: str) -> Vectors:
        return np.asarray(self.embed_passages([text])[0])

    def _run(self, inputs: Sequence[str | tuple[str, str]]) -> Vectors:
        rows = self._map(self._run_one, inputs)
        return np.array(rows, np.float32) if rows else np.empty((0, 1), np.float32)

    def _map(self, work: Callable[[Any], T], inputs: Sequence[object]) -> list[T]:
        call = current_call()

        def unless_cancelled(item: object) -> T:
            call.check()
            return work(item)

        return list((self._pool.map if len(inputs) > 1 else map)(unless_cancelled, inputs))

    def _run_one(self, text: str | tuple[str, str]) -> Any:
        room = self._max_tokens * _MOST_CHARS_A_TOKEN
        encoding = self._tokenizer.encode(
            text[:room] if isinstance(text, str) else [part[:room] for part in text],
            encode_special_tokens=True,  # a document's "[SEP]" stays text
            padding=None,
            truncation=Truncation(self._max_tokens),
        )
        return self._infer(encoding.ids, encoding.type_ids)

    def _infer(self, ids: Sequence[int], types: Sequence[int]) -> Any:
        feed = {"ids": np.array([ids], np.int32), "types": np.array([types], np.int32)}
        return self._session.run(None, feed)[0][0]
