"""`research eval`."""

from pathlib import Path
from statistics import mean
from typing import Annotated

import msgspec
from typer import Argument, Option

from researcher.cli.batch import numbered_lines
from researcher.cli.console import out_json, out_table, say
from researcher.cli.options import AsJson, Collections, Home, Verbose, open_researcher
from researcher.core.errors import UsageError
from researcher.core.globs import matches
from researcher.core.json_forms import SCHEMA


class Gold(msgspec.Struct):
    file: str


class Case(msgspec.Struct):
    question: str
    files: list[str] = []
    gold: list[Gold] = []
    route: str | None = None
    as_of: str | None = None


def evaluate(
    file: Annotated[Path, Argument(metavar="FILE", readable=False)],
    k: Annotated[int, Option("-k", metavar="N", min=1, help="How many passages count.")] = 5,
    collections: Collections = None,
    verbose: Verbose = False,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Recall, precision and route accuracy on your own questions. Nothing leaves the machine; -v
    lists misses.

    \b
    Each line of FILE has "files", "route" or both:
      {"question": "What is the rent?", "files": ["lease.pdf"], "route": "RAG"}
    """
    cases = [_case(number, line) for number, line in numbered_lines(str(file))]
    scores: dict[str, list[float]] = {"recall": [], "precision": [], "route_accuracy": []}
    with open_researcher(home) as researcher:
        for case in cases:
            if wanted := [*case.files, *(gold.file for gold in case.gold)]:
                results = researcher.search(
                    case.question, k=k, collections=collections or (), as_of=case.as_of
                )
                found = [result.path or "" for result in results]
                scores["recall"].append(mean(any(matches(path, [name]) for path in found) for name in wanted))
                scores["precision"].append(mean([matches(path, wanted) for path in found] or [0]))
                if verbose and scores["recall"][-1] < 1:
                    say(f"missed a file: {case.question}")
            if case.route:
                route = researcher.ask(
                    case.question, collections=collections or (), quotes=True, dry_run=True
                ).route
                scores["route_accuracy"].append(route == case.route.upper())
                if verbose and route != case.route.upper():
                    say(f"routed to {route}: {case.question}")
    figures = {name: round(float(mean(values)), 3) if values else None for name, values in scores.items()}
    if not any(scores.values()):
        raise UsageError(f'no line of {file} has "files" or "route". See `research eval --help`.')
    if as_json:
        out_json({"schema": SCHEMA, "questions": len(cases), "k": k, **figures})
    else:
        out_table(
            ("figure", "score", "questions"),
            [(n, x, len(scores[n])) for n, x in figures.items() if x is not None],
        )


def _case(number: int, line: str) -> Case:
    try:
        return msgspec.json.decode(line, type=Case)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(
            f"line {number} is not a labelled question: {error}. See `research eval --help`."
        ) from None
