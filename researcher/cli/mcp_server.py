"""`research mcp`: serve collections to an editor or an assistant, over stdio."""

from dataclasses import asdict
from importlib.metadata import entry_points

from researcher.api.researcher import Researcher, resources_of
from researcher.cli.console import say_event
from researcher.cli.options import Collections, Home, Model, Offline, Quotes
from researcher.core.errors import UsageError
from researcher.core.workspace import load_settings
from researcher.specialists.builtin import MEMORY
from researcher.specialists.mcp.servers import require_sdk
from researcher.specialists.registry import ENTRY_POINTS


def serve(
    collections: Collections = None,
    model: Model = None,
    quotes: Quotes = False,
    offline: Offline = False,
    home: Home = None,
) -> None:
    """Serve search, ask, verify and list to an MCP client. It sees only the collections named with -c."""
    if not collections:
        raise UsageError(
            "name each collection to serve, since the client may be a cloud model: `research mcp -c NAME`. "
            "`research list` shows them."
        )
    require_sdk()
    from researcher.cli.mcp_server_tools import build_server

    specialists = {name: asdict(each) for name, each in load_settings(home).specialists.items()}
    unwanted = [MEMORY.name, *entry_points(group=ENTRY_POINTS).names]
    # Earlier runs, databases, plug-ins and other servers would all reach past the collections named.
    with Researcher(
        home,
        on_event=say_event,
        offline=offline or None,
        llm_model=model,
        tiers={} if model else None,
        history=False,
        web="never",
        specialists=specialists | {name: {"enabled": False} for name in unwanted},
        databases=(),
        plugins=(),
        mcp_servers={},
    ) as researcher:
        resources_of(researcher).library().for_question(collections)  # a wrong name fails now, in plain sight
        build_server(researcher, collections, quotes=quotes).run()
