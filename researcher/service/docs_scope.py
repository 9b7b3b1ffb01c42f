"""`--docs`: the collections and globs that hold a question to the paths just indexed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from researcher.core.errors import UsageError
from researcher.core.events import Reporter
from researcher.core.results import IndexSummary
from researcher.store.library import Library


@dataclass(frozen=True, slots=True)
class DocsScope:
    collections: tuple[str, ...]
    within: tuple[str, ...]
    indexed: tuple[IndexSummary, ...] = ()


def scope_of(
    library: Library,
    docs: Sequence[Path],
    summaries: Sequence[IndexSummary],
    within: tuple[str, ...],
    report: Reporter,
) -> DocsScope:
    for summary in summaries:
        for file, why in summary.skipped:
            report.warn(f"skipped {file}: {why}")
        if not summary.passages:
            raise UsageError("nothing in --docs could be read. Name PDF, Word, text or similar files.")
    names, places = tuple(summary.collection for summary in summaries), [path.resolve() for path in docs]
    hold_more = {root for name in names for root in library.open(name).roots} != set(places)
    if hold_more and not within:
        within = tuple(place.as_posix() for place in places)
    return DocsScope(names, within, tuple(summaries))
