"""A stdio MCP server that sends lists of tools exactly as a JSON file has them. A cursor is a list's position.

With "pages", each list points to the next. The file may also give "instructions".
"""

import json
import sys
from pathlib import Path

served = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
for line in sys.stdin:
    request = json.loads(line)
    if "id" not in request:
        continue
    answer = {"error": {"code": -32601, "message": "Unknown method"}}
    if request["method"] == "initialize":
        about = {"protocolVersion": "2025-11-25", "serverInfo": {"name": "pottery", "version": "1"}}
        answer = {"result": {**about, "capabilities": {"tools": {}}, "instructions": served.get("instructions", "")}}
    elif request["method"] == "tools/list":
        at = int(request.get("params", {}).get("cursor") or 0)
        has_next = served.get("pages") and at + 1 < len(served["lists"])
        answer = {"result": {"tools": served["lists"][at]} | ({"nextCursor": str(at + 1)} if has_next else {})}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
