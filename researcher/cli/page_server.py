"""`research serve`."""

from typing import Annotated

from typer import Option

from researcher.cli.console import say
from researcher.cli.opening import opened
from researcher.cli.options import Home, Offline
from researcher.server import running


def serve(
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="0 picks a free one.", show_default=False)
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the link.")] = False,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """Open the page, and serve the HTTP API, to this machine alone. The first line printed is the link."""

    def tell(link: str) -> None:
        print(link, flush=True)
        say("Open that link in a browser, and keep it to yourself. Ctrl-C stops.", "dim")

    with opened(home, offline=offline) as (service, call):
        running.serve(service, call, port, browser=not no_browser, tell=tell)
