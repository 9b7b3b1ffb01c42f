"""`recheck`: whether the text that an earlier answer cited is still in its files, and how to ask again."""

from dataclasses import replace
from pathlib import Path

from researcher.core.evidence import Evidence
from researcher.core.requests import Options
from researcher.core.runs import SourceState, StoredRun
from researcher.language.words import words
from researcher.store.library import Library


def options_again(then: StoredRun, quotes: bool) -> Options:
    # A follow-up may hold words of an earlier answer, which never leave.
    web = "never" if then.answer.resolved_question else then.options.web
    return replace(then.options, thread=None, review=False, quotes=quotes or then.options.quotes, web=web)


def state_of(library: Library, source: Evidence) -> SourceState:
    """By the index, so refresh that first. A web page or a computed result is not checked."""
    if not source.path or source.kind != "document":
        return "not checked"
    if not Path(source.path).exists() or source.collection not in library.names():
        return "gone"
    collection = library.open(source.collection)
    ids = [id for id, document in collection.documents.items() if document.path == source.path]
    text = " ".join(words(" ".join(p.passage.text for id in ids for p in collection.passages_of(id))))
    return (
        "unchanged" if all(" ".join(words(line)) in text for line in source.text.split("\n")) else "changed"
    )
