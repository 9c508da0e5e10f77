import asyncio
import contextlib
import gzip
import json
import logging
import queue
import socket
import threading
import time
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.servers.fixtures import http_server
from tests.support import closed_port
from toolsift import limits
from toolsift.catalogue.source import RemoteServer
from toolsift.errors import ToolsiftError
from toolsift.servers import token_store
from toolsift.servers.listing import list_server, watch_server


def listing(server, **options):
    options.setdefault("open_browser", lambda url: pytest.fail(f"Opened {url}"))
    return asyncio.run(list_server(server, **options))


def failure(server, **options):
    with pytest.raises(ToolsiftError) as caught:
        listing(server, **options)
    return str(caught.value)


@contextlib.contextmanager
def canned(answer, tls=None):
    """A server that gives the (status, headers, body) of `answer(request)`. Yields its origin and the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(self)
            status, headers, body = answer(self)
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            if isinstance(body, queue.Queue):
                for event in iter(body.get, None):
                    self.wfile.write(event.encode())
                return
            data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
            self.wfile.write(gzip.compress(data) if headers.get("Content-Encoding") == "gzip" else data)

        do_GET = do_POST = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    ("flag", "protocol"), [("--http", "2026-07-28"), ("--json", "2026-07-28"), ("--sse", "2025-11-25")]
)
def test_a_list_larger_than_the_sdks_largest_event(flag, protocol, monkeypatch):
    with http_server("many", flag) as url:
        source = listing(RemoteServer(f"{url}?key=hunter2"))
        assert (len(source.tools), source.location) == (5000, url)
        assert source.format == f"MCP server, protocol {protocol}"
        assert "HTTP 4" in failure(RemoteServer(url, "http" if flag == "--sse" else "sse"))
        assert "HTTP 404" in failure(RemoteServer(f"{url}-not"))
        monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
        assert "limit of 1 MiB" in failure(RemoteServer(url))


@pytest.mark.parametrize("announces", [True, False])
def test_watching_on_the_previous_protocol(announces):
    seen = []

    def answer(request):
        if request.command == "GET":
            if not announces or len(seen) > 1:
                return 405, {}, ""
            time.sleep(0.3)
            change = json.dumps({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"})
            return 200, {"Content-Type": "text/event-stream"}, f"data: {change}\n\n"
        message = json.loads(request.body)
        about = {"capabilities": {"tools": {"listChanged": True}}, "serverInfo": {"name": "old", "version": "1"}}
        result = {
            "initialize": {"protocolVersion": "2025-11-25", **about},
            "tools/list": {"tools": [{"name": "a", "inputSchema": {"type": "object"}}]},
        }.get(message["method"])
        if result is None:
            return (400 if "id" in message else 202), {}, ""
        session = {"Mcp-Session-Id": "1"} if announces else {}
        return 200, session, {"jsonrpc": "2.0", "id": message["id"], "result": result}

    with canned(answer) as (origin, _):
        asyncio.run(asyncio.wait_for(watch_server(RemoteServer(origin), listed=seen.append), 15))
    assert len(seen) == (2 if announces else 1)


def test_a_watch_on_the_legacy_transport_ends_with_its_stream():
    events, seen = queue.Queue(), []
    events.put("event: endpoint\ndata: /messages\n\n")

    def answer(request):
        if request.command == "GET":
            return 200, {"Content-Type": "text/event-stream"}, events
        message = json.loads(request.body)
        about = {"capabilities": {"tools": {"listChanged": True}}, "serverInfo": {"name": "old", "version": "1"}}
        results = {"initialize": {"protocolVersion": "2025-11-25", **about}, "tools/list": {"tools": []}}
        if result := results.get(message["method"]):
            events.put(f"data: {json.dumps({'jsonrpc': '2.0', 'id': message['id'], 'result': result})}\n\n")
        return 202, {}, ""

    def listed(source):
        seen.append(source)
        events.put(None)

    with canned(answer) as (origin, _):
        asyncio.run(asyncio.wait_for(watch_server(RemoteServer(origin, "sse"), listed=listed), 15))
    assert len(seen) == 1


def test_a_compressed_list_is_read_and_counted_at_its_full_size(monkeypatch):
    def answer(request):
        message = json.loads(request.body)
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "old", "version": "1"}}
        result = {
            "initialize": {"protocolVersion": "2025-11-25", **about},
            "tools/list": {"tools": [{"name": "a", "description": "x" * 2**21, "inputSchema": {"type": "object"}}]},
        }.get(message["method"])
        if result is None:
            return (400 if "id" in message else 202), {}, ""
        return 200, {"Content-Encoding": "gzip"}, {"jsonrpc": "2.0", "id": message["id"], "result": result}

    with canned(answer) as (origin, _):
        assert [tool.name for tool in listing(RemoteServer(origin)).tools] == ["a"]
        monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
        assert "limit of 1 MiB" in failure(RemoteServer(origin))


def test_a_redirect_within_the_origin_is_followed():
    def answer(request):
        return (307, {"Location": "/moved"}, "") if request.path == "/mcp" else (403, {}, "")

    with canned(answer) as (origin, _):
        assert "HTTP 403" in failure(RemoteServer(f"{origin}/mcp", headers=(("Authorization", "Bearer abc"),)))


def test_headers_arrive_and_reach_no_error_or_log(monkeypatch, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("CRM_TOKEN", "hunter2")

    def answer(request):
        error = {"code": -32000, "message": f"Bad {request.headers['Authorization']} at {request.path}"}
        return 401, {}, {"jsonrpc": "2.0", "id": None, "error": error}

    with canned(answer) as (origin, requests):
        said = failure(RemoteServer(f"{origin}/mcp?k=swordfish", headers=(("Authorization", "Bearer ${CRM_TOKEN}"),)))
        assert requests[0].headers["Authorization"] == "Bearer hunter2"
        said += failure(RemoteServer(origin.replace("//", "//me:hunter2@")))
    assert said.count("HTTP 401 Unauthorized. Check its token or key. It said: Bad *") == 1
    assert "Bad Basic ***" in said
    for text in (said, caplog.text, *capfd.readouterr()):
        assert "hunter2" not in text
        assert "swordfish" not in text


@pytest.mark.parametrize("transport", ["auto", "sse"])
def test_headers_do_not_follow_a_redirect_to_another_origin(transport):
    with (
        canned(lambda _: (200, {}, {})) as (elsewhere, arrived),
        canned(lambda _: (307, {"Location": elsewhere}, "")) as (origin, _),
    ):
        assert "redirects elsewhere" in failure(RemoteServer(origin, transport, (("X-Key", "hunter2"),)))
    assert arrived == []


def test_a_web_page_is_not_a_server():
    with canned(lambda _: (200, {"Content-Type": "text/html"}, "<html>")) as (origin, _):
        assert "text/html" in failure(RemoteServer(origin))


def test_a_port_that_refuses_or_never_answers():
    async def cancel(server):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(list_server(server, timeout=600), 0.3)

    assert "connection was refused" in failure(RemoteServer(f"http://127.0.0.1:{closed_port()}"))
    with socket.create_server(("127.0.0.1", 0)) as port:
        server = RemoteServer(f"http://127.0.0.1:{port.getsockname()[1]}")
        assert "did not answer within 0.3 s" in failure(server, timeout=0.3)
        asyncio.run(cancel(server))


def test_what_is_not_an_address_or_a_header():
    assert "must begin with http" in failure(RemoteServer("notes"))
    assert "Cannot list the server" in failure(RemoteServer("http://[broken"))
    with canned(lambda _: (200, {}, {})) as (origin, requests):
        assert failure(RemoteServer(origin, headers=(("X-Key", "a\nb"),))).endswith("outside ASCII.")
    assert requests == []


class Browser:
    def __init__(self, delay=0):
        self.delay, self.opened = delay, []

    def __call__(self, url):
        self.opened.append(url)
        threading.Timer(
            self.delay, lambda: urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).close()
        ).start()


@pytest.fixture(scope="module")
def guarded():
    with http_server("good", "--oauth") as url:
        yield RemoteServer(url)


@pytest.fixture(autouse=True)
def _signed_out(monkeypatch):
    monkeypatch.setattr(token_store, "_tokens_in_memory", {})


def test_signing_in_is_off_the_clock_and_kept_in_the_keyring(guarded, memory_keyring, caplog):
    caplog.set_level(logging.DEBUG)
    browser = Browser(delay=3.5)
    assert len(listing(guarded, open_browser=browser, timeout=3).tools) == 2
    assert [url.startswith("http://127.0.0.1:") for url in browser.opened] == [True]
    assert {service for service, _ in memory_keyring.values} == {"toolsift-oauth"}
    assert "access-" not in caplog.text
    token_store._tokens_in_memory.clear()
    assert len(listing(guarded).tools) == 2


def test_without_a_keyring_a_sign_in_lasts_for_the_process(guarded, memory_keyring, monkeypatch):
    memory_keyring.broken = True
    monkeypatch.setattr("webbrowser.open", lambda url: Browser()(url) or True)
    assert len(listing(guarded, open_browser=None).tools) == 2
    assert len(listing(guarded).tools) == 2


def test_cancelling_a_sign_in(guarded):
    async def cancel():
        task = asyncio.create_task(list_server(guarded, open_browser=lambda _: task.cancel()))
        await asyncio.wait([task], timeout=30)
        assert task.cancelled()

    asyncio.run(cancel())
    assert len(listing(guarded, open_browser=Browser()).tools) == 2


def test_a_declined_sign_in():
    with http_server("declining", "--oauth") as url:
        assert failure(RemoteServer(url), open_browser=Browser()).endswith("the sign-in was declined.")


def test_a_sign_in_page_that_is_not_on_the_web_is_not_opened():
    def answer(request):
        if "oauth-protected-resource" in request.path:
            return 200, {}, {"resource": f"{origin}/mcp", "authorization_servers": [origin]}
        if "oauth-authorization-server" in request.path:
            endpoints = {"token_endpoint": f"{origin}/token", "registration_endpoint": f"{origin}/register"}
            ways = {"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}
            return 200, {}, {"issuer": origin, "authorization_endpoint": "notes-app:sign-in", **endpoints, **ways}
        if request.path == "/register":
            return 201, {}, {**json.loads(request.body), "client_id": "1"}
        return 401, {"WWW-Authenticate": "Bearer"}, ""

    with canned(answer) as (origin, _):
        assert "signing in failed" in failure(RemoteServer(f"{origin}/mcp"))
