"""`index`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from researcher.cli.commands import FAILURE
from researcher.cli.console import counted, out, out_json, say
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Home, Offline
from researcher.cli.progress import ProgressLine
from researcher.core.events import Event, Warned
from researcher.core.json_forms import index_json
from researcher.core.results import IndexSummary

_MOST_ALIKE = 5
_CHANGES = ("added", "changed", "moved", "removed")


def index(
    paths: Annotated[list[Path] | None, Argument(metavar="[PATH]...", readable=False)] = None,
    collection: Annotated[
        str | None, Option("--collection", "-c", metavar="NAME", help="Its collection.")
    ] = None,
    exclude: Annotated[
        list[str] | None,
        Option(metavar="GLOB", help="Leave these out, now and later; repeatable. '' clears the list."),
    ] = None,
    apart: Annotated[
        bool, Option("--apart", help="Search it only by name, or from inside its folder.")
    ] = False,
    watch: Annotated[bool, Option("--watch", help="Keep it up to date until Ctrl-C.")] = False,
    rebuild: Annotated[bool, Option("--rebuild", help="Read and embed everything again.")] = False,
    strict: Annotated[bool, Option("--strict", help="Exit 3 if any file is skipped.")] = False,
    as_json: AsJson = False,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """Build or update a collection. With no path, refresh every known folder.

    \b
      index ./docs
      index ./clients/acme -c acme --apart --exclude 'drafts/*'
    """
    progress, said = ProgressLine(), set[Event]()

    def listen(event: Event) -> None:
        if event not in said:  # --watch would repeat itself
            progress(event)
        if isinstance(event, Warned):
            said.add(event)

    def tell(summary: IndexSummary, *, even_unchanged: bool) -> None:
        alike = Counter(why for _, why in summary.skipped)
        told = Counter[str]()
        for file, why in summary.skipped:  # a folder of photographs must not bury the other reasons
            told[why] += 1
            if told[why] <= _MOST_ALIKE:
                more = f" and {alike[why] - _MOST_ALIKE:,} more" * (told[why] == _MOST_ALIKE < alike[why])
                listen(Warned(f"skipped {file}{more}: {why}"))
        if even_unchanged or any(getattr(summary, change) for change in _CHANGES):
            show_summary(summary, as_json)

    failed = False
    with progress, opened(home, offline=offline, listener=listen) as (service, call):
        for summary in service.index(
            call, paths or (), collection=collection, exclude=exclude, apart=apart, rebuild=rebuild
        ):
            tell(summary, even_unchanged=True)
            failed |= not (summary.passages or summary.removed) or (strict and bool(summary.skipped))
        if watch:
            say("Watching for changes. Ctrl-C stops.", "dim")
            for summary in service.watch(
                call, paths or (), collection=collection, exclude=exclude, apart=apart
            ):
                tell(summary, even_unchanged=False)
    raise Exit(FAILURE if failed else 0)


def summary_line(summary: IndexSummary) -> str:
    counts = {name: getattr(summary, name) for name in (*_CHANGES, "unchanged")} | {
        "skipped": len(summary.skipped)
    }
    done = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    return (
        f"{summary.collection}: {done or 'no files'}. "
        f"{counted(summary.passages, 'passage')}, {summary.seconds:.1f} s."
    )


def show_summary(summary: IndexSummary, as_json: bool) -> None:
    if as_json:
        out_json(index_json(summary))
    elif summary.passages or summary.removed:
        out(summary_line(summary))
    if not (summary.passages or summary.removed):
        say("error: nothing there could be read. Name a folder of PDF, Word, text or similar files.", "red")
