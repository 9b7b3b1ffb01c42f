"""The searchable index of the cached pages."""

from collections.abc import Iterable
from pathlib import Path

from researcher.core.document import Document
from researcher.core.settings import Settings
from researcher.ingest.embedding import Embedding
from researcher.ingest.preparing import prepare
from researcher.models.catalogue import embedder_name
from researcher.models.encoders import Encoders
from researcher.store.collection import Collection
from researcher.store.records import Update


def index_pages(
    settings: Settings, encoders: Encoders, collection: Collection, pages: Iterable[tuple[Path, Document]]
) -> None:
    """Their collection is only a cache, so it follows a change of embedder."""
    if collection.embedder != (embedder := embedder_name(settings.embed_model)):
        collection.store.use_embedder(embedder)
    size, overlap = settings.chunk_size, settings.chunk_overlap
    prepared = [(str(path), path.name, prepare(page, path.name, size, overlap)) for path, page in pages]
    collection.store.apply(Update(documents=prepared))
    Embedding(encoders, collection.fresh()).finish()
    collection.store.drop_unused_vectors()
