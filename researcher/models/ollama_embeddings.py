"""Embeddings from a model in Ollama."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from researcher.core.settings import Settings
from researcher.models.ollama import Ollama
from researcher.net.deadline import Deadline
from researcher.net.door import Door
from researcher.net.faults import Fault, unreadable
from researcher.net.http import request_json

Vectors = NDArray[np.float32]
_BATCH = 16
# What a model was trained to see before a query, and before a passage. Ollama adds neither.
_PREFIXES = {"nomic-embed-text": ("search_query: ", "search_document: ")}


@dataclass(frozen=True, slots=True)
class _Reply:
    embeddings: list[list[float]]


class OllamaEmbedder:
    def __init__(self, settings: Settings, door: Door, name: str) -> None:
        self.name = name
        self._settings = settings
        self._door = door
        self._server = Ollama(settings, door)
        self._checked = False
        prefixes = (pair for family, pair in _PREFIXES.items() if family in name.lower())
        self._query_prefix, self._passage_prefix = next(prefixes, ("", ""))

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each."""
        return self._embed(texts, self._passage_prefix) if texts else np.zeros((0, 0), np.float32)

    def embed_query(self, text: str) -> Vectors:
        vector: Vectors = self._embed([text], self._query_prefix)[0]
        return vector

    def _embed(self, texts: Sequence[str], prefix: str) -> Vectors:
        try:
            if not self._checked:
                self._server.card(self.name, "embedding")
                self._checked = True
            starts = range(0, len(texts), _BATCH)
            return np.concatenate([self._whole(texts[start : start + _BATCH], prefix) for start in starts])
        except Fault as fault:
            raise self._server.explained(fault, self.name) from fault

    def _whole(self, texts: Sequence[str], prefix: str) -> Vectors:
        """A text too long for the model is the mean of its halves, where Ollama would drop its end."""
        try:
            return self._request([prefix + text or " " for text in texts])
        except Fault as fault:
            if fault.status != 400 or "length" not in str(fault) or max(map(len, texts)) < 16:
                raise
        if len(texts) > 1:
            middle = len(texts) // 2
            return np.concatenate([self._whole(part, prefix) for part in (texts[:middle], texts[middle:])])
        text = texts[0]
        space = text.rfind(" ", len(text) // 4, len(text) // 2)
        middle = space if space > 0 else len(text) // 2
        return _unit(self._whole([text[:middle], text[middle:]], prefix).mean(axis=0, keepdims=True))

    def _request(self, texts: list[str]) -> Vectors:
        self._door.permit("model", self._server.url, f"embed {len(texts)} texts with {self.name}")
        body = {"model": self.name, "input": texts, "truncate": False}
        deadline = Deadline(self._settings.model_timeout)
        rows = request_json("POST", f"{self._server.url}/api/embed", _Reply, deadline, json=body).embeddings
        if len(rows) != len(texts) or len(set(map(len, rows))) != 1 or not rows[0]:
            raise unreadable()
        return _unit(np.array(rows, np.float32))


def _unit(rows: Vectors) -> Vectors:
    scaled: Vectors = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), np.float32(1e-12))
    return scaled
