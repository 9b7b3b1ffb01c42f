"""`research verify`."""

from typing import Annotated

from typer import Argument, Option

from researcher.cli.answers import show_sources
from researcher.cli.batch import Line, run_lines
from researcher.cli.console import out, out_json
from researcher.cli.opening import opened_live
from researcher.cli.options import AsJson, AsOf, Batch, Collections, Home, Offline, Within
from researcher.core.json_forms import verdict_json
from researcher.core.results import Verdict


def verify(
    claim: Annotated[str | None, Argument(metavar='"CLAIM"')] = None,
    collections: Collections = None,
    within: Within = None,
    as_of: AsOf = None,
    batch: Batch = None,
    as_json: AsJson = False,
    quotes: Annotated[
        bool, Option("--quotes", help="Changes nothing: the check needs no chat model.")
    ] = False,
    model: Annotated[str | None, Option(metavar="NAME", help="Changes nothing, likewise.")] = None,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """Say whether the documents support a claim. A batch line may bring its own "evidence".

    \b
      research verify "The lease can be ended with two months' notice"
    """
    with opened_live(home, offline=offline) as (service, call):

        def handle(line: Line) -> bool:
            verdict = service.verify(
                call,
                line.text,
                line.evidence,
                collections=collections,
                within=line.globs or within,
                as_of=line.as_of or as_of,
            )
            if as_json:
                out_json(verdict_json(verdict, line.id))
                return verdict.supported
            if batch:
                out(f"\n> {line.text}", "bold")
            if verdict.supported:
                out("Supported by:", "green")
            else:
                out(
                    f"Not supported: {verdict.reason}.{' The nearest words:' if verdict.sources else ''}",
                    "yellow",
                )
            for n, source in enumerate(verdict.sources, 1):
                out(f"{source.text} [{n}]", indent="  ")
            show_sources(verdict.sources)
            return verdict.supported

        def show_error(line: Line, error: str) -> None:
            out_json(verdict_json(Verdict(claim=line.text[:500], supported=False, score=0), line.id, error))

        run_lines(claim, batch, handle, show_error if as_json else None, key="claim")
