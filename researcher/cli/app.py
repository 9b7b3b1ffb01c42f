"""The entry point: pick the command, run it, and turn whatever goes wrong into an exit status."""

import importlib
import os
import sys
from collections.abc import Sequence

import typer

from researcher.cli.commands import COMMANDS, QUESTION
from researcher.cli.console import say
from researcher.core.errors import ResearcherError, UsageError


def research() -> None:
    run(sys.argv[1:])


def index() -> None:
    run(["index", *sys.argv[1:]])


def run(arguments: Sequence[str]) -> None:
    name = arguments[0] if arguments and arguments[0] in COMMANDS else None
    module, function = (COMMANDS[name].target if name else QUESTION).split(":")
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command()(getattr(importlib.import_module(f"researcher.cli.{module}"), function))
    try:
        app(list(arguments[bool(name) :]), prog_name=f"research {name or ''}".strip())
    except ResearcherError as error:
        if os.environ.get("RESEARCHER_DEBUG"):
            raise
        say(f"error: {error}", "red")
        sys.exit(2 if isinstance(error, UsageError) else 3)
