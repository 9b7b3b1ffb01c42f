"""All that can be worked out from one document alone, ready to store."""

import hashlib
import re
from collections.abc import Iterator, Sequence

from researcher.core.document import Document, Outline, Passage
from researcher.ingest.chunking import cut_passages, placed_tables
from researcher.ingest.model_text import Readings, marked, with_readings
from researcher.knowledge import cards, editions, links
from researcher.knowledge.mentions import extraction
from researcher.language.words import terms
from researcher.store.records import Prepared, ReadWarning

_PAGES = re.compile(r"\bpages? ((?:\d{1,5}(?:-\d{1,5})?(?:, )?)+)")  # as readers name them: "pages 2-4, 7"


def prepare(
    document: Document, file: str, size: int, overlap: int, readings: Readings | None = None
) -> Prepared:
    own, document = len(document.sections), with_readings(document, readings or {})
    passages = [
        passage if passage.section < own else marked(passage, document, readings or {})
        for passage in cut_passages(document, size, overlap)
    ]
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
        warnings=tuple(_placed(document.warnings, passages)),
        pictured_pages=tuple(sorted(document.pictured_pages)),
    )


def _placed(warnings: Sequence[str], passages: Sequence[Passage]) -> Iterator[ReadWarning]:
    """One about a page that has no passage concerns the whole, or it would never be seen."""
    present = {passage.page for passage in passages}
    for warning in dict.fromkeys(warnings):
        runs = (run.split("-") for named in _PAGES.findall(warning) for run in named.split(", ") if run)
        pages = {page for run in runs for page in range(int(run[0]), int(run[-1]) + 1)}
        yield ReadWarning(warning, tuple(sorted(pages)) if pages <= present else ())


def _terms(text: str) -> str:
    return " ".join(terms(text))
