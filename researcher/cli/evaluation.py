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
    """Score answers, refusals, confidence, searches and routes on your own questions. Nothing leaves the
    machine; -v lists misses.

    \b
    Each line of FILE has any of "answers", "files" and "route". No answers means that there is none:
      {"question": "What is the rent?", "answers": ["£2,650"], "files": ["lease.pdf"], "route": "RAG"}
      {"question": "May we sublet?", "answers": ["no"]}
      {"question": "Who insures the van?", "answers": []}
    """
    cases = [_case(number, line) for number, line in numbered_lines(str(file))]
    with opened_live(home) as (service, call):
        scores = service.evaluate(call, cases, k, collections)
    for miss in scores.misses if verbose else ():
        say(f"{miss.fault}: {miss.question}")
    if as_json:
        out_json(record_json(scores))
        return
    rows = [(name, getattr(scores, name), count) for name, count in scores.counts.items()]
    out_table(("figure", "score", "questions"), rows)


def _case(number: int, line: str) -> Case:
    try:
        return msgspec.json.decode(line, type=Case)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(
            f"line {number} is not a labelled question: {error}. See `research eval --help`."
        ) from None
