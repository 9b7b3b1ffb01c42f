"""The encoders of one process: each is fetched and built once, and loaded on first use."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from researcher.core.call import current_call
from researcher.core.settings import Settings
from researcher.models.catalogue import (
    EMBEDDER,
    EMBEDDERS,
    ENTAILER,
    RERANKER,
    EncoderModel,
    agreed_embedder,
    embedder_name,
)
from researcher.net.door import Door

if TYPE_CHECKING:
    from researcher.models.encoder import Encoder, Vectors


class Embedder(Protocol):
    def embed_passages(self, texts: Sequence[str]) -> Vectors: ...

    def embed_query(self, text: str) -> Vectors: ...


class Embedded(Protocol):
    """A collection, as far as the choice of its embedder goes."""

    name: str

    @property
    def embedder(self) -> str | None: ...


class Encoders:
    def __init__(self, settings: Settings, door: Door) -> None:
        self._settings, self._door = settings, door
        self._loaded: dict[EncoderModel, Encoder] = {}
        self._served: dict[str, Embedder] = {}
        self._lock = threading.Lock()

    @property
    def general(self) -> Encoder:
        """The default embedder, whatever the collections use. Routing is trained on it."""
        return self._load(EMBEDDER)

    @property
    def reranker(self) -> Encoder:
        return self._load(RERANKER)

    @property
    def entailer(self) -> Encoder:
        return self._load(ENTAILER)

    @property
    def embedder(self) -> Embedder:
        """The one that the settings name."""
        return self._named(embedder_name(self._settings.embed_model))

    def embedder_for(self, collection: Embedded) -> Embedder:
        return self._named(agreed_embedder(self._settings.embed_model, collection.name, collection.embedder))

    def check_embedder(self) -> None:
        """Raise if the one that the settings name can't be had."""
        if model := EMBEDDERS.get(embedder_name(self._settings.embed_model)):
            self.fetch(model)
        else:
            self.embedder.embed_query("ready")

    def is_ready(self, model: EncoderModel) -> bool:
        return self._folder(model).exists()

    def fetch(self, model: EncoderModel) -> None:
        if not self.is_ready(model):
            from researcher.models import fetching

            fetching.fetch(model, self._folder(model), self._door, current_call().report)

    def _folder(self, model: EncoderModel) -> Path:
        from researcher.models.encoder import gpu_providers

        return model.folder(self._settings.cache, gpu=bool(gpu_providers()))

    def _named(self, name: str) -> Embedder:
        if name in EMBEDDERS:
            return self._load(EMBEDDERS[name])
        if name not in self._served:
            from researcher.models.ollama_embeddings import OllamaEmbedder

            self._served[name] = OllamaEmbedder(self._settings, self._door, name)
        return self._served[name]

    def _load(self, model: EncoderModel) -> Encoder:
        from researcher.models.encoder import Encoder

        if model in self._loaded:  # with no wait for another that is being fetched
            return self._loaded[model]
        with self._lock:
            if model not in self._loaded:
                self.fetch(model)
                folder = self._folder(model)
                self._loaded[model] = Encoder(model, folder)
            return self._loaded[model]
