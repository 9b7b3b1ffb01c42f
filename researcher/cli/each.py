"""`research each`."""

import csv
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from researcher.cli.console import citation, counted, out_json, out_table, say
from researcher.cli.opening import opened_live
from researcher.cli.options import AsJson, AsOf, Collections, Home, Model, Offline, Quotes, Within
from researcher.core.errors import UsageError
from researcher.core.json_forms import answer_json
from researcher.core.plain_text import inert
from researcher.core.results import Answer


def each(
    question: Annotated[str | None, Argument(metavar='"QUESTION"')] = None,
    questions: Annotated[
        Path | None,
        Option("--questions", metavar="FILE", help="A question a line, or a playbook; - is stdin."),
    ] = None,
    playbook: Annotated[
        str | None, Option("--playbook", metavar="NAME", help="contracts, nda, or a file of your own.")
    ] = None,
    target: Annotated[
        Path | None, Option("--out", metavar="FILE", help="Write the table as .xlsx, .csv, .docx or .md.")
    ] = None,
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
    """One cited answer, or "not stated", for each document and each question.

    \b
      research each "What is the governing law?" --in 'contracts/*' --csv > law.csv
      research each --playbook contracts --out review.xlsx
    """
    if as_csv and as_json:
        raise UsageError("give --csv or --json, but not both.")
    with opened_live(home, offline=offline) as (service, call):
        answers = service.each(
            call,
            sys.stdin.read() if question == "-" else question,
            questions=sys.stdin.read().splitlines() if str(questions) == "-" else questions,
            playbook=playbook,
            out=target,
            collections=collections,
            within=within,
            model=model,
            quotes=quotes,
            as_of=as_of,
        )
        if as_json:
            for answer in answers:
                out_json(answer_json(answer))
            return
        tally = _Tally()
        show = _row_of_one if question is not None else _row_of_many
        rows = [show(answer, as_csv=as_csv) for answer in tally.counting(answers)]
    header = list(rows[0])
    if as_csv:
        csv.writer(sys.stdout).writerows([header, *(map(inert, row.values()) for row in rows)])
    elif not target:
        out_table(header, _without_repeats([list(row.values()) for row in rows]))
    if question is not None:
        say(f"{tally.answered} of {counted(len(rows), 'document')} had an answer.", "dim")
    else:
        say(
            f"{tally.answered:,} of {counted(len(rows), 'cell')} had an answer; {tally.unsure:,} are unsure.",
            "dim",
        )
    if target:
        say(f"Saved to {target}", "dim")


class _Tally:
    answered = unsure = 0

    def counting(self, answers: Iterable[Answer]) -> Iterator[Answer]:
        for answer in answers:
            self.answered += bool(answer.sources)
            self.unsure += answer.is_unsure
            yield answer


def _row_of_one(answer: Answer, *, as_csv: bool) -> dict[str, str]:
    said = f"Unsure: {answer.answer}" if answer.is_unsure and answer.sources else answer.answer
    sources = "; ".join(f"[{n}] {place}" for n, place in enumerate(_places(answer), 1))
    if as_csv:
        return {"file": answer.file or "", "status": answer.status, "answer": said, "sources": sources}
    return {"file": answer.file or "", "answer": f"{said} {sources}"}


def _row_of_many(answer: Answer, *, as_csv: bool) -> dict[str, str]:
    row = {"file": answer.file or "", "column": answer.column or "", "value": answer.value}
    likely = "" if answer.confidence is None else f"{int(100 * answer.confidence)}%"
    if as_csv:
        return row | {"confidence": likely} | _row_of_one(answer, as_csv=True)
    where = "".join(place for place in _places(answer)[:1] if place != answer.file)
    return row | {"confidence": likely + " unsure" * answer.is_unsure, "where": where}


def _places(answer: Answer) -> list[str]:
    return [citation(source).removeprefix(f"{answer.file}, ") for source in answer.sources]


def _without_repeats(rows: Sequence[list[str]]) -> Iterator[list[str]]:
    """A terminal names each file once. A pipe gets it on every line, for grep."""
    for n, row in enumerate(rows):
        is_repeat = n and sys.stdout.isatty() and len(row) > 2 and rows[n - 1][0] == row[0]
        yield ["", *row[1:]] if is_repeat else row
