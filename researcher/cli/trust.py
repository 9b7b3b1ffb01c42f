"""`research trust`."""

from typing import Annotated

from typer import Option

from researcher.cli.console import out
from researcher.cli.options import Home
from researcher.core import trust as marks
from researcher.core.workspace import find_workspace, read_settings_files


def trust(
    revoke: Annotated[bool, Option("--revoke", help="Take the trust back.")] = False, home: Home = None
) -> None:
    """Let this folder's settings name servers, plug-ins and commands, until one of those changes."""
    folder, _ = find_workspace(home)
    values = read_settings_files(folder)
    if not (names := ", ".join(marks.guarded(values))):
        out(f"No setting in {folder} needs trust.")
    elif revoke:
        marks.revoke(folder, values)
        out(f"No longer trusted in {folder}: {names}.")
    else:
        marks.grant(folder, values)
        out(f"Trusted in {folder}: {names}.")
