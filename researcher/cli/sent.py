"""`research sent`: the log of what left this machine."""

from typing import Annotated

from typer import Option

from researcher.cli.console import out_json, out_table, say
from researcher.cli.opening import opened
from researcher.cli.options import AsJson, Home
from researcher.core.json_forms import record_json


def sent(
    last: Annotated[int, Option("--last", "-n", min=0, metavar="N", help="How many to show; 0 is all.")] = 50,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Show each search, page, download, tool call and remote model call that left this machine."""
    with opened(home) as (service, call):
        entries = service.sent(call, last)
    if not entries:
        say("Nothing has left this machine from this workspace.")
    elif as_json:
        for entry in entries:
            out_json(record_json(entry))
    else:
        rows = [(e.at[:19].replace("T", " "), e.purpose, e.destination, e.detail) for e in entries]
        out_table(("when (UTC)", "what", "to", "detail"), rows)
