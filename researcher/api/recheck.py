"""Whether the text that an earlier answer cited is still in its files."""

from pathlib import Path
from typing import Literal

from researcher.core.evidence import Evidence
from researcher.language.words import words
from researcher.resources import Resources

State = Literal["unchanged", "changed", "gone", "not checked"]


def state_of(resources: Resources, source: Evidence) -> State:
    """By the index, so refresh that first. A web page or a computed result is not checked."""
    if not source.path or source.kind != "document":
        return "not checked"
    if not Path(source.path).exists() or source.collection not in resources.library().names():
        return "gone"
    collection = resources.library().open(source.collection)
    ids = [id for id, document in collection.documents.items() if document.path == source.path]
    text = " ".join(words(" ".join(p.passage.text for id in ids for p in collection.passages_of(id))))
    return (
        "unchanged" if all(" ".join(words(line)) in text for line in source.text.split("\n")) else "changed"
    )
