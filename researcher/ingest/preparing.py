"""All that can be worked out from one document alone, ready to store."""

from dataclasses import dataclass

from researcher.core.document import Document, Outline, Passage
from researcher.ingest.chunking import cut_passages
from researcher.knowledge import cards, editions, links
from researcher.knowledge.mentions import extraction
from researcher.store import embeddings, keywords
from researcher.store.cards import Card
from researcher.store.timeline import Edition


@dataclass(frozen=True, slots=True)
class Prepared:
    outline: Outline
    passages: list[Passage]
    vector_keys: list[bytes]
    keywords: list[tuple[str, str, str]]
    card: Card
    mentions: list[extraction.Mention]
    graph: links.Extracted
    edition: Edition


def prepare(document: Document, file: str, size: int, overlap: int) -> Prepared:
    passages = cut_passages(document, size, overlap)
    # A web page's names are public, and nothing links to it.
    named = [] if document.url else extraction.extract(document, passages, file)
    return Prepared(
        outline=Outline.of(document),
        passages=passages,
        vector_keys=[embeddings.key_of(cards.embedding_text(document.title, p)) for p in passages],
        keywords=keywords.rows_for(document, passages),
        card=cards.extract(document, passages, file),
        mentions=named,
        graph=links.extract(document, passages, named),
        edition=editions.extract(document, passages, file),
    )
