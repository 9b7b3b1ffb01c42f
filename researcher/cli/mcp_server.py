"""`research mcp`: serve collections to an editor or an assistant, over stdio."""

from researcher import __version__
from researcher.cli.console import say_event
from researcher.cli.options import Collections, Home, Model, Offline, Quotes
from researcher.core.call import Call
from researcher.core.events import Reporter
from researcher.service.guest import admit_guest


def serve(
    collections: Collections = None,
    model: Model = None,
    quotes: Quotes = False,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """Serve search, ask, verify and list to an MCP client. It sees only the collections named with -c."""
    call = Call(report=Reporter(say_event))
    with admit_guest(call, home, collections or (), model=model, quotes=quotes, offline=offline) as guest:
        from researcher.mcp.tool_server import build_server  # only now is its SDK known to be installed

        build_server(guest, call.report, __version__).run()
