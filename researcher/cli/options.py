"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from researcher.cli.console import say_event
from researcher.core.call import Call
from researcher.core.events import Reporter
from researcher.core.workspace import load_settings
from researcher.resources import Resources

if TYPE_CHECKING:
    from researcher.api.researcher import Researcher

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
NoHistory = Annotated[bool, Option("--no-history", help="Keep no record of the run.")]
Since = Annotated[str | None, Option("--since", metavar="DATE", help="Only from this date on.")]
Batch = Annotated[
    str | None, Option("--batch", metavar="FILE", help="Read one plain or JSON line each; - is stdin.")
]


@contextmanager
def open_resources(home: Path | None, *, offline: bool = False, **flags: object) -> Iterator[Resources]:
    report = Reporter(say_event)
    settings = load_settings(home, report, offline=offline or None, **flags)
    with closing(Resources(settings)) as resources, Call(report=report).active():
        yield resources


@contextmanager
def open_researcher(
    home: Path | None, *, offline: bool = False, verbose: bool = False, no_history: bool = False
) -> Iterator["Researcher"]:
    from researcher.api.researcher import Researcher
    from researcher.cli.live import RunView, can_prompt

    view = RunView(verbose=verbose)
    flags = {"offline": offline or None, "history": False if no_history else None}
    try:
        with Researcher(
            home, on_event=view, confirm=view.confirm if can_prompt() else None, **flags
        ) as researcher:
            yield researcher
    finally:
        view.stop()
