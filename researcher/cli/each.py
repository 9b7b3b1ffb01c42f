"""`research each`."""

import csv
import sys
from typing import Annotated

from typer import Argument, Option

from researcher.cli.console import citation, counted, out_json, out_table, plain, say
from researcher.cli.opening import opened_live
from researcher.cli.options import (
    AsJson,
    AsOf,
    Collections,
    Home,
    Model,
    Offline,
    Quotes,
    Within,
)
from researcher.core.errors import UsageError
from researcher.core.json_forms import answer_json
from researcher.core.results import Answer


def each(
    question: Annotated[str, Argument(metavar='"QUESTION"')],
    collections: Collections = None,
    within: Within = None,
    model: Model = None,
    quotes: Quotes = False,
    as_of: AsOf = None,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV that is safe to open in a spreadsheet.")] = False,
    as_json: AsJson = False,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """One cited answer, or "not stated", for each document.

    \b
      research each "What is the governing law?" --in 'contracts/*' --csv > law.csv
    """
    if as_csv and as_json:
        raise UsageError("give --csv or --json, but not both.")
    with opened_live(home, offline=offline) as (service, call):
        text = sys.stdin.read() if question == "-" else question
        answers = service.each(
            call, text, collections=collections, within=within, model=model, quotes=quotes, as_of=as_of
        )
        if as_json:
            for answer in answers:
                out_json(answer_json(answer))
            return
        rows = list(answers)
    if as_csv:
        writer = csv.writer(sys.stdout)
        writer.writerow(("file", "status", "answer", "sources"))
        writer.writerows(
            [_inert(cell) for cell in (a.file or "", a.status, _said(a), _sources(a))] for a in rows
        )
    else:
        out_table(
            ("file", "answer"),
            [(a.file, f"{_said(a)} {_sources(a)}") for a in rows],
        )
    say(
        f"{sum(bool(answer.sources) for answer in rows)} of {counted(len(rows), 'document')} had an answer.",
        "dim",
    )


def _said(answer: Answer) -> str:
    return f"Unsure: {answer.answer}" if answer.is_unsure else answer.answer


def _sources(answer: Answer) -> str:
    places = (citation(source).removeprefix(f"{answer.file}, ") for source in answer.sources)
    return "; ".join(f"[{n}] {place}" for n, place in enumerate(places, 1))


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    cell = " ".join(plain(cell).split())
    return f"'{cell}" if cell.startswith(tuple("=+-@＝＋－＠")) else cell
