"""Choose a collection's embedder by the language of its text."""

import shlex
from itertools import islice
from typing import TYPE_CHECKING

from researcher.core.errors import ModelError
from researcher.core.events import Reporter
from researcher.models.catalogue import EMBEDDER, MULTILINGUAL_EMBEDDER
from researcher.store.collection import Collection

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders

_SAMPLED = 60  # passages


def suit_embedder(encoders: "Encoders", collection: Collection, report: Reporter) -> None:
    """For a collection that is new or being rebuilt, where the user has named no embedder."""
    if not _needs_another(collection):
        return
    try:
        encoders.fetch(MULTILINGUAL_EMBEDDER)
    except ModelError as error:
        report.warn(str(error))
        return
    collection.store.use_embedder(MULTILINGUAL_EMBEDDER.name)
    report.note(f"Most of {collection.name} is not in English, so it uses the multilingual embedder.")


def suggest_embedder(collection: Collection, report: Reporter) -> None:
    if _needs_another(collection):
        report.note(
            f"Most of {collection.name} is not in English. For better searches, run: "
            f"RAG_EMBED_MODEL=multilingual index -c {shlex.quote(collection.name)} --rebuild"
        )


def _needs_another(collection: Collection) -> bool:
    from researcher.language.words import has_english_small_words, is_english

    every = 1 + collection.catalogue.passage_count // _SAMPLED
    ids = islice((id for each in collection.documents.values() for id in each.passage_ids), 0, None, every)
    prose = [each.passage.text for each in collection.passages(ids).values() if each.passage.kind == "text"]
    doubtful = [text for text in prose if not has_english_small_words(text)]

    def is_most(texts: list[str]) -> bool:
        return 2 * sum(map(len, texts)) > sum(map(len, prose))

    is_default = collection.embedder == EMBEDDER.name
    return is_default and is_most(doubtful) and is_most([text for text in doubtful if not is_english(text)])
