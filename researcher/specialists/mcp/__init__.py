"""The tools of MCP servers, as specialists."""
