"""An MCP server that answers a tool call badly, in the way that its argument names."""

import json
import sys

TOOL = {"name": "high_tide", "inputSchema": {"type": "object"}}
NOTICE = {"jsonrpc": "2.0", "method": "notifications/message", "params": {"level": "info", "data": "…"}}
FLOODS = {"one line": "a" * 2**20, "notices": (json.dumps(NOTICE) + "\n") * 10_000, "rubbish": "y\n" * 2**19}

for request in map(json.loads, sys.stdin):
    method, reply = request["method"], {"error": {"code": -32601, "message": "no such method"}}
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "tides", "version": "1"}}
        reply = {"result": {"protocolVersion": request["params"]["protocolVersion"], **about}}
    elif method == "tools/list":
        reply = {"result": {"tools": [TOOL]}}
    elif method == "tools/call" and sys.argv[1] in FLOODS:
        for _ in range(200):
            sys.stdout.write(FLOODS[sys.argv[1]])
    elif method == "tools/call":
        reply = {"result": {"content": [{"type": "text", "text": "High tide \ud83d is at 06:42."}]}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
