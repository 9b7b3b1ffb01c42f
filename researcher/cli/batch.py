"""Questions from the command line, stdin or a batch file, and the loop that answers them in order."""

import io
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import msgspec
import typer

from researcher.cli.commands import FAILURE, NOTHING_FOUND
from researcher.cli.console import say
from researcher.core.errors import ResearcherError, UsageError

MAX_LINE_CHARS = 2_000_000  # a claim's evidence travels on its line


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    id: Any = None
    as_of: str | None = None
    thread: str | int | None = None
    evidence: str | tuple[str, ...] | None = None
    within: str | tuple[str, ...] | None = None  # "in", on the line

    @property
    def globs(self) -> list[str]:
        return [self.within] if isinstance(self.within, str) else list(self.within or ())


def run_lines(
    text: str | None,
    batch: str | None,
    handle: Callable[[Line], bool],
    show_error: Callable[[Line, str], None] | None,
    *,
    key: str = "question",
) -> None:
    """Call `handle`, which prints a line's result and says whether it found anything, then set the
    exit status.

    `show_error` prints a failed line's JSON; it is None without --json.
    """
    if (text is None) == (batch is None):
        raise UsageError(f"give one {key} in quotes, or --batch FILE, but not both. See --help.")
    if batch is None:
        line = Line(_stdin().read(MAX_LINE_CHARS).strip() if text == "-" else text or "")
        try:
            found = handle(line)
        except ResearcherError as error:
            if show_error:
                show_error(line, str(error))
            raise
        raise typer.Exit(0 if found else NOTHING_FOUND)
    failed = False
    for number, raw in numbered_lines(batch):
        line = Line("")
        try:
            line, problem = _parse(raw, key)
            if problem:
                raise UsageError(problem)
            handle(line)
        except ResearcherError as error:
            failed = True
            _report(number, line, str(error), show_error)
    raise typer.Exit(FAILURE if failed else 0)


def _report(number: int, line: Line, error: str, show_error: Callable[[Line, str], None] | None) -> None:
    if show_error:
        show_error(line, error)
    else:
        say(f"error: line {number}: {error}", "red")


def _parse(raw: str, key: str) -> tuple[Line, str | None]:
    """The line as far as it can be read, and what is wrong with it."""
    if len(raw) > MAX_LINE_CHARS:
        return Line(""), f"the line is over {MAX_LINE_CHARS:,} characters. Shorten it."
    if "\ufffd" in raw or "\0" in raw:
        return Line(raw), "the line is not in the UTF-8 encoding. Save the file as UTF-8."
    if not raw.startswith("{"):
        return Line(raw), None
    try:
        fields = msgspec.json.decode(raw)
    except (msgspec.DecodeError, RecursionError) as error:
        return Line(""), f"the line starts like JSON but is not: {error}. Put one object on each line."
    if not isinstance(fields.get(key), str):
        return Line("", fields.get("id")), f'the line has no "{key}" text. Add one.'
    try:
        return msgspec.convert(fields | {"text": fields[key], "within": fields.get("in")}, Line), None
    except msgspec.ValidationError as error:
        return Line(
            fields[key], fields.get("id")
        ), f"a field has the wrong type: {str(error).replace('$.within', '$.in')}."


def numbered_lines(batch: str) -> Iterator[tuple[int, str]]:
    try:
        stream = _stdin() if batch == "-" else Path(batch).open(encoding="utf-8-sig", errors="replace")  # noqa: SIM115
    except OSError as error:
        raise UsageError(f"cannot read the batch file {batch}: {error.strerror}. Check the path.") from None
    with stream:
        for number, raw in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARS + 2), ""), 1):
            tail = raw
            while tail and not tail.endswith("\n"):  # skip what is past the limit
                tail = stream.readline(MAX_LINE_CHARS)
            if raw.strip("\0").strip():
                yield number, raw.strip()


def _stdin() -> TextIO:
    return io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="replace")
