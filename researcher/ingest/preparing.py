"""All that can be worked out from one document alone, ready to store."""

import hashlib

from researcher.core.document import Document, Outline
from researcher.ingest.chunking import cut_passages, placed_tables
from researcher.knowledge import cards, editions, links
from researcher.knowledge.mentions import extraction
from researcher.language.words import terms
from researcher.store.records import Prepared


def prepare(document: Document, file: str, size: int, overlap: int) -> Prepared:
    passages = cut_passages(document, size, overlap)
    mentions = extraction.extract(document, passages, file)
    # A web page's names are public, and nothing links to it.
    named = [] if document.url else mentions
    entities, linked = links.extract(document, passages, named)
    embedded = [cards.embedding_text(document.title, passage) for passage in passages]
    title = _terms(document.title)
    return Prepared(
        outline=Outline.of(document),
        passages=passages,
        tables=placed_tables(document),
        vector_keys=[hashlib.blake2b(text.encode(), digest_size=16).digest() for text in embedded],
        keywords=[(title, _terms(" ".join(p.headings)), _terms(p.text)) for p in passages],
        card=cards.extract(document, passages, mentions, file),
        mentions=extraction.keyed(named),
        entities=entities,
        links=linked,
        edition=editions.extract(document, passages, file),
    )


def _terms(text: str) -> str:
    return " ".join(terms(text))
