"""Store a prepared document, all of it or none."""

from collections.abc import Iterable
from pathlib import Path

from researcher.core.document import Document
from researcher.ingest.embedding import Embedding
from researcher.ingest.preparing import Prepared, prepare
from researcher.knowledge import links
from researcher.knowledge.mentions import extraction
from researcher.models.catalogue import embedder_name
from researcher.resources import Resources
from researcher.store import cards, documents, embeddings, keywords, timeline
from researcher.store.collection import Collection


def save(collection: Collection, path: str, file: str, prepared: Prepared) -> None:
    with collection.db.transaction():
        document_id, ids = documents.replace(
            collection, path, file, prepared.outline, prepared.passages, prepared.vector_keys
        )
        keywords.add(collection, ids, prepared.keywords)
        cards.add(collection, document_id, prepared.card)
        extraction.save(collection, document_id, ids, prepared.mentions)
        links.save(collection, ids, prepared.graph)
        timeline.add_edition(collection, document_id, prepared.edition)


def save_documents(
    resources: Resources, collection: Collection, read: Iterable[tuple[Path, Document]]
) -> None:
    """Store and embed web pages. Their collection is only a cache, so it follows a change of embedder."""
    settings = resources.settings
    if collection.embedder != (embedder := embedder_name(settings.embed_model)):
        embeddings.restart(collection, embedder)
    for path, document in read:
        prepared = prepare(document, path.name, settings.chunk_size, settings.chunk_overlap)
        save(collection, str(path), path.name, prepared)
    Embedding(resources, collection).finish()
    embeddings.drop_unused(collection)
