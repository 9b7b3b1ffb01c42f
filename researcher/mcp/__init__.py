"""The server that `research mcp` runs."""
