"""An MCP server for the tests. It notes each call in the file that CALLS names."""

import os
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("tides")


def note(call):
    with Path(os.environ["CALLS"]).open("a") as calls:
        calls.write(f"{call}\n")


@server.tool()
def high_tide(harbour: str) -> str:
    """The time of high tide in a harbour."""
    note(f"high_tide {harbour}")
    return "High tide is at 06:42."


@server.tool()
def depth(metres: int) -> str:
    """Where the water has some depth."""
    raise ToolError("the gauge is broken")


@server.tool()
def open_sluice() -> str:
    """Open the sluice at high tide in the harbour."""
    note("open_sluice")
    return "Opened."


server.run()
