"""One indexing run: bring a collection up to date with its folders."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from researcher.core.events import Reporter
from researcher.core.results import IndexSummary
from researcher.core.settings import Settings
from researcher.ingest.embedding import Embedding
from researcher.ingest.languages import suit_embedder
from researcher.ingest.mounting import mount
from researcher.ingest.run import Run
from researcher.ingest.settling import locked, settle
from researcher.ingest.waiting import Queued, Waiting
from researcher.models.catalogue import agreed_embedder, embedder_name
from researcher.store.collection import Collection
from researcher.store.library import Library

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders


def update(
    settings: Settings,
    encoders: "Encoders",
    collection: Collection,
    paths: Sequence[Path],
    library: Library,
    report: Reporter,
    *,
    exclude: Sequence[str] | None = None,
    rebuild: bool = False,
) -> IndexSummary:
    """Index `paths`, or with none, every folder that the collection knows."""
    started, store = time.monotonic(), collection.store

    def finish(is_unbound: bool) -> None:
        if is_unbound and not settings.embed_model:
            suit_embedder(encoders, collection.fresh(), report)
        Embedding(encoders, collection.fresh()).finish(report)
        settle(encoders, collection)

    barred = library.barred_to(collection)
    with ExitStack() as lock:
        lock.enter_context(locked(collection, report))
        if store.sharing:
            mount(settings, encoders, collection, paths, report)
        # Until it has a vector, a collection is bound to no embedder.
        if is_unbound := rebuild or not store.has_vectors():
            encoders.check_embedder()  # before vectors are given up for it
            store.use_embedder(embedder_name(settings.embed_model))
        collection = collection.fresh()
        agreed_embedder(settings.embed_model, collection.name, collection.embedder)
        run = Run(settings, encoders, collection, library, report, rebuild)
        stale = run.survey(paths, exclude, barred)
        if store.sharing and stale:
            sent = f"the text and vectors of {len(stale):,} file{'s' * (len(stale) > 1)}"
            store.sharing.note_sending(f"{collection.name}: {sent}")
            report.note(f"Sending {sent} to the team's {collection.name}.")
            with store.sharing.queue() as queue:
                queue.offer({str(file.path): file.size for file in stale}, paths or collection.fresh().roots)
                lock.close()  # so that other machines can join in
                run.read(Queued(stale, store, queue, run.is_still_due))
            lock.enter_context(locked(collection, report))
            run.catch_up(stale)
        else:
            run.read(Waiting(stale, store))
        run.drop_the_gone(paths)
        finish(is_unbound)
        # The text is searchable by now, and a vision model may take minutes over a page.
        is_unbound = not store.has_vectors()
        if run.add_pictures():
            finish(is_unbound)
    return IndexSummary(
        collection=collection.name,
        passages=store.catalogue().passage_count,
        skipped=tuple(sorted((each.file, each.reason) for each in run.skipped.values())),
        seconds=round(time.monotonic() - started, 2),
        **Counter(run.outcomes.values()),
    )
