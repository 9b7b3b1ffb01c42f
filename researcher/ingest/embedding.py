"""Fill in the vectors that a collection lacks, a batch at a time, so that an interruption loses little."""

from typing import TYPE_CHECKING

from researcher.core.events import SILENT, Progress, Reporter
from researcher.knowledge.cards import embedding_text
from researcher.store.collection import Collection

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders

_BATCH = 96


class Embedding:
    def __init__(self, encoders: "Encoders", collection: Collection) -> None:
        self._encoders, self._collection = encoders, collection
        self._last = 0

    def step(self, path: str | None = None) -> int:
        """Embed one batch, of any documents or of one, and say how many passages it had."""
        batch = self._collection.store.unembedded(self._last, _BATCH, path)
        if not batch:
            return 0
        texts = {key: embedding_text(title, passage) for _, key, title, passage in batch}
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
