"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

from typer import Option

from researcher.cli.console import say_event
from researcher.core.events import Reporter
from researcher.core.workspace import load_settings
from researcher.resources import Resources

NOTHING_FOUND, WRONG_USAGE, FAILURE, INTERRUPTED = 1, 2, 3, 130

Home = Annotated[Path | None, Option("--home", metavar="DIR", help="The workspace to use.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Show the steps and their reasons.")]
Offline = Annotated[bool, Option("--offline", help="Let nothing leave this machine.")]
Collections = Annotated[
    list[str] | None, Option("--collection", "-c", metavar="NAME", help="Use this collection; repeatable.")
]
Within = Annotated[
    list[str] | None, Option("--in", metavar="GLOB", help="Use only the files that match; repeatable.")
]
AsOf = Annotated[str | None, Option("--as-of", metavar="DATE", help="Use what was in force on this date.")]
Model = Annotated[str | None, Option("--model", metavar="NAME", help="The chat model.")]
Quotes = Annotated[bool, Option("--quotes", help="Quote the documents; use no chat model.")]
Batch = Annotated[
    str | None, Option("--batch", metavar="FILE", help="Read one plain or JSON line each; - is stdin.")
]


@contextmanager
def open_resources(home: Path | None, *, offline: bool = False, **flags: object) -> Iterator[Resources]:
    report = Reporter(say_event)
    settings = load_settings(home, report, offline=offline or None, **flags)
    with closing(Resources(settings, report)) as resources:
        yield resources
