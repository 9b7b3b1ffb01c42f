"""Each MCP server in the settings, as a specialist."""

from functools import partial
from importlib.util import find_spec

from researcher.core.errors import UsageError
from researcher.core.settings import McpServer, Settings
from researcher.specialists.contract import Specialist, Worker


def mcp_specialists(settings: Settings) -> list[Specialist]:
    """No server is started here, so its settings are all that the orchestrator knows of it."""
    return [
        Specialist(
            name=name,
            description=server.description or ", ".join([name, *server.tools]).replace("_", " "),
            build=partial(_build, name, server),
            tools=("workspace", "outbox", "model"),
            outside=not server.local,
        )
        for name, server in settings.mcp_servers.items()
        if server.tools
    ]


def require_sdk() -> None:
    if not find_spec("mcp"):
        raise UsageError("MCP support is not installed. Run `pip install 'researcher[mcp]'`.")


def _build(name: str, server: McpServer) -> Worker:
    require_sdk()
    from researcher.specialists.mcp.client import ask_server

    return partial(ask_server, name, server)
