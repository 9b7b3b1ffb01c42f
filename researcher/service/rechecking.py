"""`recheck`: whether the text that an earlier answer cited is still in its files, and how to ask again."""

from dataclasses import replace
from pathlib import Path

from researcher.core.evidence import Evidence
from researcher.core.globs import matches
from researcher.core.requests import Options
from researcher.core.runs import SourceState, StoredRun
from researcher.language.words import words
from researcher.store.library import Library
from researcher.store.mounts import is_elsewhere
from researcher.store.records import StoredDocument


def options_again(library: Library, then: StoredRun, quotes: bool) -> Options:
    # A follow-up may hold words of an earlier answer, which never leave.
    web = "never" if then.answer.resolved_question else then.options.web
    within = list(then.options.within)
    for source in then.answer.sources if within else ():
        if (now := _document_now(library, source)) and now.path != source.path:
            within += [] if matches(now.path, within) else [now.path]
    quotes = quotes or then.options.quotes
    return replace(then.options, thread=None, review=False, quotes=quotes, web=web, within=tuple(within))


def state_of(library: Library, source: Evidence) -> SourceState:
    """By the index, so refresh that first. A web page or a computed result is not checked."""
    if not source.path or source.kind != "document":
        return "not checked"
    document = _document_now(library, source)
    if not document or not (is_elsewhere(document.path) or Path(document.path).exists()):
        return "gone"
    passages = library.open(str(source.collection)).passages_of(document.id)
    text = " ".join(words(" ".join(stored.passage.text for stored in passages)))
    return (
        "unchanged" if all(" ".join(words(line)) in text for line in source.text.split("\n")) else "changed"
    )


def _document_now(library: Library, source: Evidence) -> StoredDocument | None:
    """The one that was cited, wherever it has moved to, or else whichever is at its path."""
    if source.collection not in library.names():
        return None
    collection = library.open(source.collection)
    same = collection.documents.get(source.document_id or 0)
    # An id alone is no proof, since a collection that is made again under its name numbers afresh.
    if same and any(c.action == "moved" and c.path == same.path for c in collection.store.changes()):
        return same
    return next((each for each in collection.documents.values() if each.path == source.path), None)
