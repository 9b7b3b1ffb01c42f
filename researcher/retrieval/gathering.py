"""Evidence for an answer: the passages that the reader goes through, for each side of the question."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from researcher.core.events import SILENT, Reporter
from researcher.core.evidence import Evidence
from researcher.language.questions import Question
from researcher.models.encoders import Encoders
from researcher.retrieval.query import Query
from researcher.retrieval.scope import files_named, named_outright
from researcher.retrieval.search import candidates, documents_within
from researcher.store.collection import Collection

_LEAST_READ = 20  # passages; the right one is among so many 97 times in 100


def gather(
    encoders: Encoders, collections: Sequence[Collection], query: Query, report: Reporter = SILENT
) -> list[Evidence]:
    sides = query.question.sides or (query.question,)
    found = []
    for n, side in enumerate(sides):
        asked = replace(query, question=side, as_of=query.day, k=max(query.k, _LEAST_READ // len(sides)))
        allowed = _allowed(collections, side, query.within)
        found += [replace(e, side=n, asked=side.text) for e in candidates(encoders, allowed, asked, report)]
    return found


def gather_further(
    encoders: Encoders, collections: Sequence[Collection], query: Query, left: Question
) -> list[Evidence]:
    """For what is left of the query after a link of a chain, on the same day, and with the same `within`."""
    further = replace(query, question=left, as_of=query.day, k=_LEAST_READ // 2)
    # A file's name binds every link. "The Birch agreement" may only be where the first one stands.
    naming = query.question if any(files_named(each, query.question) for each in collections) else left
    return candidates(encoders, _allowed(collections, naming, query.within), further)


def _allowed(
    collections: Sequence[Collection], question: Question, within: Sequence[str]
) -> Mapping[Collection, set[int] | None]:
    allowed = {each: documents_within(each, within) for each in collections}
    return {
        each: ids for each in collections if (ids := named_outright(each, question, allowed[each]))
    } or allowed
