"""`index` across the library: each path goes to its collection, and the models that questions
need are fetched.
"""

import shlex
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from researcher.core.errors import DamagedStore, ModelError, UsageError
from researcher.core.events import Reporter
from researcher.core.results import IndexSummary
from researcher.core.settings import Settings
from researcher.ingest.indexing import update
from researcher.ingest.languages import suggest_embedder
from researcher.ingest.mounting import mount
from researcher.ingest.roots import destinations
from researcher.models.catalogue import EMBEDDER, READER, RERANKER
from researcher.store.collection import Collection
from researcher.store.library import Library
from researcher.store.records import Update

if TYPE_CHECKING:
    from researcher.models.encoders import Encoders

_NEW = "new"  # set until a run has ended with something in the collection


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
    named = collection or settings.collection
    planned, damage = destinations(settings, encoders, library, paths, named), []
    established = {name for name in library.names() if library.origins(name).roots}
    given = {path.resolve() for path in paths}
    for name, chosen in planned.items():
        # The flags are not for a collection that is only following its folder.
        is_meant = name == named if named else not given or not given.isdisjoint(chosen)
        globs, again = (exclude, rebuild) if is_meant else (None, False)
        try:
            with library.arranging(report):
                library = library.fresh()
                if chosen and name not in established and not named:
                    # Another run may have taken these paths in since, or this name.
                    name = next(reversed(destinations(settings, encoders, library, chosen, None)))
                if again and name in library.names():
                    chosen = _mended(encoders, library, name, chosen, report)
                    library = library.fresh()
                target = _claimed(library, name, chosen, globs, apart and is_meant)
            if not target.is_writable:
                yield _only_mounted(settings, encoders, target, chosen, report)
                continue
            try:
                summary = update(
                    settings, encoders, target, chosen, library, report, exclude=globs, rebuild=again
                )
            finally:
                if is_empty := _came_to_nothing(library, target):
                    library.delete(name, report, only_if=partial(_came_to_nothing, library, target))
            if not is_empty and target.fresh().catalogue.meta.get(_NEW):
                target.store.apply(Update(meta={_NEW: ""}))
        except DamagedStore as error:
            damage.append(error)
            if paths or len(damage) == len(planned):
                raise
            report.warn(str(error))
            continue
        if summary.added and not is_empty:
            _fetch_for_questions(encoders, report)
            suggest_embedder(target.fresh(), report)
        yield summary


def _claimed(
    library: Library, name: str, chosen: list[Path], exclude: Sequence[str] | None, apart: bool
) -> Collection:
    """A new collection is given its paths at once, so that the next run to come for them finds it."""
    if (target := library.create(name)).is_shared:
        if apart:
            raise UsageError(f"--apart would hide {name} from the whole team. Leave it out.")
        return target
    if apart and not target.apart and chosen and not set(target.roots) <= set(chosen):
        raise UsageError(
            f"--apart would hide all of the collection {name}. Run `research remove` on that path, "
            "then index it with `-c NEW_NAME --apart`."
        )
    given = set() if target.roots else set(chosen)
    outermost = [path for path in given if given.isdisjoint(path.parents)]
    if meta := {key: "yes" for key, holds in (("apart", apart), (_NEW, outermost)) if holds}:
        globs = [glob for glob in exclude or () if glob]
        target.store.apply(Update(meta=meta, roots=dict.fromkeys(outermost, globs)))
    return target


def _only_mounted(
    settings: Settings, encoders: "Encoders", collection: Collection, paths: list[Path], report: Reporter
) -> IndexSummary:
    """A reader may still say where the files are, to see their pages."""
    if (sharing := collection.store.sharing) and (
        not paths or mount(settings, encoders, collection, paths, report)
    ):
        sharing.require("writer")
    report.warn(f"nothing was indexed, since you may only read {collection.name}.")
    return IndexSummary(collection=collection.name, passages=collection.catalogue.passage_count)


def _mended(
    encoders: "Encoders", library: Library, name: str, chosen: list[Path], report: Reporter
) -> list[Path]:
    """The paths to index. A damaged collection begins again, so it needs all that it had."""
    if library.is_sound(name):
        return chosen
    roots = list(library.origins(name).roots)
    if not roots and not chosen:
        raise DamagedStore(
            f"the collection {name} is damaged, and no longer tells which folders it had. "
            f"Name them: `index FOLDER -c {shlex.quote(name)} --rebuild`."
        )
    encoders.check_embedder()
    kept = library.replace_damaged(name, report)
    report.warn(
        f"{name} was damaged, and is being made again.{f' Its old file is kept as {kept}.' * bool(kept)}"
    )
    return chosen and list(dict.fromkeys([*chosen, *roots]))


def _came_to_nothing(library: Library, collection: Collection) -> bool:
    name, now = collection.name, collection.fresh()
    if collection.is_shared or name not in library.fresh().names() or library.kept_damaged(name):
        return False
    is_new = bool(now.catalogue.meta.get(_NEW) or not now.roots)
    return is_new and not (now.catalogue.passage_count or now.store.has_readings())  # those were paid for


def _fetch_for_questions(encoders: "Encoders", report: Reporter) -> None:
    try:
        for model in (EMBEDDER, RERANKER, READER):
            encoders.fetch(model)
    except ModelError as error:
        report.warn(str(error))
