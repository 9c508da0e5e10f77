"""The least that answers as a local MCP server. It has one tool more than the projects' snapshots of it."""

import json
import sys

SCHEMA = {"type": "object", "properties": {}}
TOOLS = [
    {"name": "count_stock", "description": "Counts the pots on a shelf.", "inputSchema": SCHEMA},
    {"name": "list_shelves", "description": "Lists the shelves of the greenhouse.", "inputSchema": SCHEMA},
    {"name": "move_pots", "description": "Moves pots to another shelf.", "inputSchema": SCHEMA},
]
ABOUT = {
    "protocolVersion": "2025-06-18",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "stock", "version": "1"},
}

for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        result = {"initialize": ABOUT, "tools/list": {"tools": TOOLS}}.get(request["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "No such method."}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
