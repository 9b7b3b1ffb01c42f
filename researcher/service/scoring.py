"""`eval`: how searches and routes are scored against the user's labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import mean

from researcher.core.errors import UsageError
from researcher.core.evidence import Evidence
from researcher.core.globs import matches
from researcher.core.json_forms import NOT_IN_JSON
from researcher.core.results import Route


@dataclass(frozen=True, slots=True)
class Gold:
    file: str


@dataclass(frozen=True, slots=True)
class Case:
    question: str
    files: tuple[str, ...] = ()
    gold: tuple[Gold, ...] = ()
    route: str | None = None
    as_of: str | None = None


@dataclass(frozen=True, slots=True)
class Miss:
    question: str
    route: Route | None = None  # the wrong one that it took; None where a file was missed


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores:
    """A figure is None where no question has the label that it needs."""

    questions: int
    k: int
    recall: float | None
    precision: float | None
    route_accuracy: float | None
    searched: int = field(metadata=NOT_IN_JSON)  # the questions behind recall and precision
    routed: int = field(metadata=NOT_IN_JSON)
    misses: tuple[Miss, ...] = field(metadata=NOT_IN_JSON)


def score(
    cases: Sequence[Case],
    k: int,
    search: Callable[[Case], Sequence[Evidence]],
    route: Callable[[Case], Route],
) -> Scores:
    recalls, precisions, routes, misses = [], [], [], []
    for case in cases:
        if wanted := [*case.files, *(gold.file for gold in case.gold)]:
            found = [result.path or "" for result in search(case)]
            recalls.append(mean(any(matches(path, [name]) for path in found) for name in wanted))
            precisions.append(mean([matches(path, wanted) for path in found] or [0]))
            if recalls[-1] < 1:
                misses.append(Miss(case.question))
        if case.route:
            routes.append((taken := route(case)) == case.route.upper())
            if not routes[-1]:
                misses.append(Miss(case.question, taken))
    if not recalls and not routes:
        raise UsageError('no question is labelled with "files" or "route". See `research eval --help`.')
    return Scores(
        questions=len(cases),
        k=k,
        recall=_figure(recalls),
        precision=_figure(precisions),
        route_accuracy=_figure(routes),
        searched=len(recalls),
        routed=len(routes),
        misses=tuple(misses),
    )


def _figure(values: Sequence[float]) -> float | None:
    return round(float(mean(values)), 3) if values else None
