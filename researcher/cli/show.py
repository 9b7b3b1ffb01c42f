"""`research show`: a file as the indexer reads it."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from researcher.cli.console import out, out_json, say
from researcher.cli.options import AsJson, Home
from researcher.core.call import Call
from researcher.core.json_forms import record_json
from researcher.service.use_cases import Service


def show(
    file: Annotated[Path, Argument(metavar="FILE", help="The file to read.", readable=False)],
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Print a file as the indexer reads it. It needs no index."""
    shown = Service.show_without_opening(Call(), file, home)
    for warning in shown.warnings:
        say(f"warning: {file}: {warning}", "yellow")
    if as_json:
        out_json(record_json(shown))
        return
    for note in shown.notes:
        say(f"note: {file} {note}", "dim")
    out(shown.text)
