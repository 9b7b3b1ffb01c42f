"""`research trust`."""

from typing import Annotated

from typer import Option

from researcher.cli.console import out
from researcher.cli.options import Home
from researcher.core.call import Call
from researcher.service.use_cases import Service


def trust(
    revoke: Annotated[bool, Option("--revoke", help="Take the trust back.")] = False, home: Home = None
) -> None:
    """Let this folder's settings name servers, plug-ins and commands, until one of those changes."""
    trusted = Service.trust(Call(), home, revoke=revoke)
    if trusted.settings:
        state = "No longer trusted" if revoke else "Trusted"
        out(f"{state} in {trusted.folder}: {', '.join(trusted.settings)}.")
    else:
        out(f"No setting in {trusted.folder} needs trust.")
