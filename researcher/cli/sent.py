"""`research sent`: the log of what left this machine."""

from collections import deque
from dataclasses import asdict
from typing import Annotated

from typer import Option

from researcher.cli.console import out_json, out_table, say
from researcher.cli.options import AsJson, Home, open_resources
from researcher.core.json_forms import SCHEMA
from researcher.net.sent_log import SentLog


def sent(
    last: Annotated[int, Option("--last", "-n", min=0, metavar="N", help="How many to show; 0 is all.")] = 50,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Show each search, page, download, tool call and remote model call that left this machine."""
    with open_resources(home) as resources:
        entries = deque(SentLog(resources.settings.home), last or None)
    if not entries:
        say("Nothing has left this machine from this workspace.")
    elif as_json:
        for entry in entries:
            out_json({"schema": SCHEMA, **asdict(entry)})
    else:
        rows = [(e.at[:19].replace("T", " "), e.purpose, e.destination, e.detail) for e in entries]
        out_table(("when (UTC)", "what", "to", "detail"), rows)
