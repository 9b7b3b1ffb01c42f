"""`eval`: how searches, answers and routes are scored against the user's labels."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from statistics import mean

from researcher.core.errors import UsageError
from researcher.core.evidence import Evidence
from researcher.core.globs import matches
from researcher.core.json_forms import NOT_IN_JSON
from researcher.core.results import SURE, Answer, Route
from researcher.language.values import find_values
from researcher.language.words import words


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
    answers: tuple[str, ...] | None = None  # any one is right; none says that the documents have no answer


@dataclass(frozen=True, slots=True)
class Miss:
    question: str
    fault: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores:
    """A figure is None where no question has the label that it needs."""

    questions: int
    k: int
    recall: float | None
    precision: float | None
    route_accuracy: float | None
    right: float | None  # of the questions that have an answer: the quotations hold it
    exact: float | None  # of the same: the short answer is it
    refused: float | None  # of those that have none
    answer_precision: float | None  # of the answers given, those that are right
    sure_share: float | None  # of the answers given, those shown as sure
    sure_precision: float | None  # of those, the ones whose short answer is right
    mean_confidence: float | None  # these two are alike where the confidence can be believed
    mean_accuracy: float | None
    counts: dict[str, int] = field(metadata=NOT_IN_JSON)  # the questions behind each figure
    misses: tuple[Miss, ...] = field(metadata=NOT_IN_JSON)


def score(
    cases: Sequence[Case],
    k: int,
    search: Callable[[Case], Sequence[Evidence]],
    route: Callable[[Case], Route],
    answer: Callable[[Case], Answer],
) -> Scores:
    marks: dict[str, list[float]] = defaultdict(list)
    misses = []
    for case in cases:
        own: dict[str, float] = {}
        if wanted := [*case.files, *(gold.file for gold in case.gold)]:
            found = [result.path or "" for result in search(case)]
            own["recall"] = mean(any(matches(path, [name]) for path in found) for name in wanted)
            own["precision"] = mean([matches(path, wanted) for path in found] or [0])
            misses += [Miss(case.question, "missed a file")] * (own["recall"] < 1)
        if case.route:
            own["route_accuracy"] = (taken := route(case)) == case.route.upper()
            misses += [Miss(case.question, f"routed to {taken}")] * (not own["route_accuracy"])
        if case.answers is not None:
            own |= _answer_marks(case.answers, given := answer(case))
            said = (
                f"answered {given.short or given.answer[:60]!r}"
                if given.status == "answered"
                else "not found"
            )
            misses += [Miss(case.question, said)] * (not own.get("right", own.get("refused")))
        for name, mark in own.items():
            marks[name].append(mark)
    if not marks:
        raise UsageError(
            'no question is labelled with "answers", "files" or "route". See `research eval --help`.'
        )
    figures = {name: round(float(mean(marks[name])), 3) if name in marks else None for name in _FIGURES}
    counts = {name: len(marks[name]) for name in _FIGURES if name in marks}
    return Scores(questions=len(cases), k=k, **figures, counts=counts, misses=tuple(misses))


_FIGURES = [each.name for each in fields(Scores) if each.type == float | None]


def _answer_marks(wanted: Sequence[str], given: Answer) -> dict[str, float]:
    is_given = given.status == "answered"
    short, polar = given.short or "", {each.casefold() for each in wanted} <= {"yes", "no"}
    if polar:
        exact = short.casefold() in {each.casefold() for each in wanted}
    else:
        exact = any(_holds(short, each) or _is_core(short, each) for each in wanted)
    # Not the marks, whose numbers a label might match, nor a note of what is no longer in force.
    said = [
        x.text for x in given.claims if all(given.sources[n - 1].standing != "superseded" for n in x.sources)
    ]
    right = exact or (not polar and any(_holds(text, each) for text in said for each in wanted))
    marks: dict[str, float] = (
        {"right": right, "exact": exact} if wanted else {"refused": given.status == "not_found"}
    )
    if is_given:
        marks |= {"answer_precision": right, "sure_share": (given.confidence or 0) >= SURE}
    if is_given and given.confidence is not None:
        accurate = exact if given.short else right
        marks |= {"mean_confidence": given.confidence, "mean_accuracy": accurate}
        marks |= {"sure_precision": accurate} if given.confidence >= SURE else {}
    return marks


def _holds(text: str, phrase: str) -> bool:
    return bool(words(phrase)) and f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def _is_core(short: str, label: str) -> bool:
    """It has the label's figures, however they are spelt, or else is most of the label."""
    if figures := set(find_values(label)):
        return figures == set(find_values(short))
    return _holds(label, short) and 2 * len(short) >= len(label)
