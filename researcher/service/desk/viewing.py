"""A document beside an answer: where a source's words stand in it, and the other versions of its clause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from researcher.core.errors import Missing
from researcher.core.evidence import Evidence
from researcher.core.positions import Box, Span
from researcher.ingest.formats import PICTURES
from researcher.ingest.scanning import is_as_recorded
from researcher.resources import Resources
from researcher.retrieval.in_force import standing_of
from researcher.service.desk.reading_room import Entry, LaidOut, Line
from researcher.service.desk.shelves import document_in
from researcher.store.collection import Collection
from researcher.store.records import FileRecord, StoredDocument

_KEPT_OPEN = 4  # documents of each collection
_NOT_FOUND = "The cited words are not in this document as it is now, so nothing is marked."
_NOT_PLACED = "The cited words can't be placed on the page, so they are marked in the text alone."
_SEEN = "These are a vision model's words about the page, so nothing on it is marked."


@dataclass(frozen=True, slots=True, kw_only=True)
class Opened:
    collection: str
    id: int
    file: str
    path: str
    title: str
    sheets: int
    has_pages: bool
    can_be_drawn: bool
    outline: Sequence[Entry]
    notices: Sequence[str]  # about what is shown
    warnings: Sequence[str]  # from its reader
    sheet: int = 1  # that of the first mark
    spans: Sequence[Span] = ()
    boxes: Sequence[Box] = ()
    versions: Sequence[Sequence[Evidence]] = ()  # of each marked clause that has several, the earliest first


def can_be_drawn(record: FileRecord | None) -> bool:
    return bool(record and _has_a_look(record.path) and not record.problem and is_as_recorded(record))


class Viewer:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def open(self, name: str, id: int) -> Opened:
        collection, document = document_in(self._resources, name, id)
        laid, record = (
            _laid_out(collection, document),
            collection.store.files([document.path]).get(document.path),
        )
        return Opened(
            collection=name,
            id=id,
            file=document.file,
            path=document.path,
            title=document.title,
            sheets=max([laid.sheets, *(each.page for each in (record.pictures if record else ()))]),
            has_pages=laid.has_pages,
            can_be_drawn=can_be_drawn(record),
            outline=laid.outline,
            notices=list(_notices(record)),
            warnings=[*document.notes, *(each.text for each in document.warnings)],
        )

    def lines(self, name: str, id: int, sheet: int) -> list[Line]:
        return [x for x in _laid_out(*document_in(self._resources, name, id)).lines if x.sheet == sheet]

    def place(self, source: Evidence, as_of: date | None = None) -> Opened:
        """The source may be old, so its offsets count only while its words still stand at them."""
        collection, document = self._document_of(source)
        opened, laid = self.open(collection.name, document.id), _laid_out(collection, document)
        spans = _spans_of(source, laid, collection)
        boxes = [box for span in spans for box in laid.boxes(span)]
        notice = _NOT_FOUND if not spans else _SEEN if source.read_by else _NOT_PLACED
        is_plain = spans and (boxes or not opened.can_be_drawn)
        sheets = [box.page for box in boxes[:1]] or [x.sheet for span in spans for x in laid.lines_in(span)]
        marked = [words for span in spans for words in laid.words_in(span)]
        return replace(
            opened,
            sheet=sheets[0] if sheets else min(source.page or 1, opened.sheets),
            spans=spans,
            boxes=boxes,
            notices=[*opened.notices, *[notice] * (not is_plain)],
            versions=list(_versions(collection, document, marked, (as_of or date.today()).isoformat())),
        )

    def _document_of(self, source: Evidence) -> tuple[Collection, StoredDocument]:
        """By its path, or by its id once it has moved. Only the catalogue is asked, never the disk."""
        library = self._resources.library()
        if source.collection not in library.names():
            raise Missing("that source is no longer in the library.")
        documents = library.open(source.collection).documents.values()
        id = next((each.id for each in documents if each.path == source.path), source.document_id)
        return document_in(self._resources, source.collection, id or 0)


def _has_a_look(path: str) -> bool:
    return Path(path).suffix.lower() in (".pdf", *PICTURES)


def _notices(record: FileRecord | None) -> Iterator[str]:
    if record and not Path(record.path).exists():
        yield "The file is not on this machine, so this is the text that was indexed."
    elif record and (record.problem or not is_as_recorded(record)):
        yield "The file has changed since it was indexed. This is the text as it was then."


def _recently_opened(_: Collection) -> dict[int, LaidOut]:
    return {}


def _laid_out(collection: Collection, document: StoredDocument) -> LaidOut:
    recent = collection.cached(_recently_opened)
    if not (laid := recent.get(document.id)):
        passages = [stored.passage for stored in collection.passages_of(document.id)]
        laid = LaidOut(passages, collection.sections([document.id]).get(document.id, []))
        if len(recent) >= _KEPT_OPEN:
            recent.clear()
        recent[document.id] = laid
    return laid


def _spans_of(source: Evidence, laid: LaidOut, collection: Collection) -> list[Span]:
    """Its own while its passage is still stored, and else those of its whole text, wherever that is now."""
    stored = list(collection.passages([source.passage_id or 0]).values())
    quoted = [words.strip() for span in source.spans for words in laid.words_in(span)]
    if stored and quoted and all(words in source.text for words in quoted):
        return list(source.spans)
    starts = [span.start for span in source.spans] + [at for x in stored for _, at, _ in x.passage.runs]
    near, found = next(iter(starts), 0), []
    for line in filter(None, map(str.strip, source.text.split("\n"))):
        if not (span := laid.find(line, near)):
            return []
        found.append(span)
        near = span.end
    return found


def _versions(
    collection: Collection, document: StoredDocument, marked: Sequence[str], day: str
) -> Iterator[list[Evidence]]:
    for versions in collection.clauses_in(document.passage_ids).values():
        own = [each.text for each in versions if each.passage_id in document.passage_ids]
        if len(versions) > 1 and any(text in words or words in text for text in own for words in marked):
            stored = collection.passages(each.passage_id for each in versions)
            yield [
                replace(
                    collection.as_evidence(stored[each.passage_id]),
                    text=each.text,
                    effective=each.effective,
                    standing=standing_of(each, versions, day),
                )
                for each in versions
                if each.passage_id in stored
            ]
