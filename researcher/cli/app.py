"""The entry point: pick the command, run it, and turn whatever goes wrong into an exit status."""

import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

from researcher.cli import overview
from researcher.cli.commands import COMMANDS, FAILURE, INTERRUPTED, QUESTION, WRONG_USAGE
from researcher.core.errors import ResearcherError, UsageError
from researcher.core.machine import collect_seldom

if TYPE_CHECKING:
    import typer


def research() -> None:
    as_the_program(sys.argv[1:])


def index() -> None:
    as_the_program(["index", *sys.argv[1:]])


def as_the_program(arguments: Sequence[str]) -> None:
    collect_seldom()
    try:
        run(arguments)
    finally:
        gc.freeze()  # or the collector goes through everything once more


def run(arguments: Sequence[str]) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    previous = signal.signal(signal.SIGINT, _interrupted)
    try:
        status = overview.show(arguments)
        if status is None:
            status = _dispatch(list(arguments))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except KeyboardInterrupt:
        _interrupted()
    except Exception as error:
        if os.environ.get("RESEARCHER_DEBUG"):
            raise
        status = _explain(error)
    finally:
        signal.signal(signal.SIGINT, previous)
    sys.exit(status)


def _interrupted(*_: object) -> NoReturn:
    """End at once, whatever other threads wait for. Every store is safe to kill."""
    if os.isatty(2):
        os.write(2, b"\x1b[?25h\n")  # show the cursor again
    os._exit(INTERRUPTED)


def command_of(name: str | None) -> "typer.core.TyperCommand":
    import typer

    module, function = (COMMANDS[name].target if name else QUESTION).split(":")
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(context_settings={"help_option_names": ["-h", "--help"]})(
        getattr(importlib.import_module(f"researcher.cli.{module}"), function)
    )
    command = typer.main.get_command(app)
    assert isinstance(command, typer.core.TyperCommand)
    return command


def _dispatch(arguments: list[str]) -> int:
    import typer

    from researcher.service.use_cases import Service

    Service.prepare_process()
    if arguments[0] == "--complete":
        return _complete(arguments[1:])
    arguments = ["--help" if argument == "--help-all" else argument for argument in arguments]
    name = _take_command(arguments)
    command, program = command_of(name), f"research {name or ''}".strip()
    try:
        with command.make_context(program, arguments) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except typer.Abort:
        return INTERRUPTED
    except typer.TyperException as error:
        raise UsageError(f"{error.format_message()} See `{program} --help`.") from None
    return 0


def _take_command(arguments: list[str]) -> str | None:
    """A command may follow the options that every command has."""
    position = 0
    while position < len(arguments) and arguments[position].startswith(("--home", "--offline", "--json")):
        position += 2 if arguments[position] == "--home" else 1
    return (
        arguments.pop(position)
        if arguments[position : position + 1] and arguments[position] in COMMANDS
        else None
    )


def _complete(words: list[str]) -> int:
    *before, partial = words or [""]
    name = before[0] if before and before[0] in COMMANDS else None
    if partial.startswith("-"):
        choices = [option for parameter in command_of(name).params for option in parameter.opts]
    elif before[-1:] in (["-c"], ["--collection"]):
        from researcher.cli.opening import opened

        with opened(None) as (service, call):
            choices = service.collection_names(call)
    else:
        choices = [] if before else list(COMMANDS)
    print("\n".join(choice for choice in choices if choice.startswith(partial)))
    return 0


def _explain(error: Exception) -> int:
    from researcher.cli.console import say

    if isinstance(error, ResearcherError):
        say(f"error: {error}", "red")
    elif isinstance(error, OSError):
        say(f"error: {error}. Check the path, its permissions and the disk's free space.", "red")
    else:
        say(
            f"error: a fault in researcher: {error!r}. Run again with RESEARCHER_DEBUG=1, and report that.",
            "red",
        )
    return WRONG_USAGE if isinstance(error, UsageError) else FAILURE
