"""One call's view of a collection: its catalogue as the call found it, and nothing fetched twice."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from researcher.core.document import Passage, PlacedTable, Section
from researcher.core.evidence import Evidence
from researcher.store.interface import CollectionStore
from researcher.store.probes import Count, Keywords, Near, Ranking
from researcher.store.records import (
    Card,
    Catalogue,
    EntityMention,
    Link,
    StoredDocument,
    StoredMention,
    StoredPassage,
    Version,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
_MOST_REMEMBERED = 5000  # a call may go through a whole collection
_MOST_WARNINGS, _WARNING_CHARS = 2, 100  # beside one source


class _Memo(Generic[K, T]):
    """Asks the store, in one call, for whichever keys it hasn't been asked for."""

    def __init__(self, fetch: Callable[[list[K]], Mapping[K, T]]) -> None:
        self._fetch = fetch
        self._known: dict[K, T | None] = {}

    def __call__(self, keys: Iterable[K]) -> dict[K, T]:
        if len(self._known) > _MOST_REMEMBERED:
            self._known = {}
        known, wanted = self._known, list(keys)
        if new := [key for key in dict.fromkeys(wanted) if key not in known]:
            known.update({**dict.fromkeys(new), **self._fetch(new)})
        return {key: value for key in wanted if (value := known[key]) is not None}


class Collection:
    """Writes go to `store`, and a `fresh()` view sees them."""

    def __init__(self, store: CollectionStore) -> None:
        self.name, self.store = store.name, store
        self._catalogue: Catalogue | None = None
        self._passages = _Memo(store.passages)
        self.sections: _Memo[int, list[Section]] = _Memo(store.sections)
        self.tables: _Memo[int, list[PlacedTable]] = _Memo(store.tables)
        self.cards: _Memo[int, Card] = _Memo(store.cards)
        self.card_holders: _Memo[str, set[int]] = _Memo(store.card_holders)
        self.counts = _Memo[Count, int](lambda new: dict(zip(new, store.count(new), strict=True)))
        self.rankings = _Memo[Keywords | Near, Ranking](
            lambda new: dict(zip(new, store.search(new), strict=True))
        )
        self.mentions = _Memo[str, list[StoredMention]](
            lambda new: _grouped(store.mentions(new), lambda mention: [mention.key])
        )
        self.entities_in = _Memo[int, list[EntityMention]](
            lambda new: _grouped(store.entities(passage_ids=new), lambda mention: [mention.passage_id])
        )
        self._links = _Memo[str, list[Link]](
            lambda new: _grouped(store.links(keys=new), lambda link: {link.subject, link.object} & set(new))
        )

    def fresh(self) -> "Collection":
        return Collection(self.store)

    @property
    def catalogue(self) -> Catalogue:
        # Not `cached_property`, which in Python 3.11 has one lock for all instances.
        self._catalogue = self._catalogue or self.store.catalogue()
        return self._catalogue

    @property
    def documents(self) -> dict[int, StoredDocument]:
        return self.catalogue.documents

    @property
    def embedder(self) -> str | None:
        """The name of the model that made its vectors."""
        return self.catalogue.meta.get("embedder")

    @property
    def apart(self) -> bool:
        """Whether it is searched only by name, or from inside its folder."""
        return self.catalogue.meta.get("apart") == "yes"

    @property
    def is_shared(self) -> bool:
        return self.store.sharing is not None

    @property
    def is_writable(self) -> bool:
        return not self.store.sharing or self.store.sharing.right != "reader"

    @property
    def roots(self) -> list[Path]:
        return list(self.catalogue.roots)

    def cached(self, build: Callable[["Collection"], T]) -> T:
        """`build(self)`, shared by calls until the collection changes. Pass a named function as the key."""
        derived = self.catalogue.derived
        return cast(T, derived[build] if build in derived else derived.setdefault(build, build(self)))

    def passages(self, ids: Iterable[int]) -> dict[int, StoredPassage]:
        """In the order of their ids. Those of a document that came after the catalogue are left out."""
        return {id: p for id, p in self._passages(sorted(ids)).items() if p.document_id in self.documents}

    def passages_of(self, document_id: int) -> list[StoredPassage]:
        document = self.documents.get(document_id)
        return list(self.passages(document.passage_ids if document else ()).values())

    def vectors(self, ids: Iterable[int]) -> dict[int, "NDArray[np.float32]"]:
        import numpy as np

        stored = self.passages(ids).values()
        return {p.id: np.frombuffer(p.vector, "<f2").astype(np.float32) for p in stored if p.vector}

    def links(self, keys: Iterable[str]) -> list[Link]:
        """Those from or to any of the keys."""
        return sorted({link for links in self._links(keys).values() for link in links})

    def frequencies(self, terms: Iterable[str], *, of_documents: bool = False) -> dict[str, int]:
        counts = self.counts(Count(term, None, of_documents) for term in terms)
        return {probe.phrase: count for probe, count in counts.items()}

    def clauses_in(self, passage_ids: Iterable[int | None]) -> dict[int, list[Version]]:
        """Those that have a version in one of the passages."""
        by_passage = self.cached(_clauses_by_passage)
        numbers = {version.clause for id in passage_ids for version in by_passage.get(id or 0, ())}
        return {number: self.catalogue.clauses[number] for number in sorted(numbers)}

    def evidence(self, ids: Iterable[int]) -> list[Evidence]:
        return [self.as_evidence(stored) for stored in self.passages(ids).values()]

    def as_evidence(self, stored: StoredPassage) -> Evidence:
        document, passage = self.documents[stored.document_id], stored.passage
        return Evidence(
            kind="web" if document.url else "document",
            text=passage.text,
            form=passage.kind,
            title=document.title,
            collection=None if document.url else self.name,
            file=None if document.url else document.file,
            path=None if document.url else document.path,
            url=document.url,
            page=passage.page,
            section=" > ".join(passage.headings) or None,
            retrieved_at=document.retrieved_at,
            notes=_notes(document, passage),
            read_by=passage.read_by,
            passage_id=stored.id,
            document_id=document.id,
        )


def _notes(document: StoredDocument, passage: Passage) -> tuple[str, ...]:
    """Of a warning, only the cause, which comes first. `list -v` has the rest."""
    own = [each.text for each in document.warnings if not each.pages or passage.page in each.pages]
    causes = [
        textwrap.shorten(text.partition(". ")[0].removesuffix("."), _WARNING_CHARS, placeholder=" …")
        for text in own[:_MOST_WARNINGS]
    ]
    return (
        *document.notes,
        *["read by OCR"] * passage.ocr,
        *[f"read from a picture by {passage.read_by}"] * bool(passage.read_by),
        *(f"warning: {cause}" for cause in causes),
        *[f"{len(own) - len(causes):,} more in `research list -v`"] * (len(own) > len(causes)),
    )


def _grouped(items: Sequence[T], keys_of: Callable[[T], Iterable[K]]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        for key in keys_of(item):
            groups[key].append(item)
    return dict(groups)


def _clauses_by_passage(collection: Collection) -> dict[int, list[Version]]:
    versions = [version for each in collection.catalogue.clauses.values() for version in each]
    return _grouped(versions, lambda version: [version.passage_id])
