"""`research eval`."""

from pathlib import Path
from typing import Annotated

import msgspec
from typer import Argument, Option

from researcher.cli.batch import numbered_lines
from researcher.cli.console import out_json, out_table, say
from researcher.cli.opening import opened_live
from researcher.cli.options import AsJson, Collections, Home, Verbose
from researcher.core.errors import UsageError
from researcher.core.json_forms import record_json
from researcher.service.scoring import Case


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
    with opened_live(home) as (service, call):
        scores = service.evaluate(call, cases, k, collections)
    for miss in scores.misses if verbose else ():
        say(f"{f'routed to {miss.route}' if miss.route else 'missed a file'}: {miss.question}")
    if as_json:
        out_json(record_json(scores))
        return
    rows = [
        ("recall", scores.recall, scores.searched),
        ("precision", scores.precision, scores.searched),
        ("route_accuracy", scores.route_accuracy, scores.routed),
    ]
    out_table(("figure", "score", "questions"), [row for row in rows if row[2]])


def _case(number: int, line: str) -> Case:
    try:
        return msgspec.json.decode(line, type=Case)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(
            f"line {number} is not a labelled question: {error}. See `research eval --help`."
        ) from None
