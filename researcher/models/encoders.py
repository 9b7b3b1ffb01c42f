"""The encoders of one process: each is fetched and built once, and loaded on first use."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from researcher.core.call import current_call
from researcher.core.errors import ModelError
from researcher.core.events import SILENT, Reporter
from researcher.core.settings import Settings
from researcher.models.catalogue import (
    EMBEDDER,
    EMBEDDERS,
    ENTAILER,
    MULTILINGUAL_EMBEDDER,
    READER,
    RERANKER,
    EncoderModel,
    agreed_embedder,
    embedder_name,
)
from researcher.net.door import Door

if TYPE_CHECKING:
    from researcher.models.encoder import Encoder, Vectors
    from researcher.models.entailment import Entailer
    from researcher.models.line_model import LineModel
    from researcher.models.tagger import Tagger

ADAPTERS = Path(__file__).with_name("adapters")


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
        self._loaded: dict[tuple[EncoderModel, str], Encoder] = {}
        self._unfetched: dict[EncoderModel, str] = {}  # why, so that it isn't tried for every question
        self._line_models: dict[str, LineModel] = {}
        self._tagger: Tagger | None = None
        self._served: dict[str, Embedder] = {}
        self._lock = threading.Lock()

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def general(self) -> Encoder:
        """The default embedder, whatever the collections use."""
        return self._load(EMBEDDER)

    @property
    def multilingual(self) -> Encoder:
        return self._load(MULTILINGUAL_EMBEDDER)

    @property
    def reranker(self) -> Encoder:
        return self._load(RERANKER)

    @property
    def skimmer(self) -> LineModel:
        """Quick enough to go through every passage that a search finds."""
        return self._line_model(RERANKER, "skimmer")

    @property
    def tagger(self) -> Tagger:
        from researcher.models.tagger import Tagger

        self._tagger = self._tagger or Tagger(self.tuned("tagger"))
        return self._tagger

    def tuned(self, adapter: str, base: EncoderModel = EMBEDDER) -> Encoder:
        """With an adapter of ours, which scores every token."""
        return self._load(base, adapter)

    def reader(self, report: Reporter) -> LineModel | None:
        """Four times as slow, for the best few lines. Where it can't be fetched, the skimmer stands in."""
        is_there = self._if_at_hand(READER, "reader", "answers would be surer with the reader", report)
        return self._line_model(READER, "reader") if is_there else None

    def checker(self, report: Reporter) -> Entailer | None:
        from researcher.models.entailment import Entailer

        loss = "saying yes or no, and checking more than the words, takes the checker"
        return Entailer(encoder) if (encoder := self._if_at_hand(ENTAILER, "checker", loss, report)) else None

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

    def load_fetched(self) -> None:
        """Those that every question needs."""
        if all(map(self.is_ready, (EMBEDDER, RERANKER, READER))):
            _ = self.general, self.tagger, self.skimmer, self.reader(SILENT)

    def is_ready(self, model: EncoderModel) -> bool:
        return self.folder(model).exists()

    def fetch(self, model: EncoderModel) -> None:
        if not self.is_ready(model):
            from researcher.models import fetching

            fetching.fetch(model, self.folder(model), self._door, current_call().report)

    def folder(self, model: EncoderModel) -> Path:
        from researcher.models.encoder import gpu_providers

        return model.folder(self._settings.cache, gpu=bool(gpu_providers()))

    def _if_at_hand(self, model: EncoderModel, adapter: str, loss: str, report: Reporter) -> Encoder | None:
        """For a model that an answer can do without."""
        try:
            if model not in self._unfetched or self.is_ready(model):
                return self._load(model, adapter)
        except ModelError as error:
            self._unfetched[model] = str(error)
        report.warn(f"{loss} ({model.download_megabytes} MB), but {self._unfetched[model]}")
        return None

    def _named(self, name: str) -> Embedder:
        if name in EMBEDDERS:
            return self._load(EMBEDDERS[name])
        if name not in self._served:
            from researcher.models.ollama_embeddings import OllamaEmbedder

            self._served[name] = OllamaEmbedder(self._settings, self._door, name)
        return self._served[name]

    def _line_model(self, model: EncoderModel, adapter: str) -> LineModel:
        from researcher.models.line_model import LineModel

        known = self._line_models
        return known.get(adapter) or known.setdefault(adapter, LineModel(self._load(model, adapter)))

    def _load(self, model: EncoderModel, adapter: str = "") -> Encoder:
        if (model, adapter) not in self._loaded:  # or it would wait for another that is being fetched
            from researcher.models.encoder import Encoder
            from researcher.models.graphs import adapted

            with self._lock:
                if (model, adapter) not in self._loaded:
                    self.fetch(model)
                    folder = self.folder(model)
                    graph = adapted(folder, ADAPTERS / f"{adapter}.npz" if adapter else None)
                    self._loaded[model, adapter] = Encoder(model, folder, graph)
        return self._loaded[model, adapter]
