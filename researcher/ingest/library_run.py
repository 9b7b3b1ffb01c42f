"""`index` across the library: each path goes to its collection, and the models that questions
need are fetched.
"""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from researcher.core.errors import ModelError, UsageError
from researcher.core.events import Reporter
from researcher.core.results import IndexSummary
from researcher.ingest.indexing import update
from researcher.ingest.roots import destinations
from researcher.models.catalogue import EMBEDDER, RERANKER
from researcher.resources import Resources
from researcher.store import embeddings


def index_paths(
    resources: Resources,
    paths: Sequence[Path],
    report: Reporter,
    *,
    collection: str | None = None,
    exclude: Sequence[str] | None = None,
    apart: bool = False,
    rebuild: bool = False,
) -> Iterator[IndexSummary]:
    library = resources.library
    for name, chosen in destinations(resources, paths, collection).items():
        is_new, target = name not in library.names(), library.create(name)
        if apart and not target.apart and chosen and not set(target.roots) <= set(chosen):
            raise UsageError(
                f"--apart would hide all of the collection {name}. Run `research remove` on that path, "
                "then index it with `-c NEW_NAME --apart`."
            )
        if apart:
            target.set_meta("apart", "yes")
        try:
            summary = update(resources, target, chosen, report, exclude=exclude, rebuild=rebuild)
        finally:
            if is_empty := is_new and not embeddings.count_passages(target):
                library.delete(target)
        if summary.added and not is_empty:
            _fetch_for_questions(resources, report)
            _suggest_multilingual(resources, name, report)
        yield summary


def _fetch_for_questions(resources: Resources, report: Reporter) -> None:
    try:
        for model in (EMBEDDER, RERANKER):
            resources.encoders.fetch(model)
    except ModelError as error:
        report.warn(str(error))


def _suggest_multilingual(resources: Resources, name: str, report: Reporter) -> None:
    from researcher.language.words import is_english
    from researcher.store import passages

    collection = resources.library.open(name)
    sample = passages.sample(collection, 60)
    if collection.embedder == EMBEDDER.name and sum(map(is_english, sample)) < len(sample) / 2:
        report.note(
            f"Most of {name} is not in English. For better searches, run: "
            f"RAG_EMBED_MODEL=multilingual index -c {shlex.quote(name)} --rebuild"
        )
