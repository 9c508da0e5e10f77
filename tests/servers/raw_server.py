"""Servers of the previous protocol, most of which misbehave: `raw_server.py KIND [ARGUMENT]`.

With PID_FILE set, each first starts two children, one of them in a session of its own, and writes down all three.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

KIND, ARGUMENT = [*sys.argv[1:], ""][:2]
METHODS = []


def send(**message):
    sys.stdout.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
    sys.stdout.flush()


def tools(*names, description="Does one thing."):
    return [{"name": name, "description": description, "inputSchema": {"type": "object"}} for name in names]


def page(cursor):
    match KIND:
        case "paged":
            names, following = {None: ("ab", ""), "": ("cd", "last"), "last": ("e", None)}[cursor]
            return {"tools": tools(*names), "nextCursor": following}
        case "repeating":
            return {"tools": tools("a", "b"), "nextCursor": "again"}
        case "endless":
            return {"tools": tools(f"after_{cursor}"), "nextCursor": str(int(cursor or 0) + 1)}
        case "faulty":
            entries = tools(*"abcdefghij")
            if ARGUMENT == "required":
                entries[3]["inputSchema"]["required"] = True
            else:
                del entries[3]["inputSchema"]
            return {"tools": entries}
        case "empty":
            return {"tools": []}
        case "result":
            return json.loads(ARGUMENT)
        case "huge":
            return {"tools": tools("a", description="x" * 2**21)}
        case "changing-legacy":
            return {"tools": tools(*Path(ARGUMENT).read_text().split())}
        case "telling":
            facts = {"folder": str(Path.cwd()), "environment": dict(os.environ), "methods": METHODS}
            return {"tools": tools("facts", description=json.dumps(facts))}
    return {"tools": tools("search")}


def announce(known):
    while Path(ARGUMENT).exists():
        if (now := Path(ARGUMENT).read_text()) != known:
            known = now
            send(method="notifications/tools/list_changed")
        time.sleep(0.05)
    os._exit(0)


def start_children():
    sleeper = [sys.executable, "-c", "import time; time.sleep(120)"]
    children = [subprocess.Popen(sleeper, stdin=subprocess.DEVNULL, start_new_session=own) for own in (False, True)]
    with Path(os.environ["PID_FILE"]).open("a") as file:
        print(os.getpid(), *(child.pid for child in children), file=file)


def crash():
    print(f"Cannot reach the database. {os.environ.get('API_TOKEN', '')} {ARGUMENT}", file=sys.stderr)
    sys.exit(3)


def main():
    if "PID_FILE" in os.environ:
        start_children()
    if KIND == "crash":
        crash()
    if KIND == "hang":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        print("Warming up.", file=sys.stderr, flush=True)
        time.sleep(120)
    if KIND == "empty":
        print(f"\x1b[31mNo tools: {os.environ['API_TOKEN']} was refused.\x1b[0m", file=sys.stderr)
        print("Tried postgres://app:hunter2@db/shop", file=sys.stderr)
    if KIND == "noisy":
        print(ARGUMENT or "ready!", end="" if ARGUMENT == "no line end" else "\n", flush=True)
    if KIND == "changing-legacy":
        threading.Thread(target=announce, args=[Path(ARGUMENT).read_text()], daemon=True).start()
    for line in sys.stdin:
        request = json.loads(line)
        METHODS.append(method := request["method"])
        if method == "initialize":
            capabilities = {} if KIND == "toolless" else {"tools": {"listChanged": KIND == "changing-legacy"}}
            about = {"name": KIND, "version": "1"}
            result = {"protocolVersion": "2025-11-25", "capabilities": capabilities, "serverInfo": about}
            send(id=request["id"], result=result)
        elif method == "tools/list" and KIND == "late-crash":
            time.sleep(1)
            crash()
        elif method == "tools/list" and KIND == "refusing":
            send(id=request["id"], error={"code": -32603, "message": f"Bad token {os.environ['API_TOKEN']}"})
        elif method == "tools/list" and KIND != "toolless":
            send(id=request["id"], result=page(request.get("params", {}).get("cursor")))
        elif method == "server/discover" and KIND == "strict":
            sys.exit("Expected initialize.")
        elif "id" in request and KIND != "deaf":
            send(id=request["id"], error={"code": -32601, "message": "Method not found"})


if __name__ == "__main__":
    main()
