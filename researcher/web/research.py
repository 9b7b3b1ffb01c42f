"""Evidence from the web: from pages that are cached, or from a new search, whose pages then are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import zip_longest
from pathlib import Path

from researcher.core.document import Document, Section
from researcher.core.events import Reporter
from researcher.core.evidence import Evidence
from researcher.core.settings import Settings
from researcher.language.questions import Question
from researcher.language.words import content_terms
from researcher.models.catalogue import embedder_name
from researcher.models.encoders import Encoders
from researcher.net.door import Door
from researcher.retrieval.query import Query
from researcher.retrieval.search import search
from researcher.store.collection import Collection
from researcher.store.library import Library
from researcher.store.records import Update
from researcher.web.excerpt import excerpt
from researcher.web.repeats import same_search, shelf_life

MOST_CACHED_PAGES = 2000
_MOST_PAGES = 12  # for one question
_EMBEDDED_CHARS = 36_000  # for one question: about half a second on two cores


@dataclass(frozen=True, slots=True)
class Web:
    settings: Settings
    door: Door
    library: Library
    encoders: Encoders

    def from_cache(
        self,
        question: str,
        queries: Sequence[str],
        report: Reporter,
        *,
        any_age: bool = False,
    ) -> list[Evidence]:
        """Empty unless each query, or a rewording of it, was searched for lately.

        `any_age` looks through every cached page instead.
        """
        if not self.library.has_web_cache():
            return []
        collection = self.library.web_cache()
        if collection.embedder != embedder_name(self.settings.embed_model):
            return []  # until the next search embeds it again
        # Deleting a page's file is how a user takes it out of the cache.
        known = collection.documents.values()
        _forget(collection, [document.path for document in known if not Path(document.path).exists()])
        if any_age:
            return self._best(collection, question, None)

        def likeness(one: str, other: str) -> float:
            embedder = self.encoders.embedder
            return float(embedder.embed_query(one) @ embedder.embed_query(other))

        fresh = collection.store.finds((_now() - shelf_life(question)).isoformat())
        paths: list[str] = []
        for query in queries:
            if not (earlier := same_search(query, question, fresh, likeness)):
                return []
            if not _covers(collection, fresh[earlier], query, earlier):
                return []
            paths += fresh[earlier]
        with report.step("web cache", f"{len(set(paths))} pages"):
            return self._best(collection, question, paths)

    def from_web(self, question: str, queries: Sequence[str], report: Reporter) -> list[Evidence]:
        """`queries` are sent and stored as they are. `question` stays here: it only picks among the text."""
        from researcher.web.page_files import page_files, write_page
        from researcher.web.page_index import index_pages
        from researcher.web.page_texts import read_pages
        from researcher.web.provider_chain import search_web

        settings, folder = self.settings, self.settings.home / "web_cache"
        found = search_web(queries, settings, self.door, report)
        ranked = {hit.url: hit for row in zip_longest(*found.values()) for hit in row if hit}
        if not ranked:
            return []
        hits = list(ranked.values())[: max(_MOST_PAGES, settings.web_max_results)]
        if not (pages := read_pages(hits, settings, self.door, report)):
            report.warn("none of the pages that the web search found has any text. Try other words.")
            return []

        collection = self.library.web_cache()
        now, wanted = _now(), " ".join([question, *queries])
        documents: list[tuple[Path, Document]] = []
        finds: dict[str, list[str]] = {}
        for found_at, page in pages.items():
            finders = [query for query in found if any(hit.url == found_at for hit in found[query])]
            path = write_page(folder, page, finders[0], now)
            kept = excerpt(page.blocks, wanted, max(2000, _EMBEDDED_CHARS // max(4, len(pages))))
            text = Section(blocks=kept)
            notes = [page.note] if page.note else []
            documents.append(
                (path, Document(page.title, [text], notes, url=page.url, retrieved_at=now.isoformat()))
            )
            for query in finders:
                finds.setdefault(query, []).append(str(path))
        saved = [str(path) for path, _ in documents]
        with report.step("index pages"):
            index_pages(settings, self.encoders, collection, documents)
            replaced = collection.store.set_finds(finds)
            # Names order pages only to the second, so the new ones are put last by hand.
            by_age = sorted(map(str, page_files(folder)), key=saved.__contains__)
            _forget(collection, [*replaced, *by_age[:-MOST_CACHED_PAGES]])
        return self._best(collection, question, saved)

    def _best(self, collection: Collection, question: str, paths: Sequence[str] | None) -> list[Evidence]:
        collection = collection.fresh()
        known = collection.documents.values()
        files = tuple(document.file for document in known if paths is None or document.path in paths)
        if not files:
            return []
        query = Query.of(self.settings, Question.of(question), () if paths is None else files)
        found = search(self.encoders, [collection], query)
        # Two searches may have saved the same page; the later copy speaks for it.
        latest = {e.url: e.retrieved_at for e in sorted(found, key=lambda e: e.retrieved_at or "")}
        return list({(e.url, e.text): e for e in found if e.retrieved_at == latest[e.url]}.values())


def _covers(collection: Collection, paths: Sequence[str], query: str, earlier: str) -> bool:
    """Whether each word that a rewording adds is in the pages. If not, it may ask for something else."""
    added = set(content_terms(query)) - set(content_terms(earlier))
    for document in collection.documents.values():
        if added and document.path in paths:
            stored = collection.passages_of(document.id)
            added -= set(content_terms(" ".join([document.title, *(each.passage.text for each in stored)])))
    return not added


def _forget(collection: Collection, paths: Iterable[str]) -> None:
    if doomed := [Path(path) for path in paths]:
        collection.store.apply(Update(dropped=list(map(str, doomed))))
        collection.store.drop_unused_vectors()
        for path in doomed:
            path.unlink(missing_ok=True)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
