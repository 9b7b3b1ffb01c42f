"""`index` across the library: each path goes to its collection, and the models that questions
need are fetched.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from researcher.core.errors import ModelError, UsageError
from researcher.core.events import Reporter
from researcher.core.results import IndexSummary
from researcher.core.settings import Settings
from researcher.ingest.indexing import update
from researcher.ingest.languages import suggest_embedder
from researcher.ingest.roots import destinations
from researcher.models.catalogue import EMBEDDER, READER, RERANKER
from researcher.store.library import Library
from researcher.store.records import Update

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders


def index_paths(
    settings: Settings,
    encoders: "Encoders",
    library: Library,
    paths: Sequence[Path],
    report: Reporter,
    *,
    collection: str | None = None,
    exclude: Sequence[str] | None = None,
    apart: bool = False,
    rebuild: bool = False,
) -> Iterator[IndexSummary]:
    for name, chosen in destinations(library, paths, collection or settings.collection).items():
        library = library.fresh()
        is_new, target = name not in library.names(), library.create(name)
        if apart and not target.apart and chosen and not set(target.roots) <= set(chosen):
            raise UsageError(
                f"--apart would hide all of the collection {name}. Run `research remove` on that path, "
                "then index it with `-c NEW_NAME --apart`."
            )
        if apart:
            target.store.apply(Update(meta={"apart": "yes"}))
        try:
            summary = update(
                settings,
                encoders,
                target,
                chosen,
                library,
                report,
                exclude=exclude,
                rebuild=rebuild,
            )
        finally:
            is_paid_for = target.store.has_readings()
            if is_empty := is_new and not (is_paid_for or target.fresh().catalogue.passage_count):
                library.delete(target)
        if summary.added and not is_empty:
            _fetch_for_questions(encoders, report)
            suggest_embedder(target.fresh(), report)
        yield summary


def _fetch_for_questions(encoders: "Encoders", report: Reporter) -> None:
    try:
        for model in (EMBEDDER, RERANKER, READER):
            encoders.fetch(model)
    except ModelError as error:
        report.warn(str(error))
