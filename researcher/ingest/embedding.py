"""Fill in the vectors that a collection lacks, a batch at a time, so that an interruption loses little."""

from typing import TYPE_CHECKING

from researcher.core.events import SILENT, Progress, Reporter
from researcher.knowledge.cards import bare_words, embedding_text
from researcher.models.catalogue import EMBEDDER, agreed_embedder
from researcher.store.collection import Collection
from researcher.store.records import Unembedded

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders

_BATCH = 96
_LONG = 200  # passages, or some fifty pages


class Embedding:
    def __init__(self, encoders: "Encoders", collection: Collection) -> None:
        self._encoders, self._collection = encoders, collection
        self._last = 0

    def step(self, path: str | None = None) -> int:
        """Embed one batch, of any documents or of one, and say how many passages it had."""
        batch = self._collection.store.unembedded(self._last, _BATCH, path)
        if not batch:
            return 0
        texts = {each.key: self._text_of(each) for each in batch}
        # Longest first, so that the cores finish together.
        keys = sorted(texts, key=lambda key: -len(texts[key]))
        embedder = self._encoders.embedder_for(self._collection)
        vectors = embedder.embed_passages([texts[key] for key in keys]).astype("<f2")
        self._collection.store.add_vectors(dict(zip(keys, map(bytes, vectors), strict=True)))
        self._last = batch[-1][0]
        return len(batch)

    def finish(self, report: Reporter = SILENT) -> None:
        done, total = 0, self._collection.store.count_unembedded()
        while done < total:
            report.emit(Progress("Embedding", done, total))
            done = min(total, done + (self.step() or total))
        if total:
            report.emit(Progress("Embedding", total, total))

    def _text_of(self, waiting: Unembedded) -> str:
        """Bare words cost a long report nothing and a short paper a little, by the default embedder."""
        own = self._collection
        embedder = agreed_embedder(self._encoders.settings.embed_model, own.name, own.embedder)
        text_of = bare_words if waiting.among >= _LONG and embedder == EMBEDDER.name else embedding_text
        return text_of(waiting.title, waiting.passage)
