"""Real servers, made with the SDK: `sdk_server.py KIND [ARGUMENT] [--http | --json | --sse | --oauth]`."""

import contextlib
import secrets
import socket
import sys
import time
from pathlib import Path

import anyio
from mcp.server.auth.provider import AccessToken, AuthorizationCode, RefreshToken, construct_redirect_uri
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions
from mcp.server.mcpserver import MCPServer
from mcp.server.subscriptions import InMemorySubscriptionBus, ToolsListChanged
from mcp.shared.auth import OAuthToken
from mcp.types import Tool, ToolAnnotations


class Authority:
    """Signs in whoever asks, or declines everyone."""

    def __init__(self, declines):
        self.declines, self.clients, self.codes, self.tokens = declines, {}, {}, {}

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client_info):
        self.clients[client_info.client_id] = client_info

    async def authorize(self, client, params):
        if self.declines:
            return construct_redirect_uri(str(params.redirect_uri), error="access_denied", state=params.state)
        code = secrets.token_hex()
        fields = params.model_dump(exclude={"state", "scopes"})
        self.codes[code] = AuthorizationCode(
            code=code, scopes=[], expires_at=time.time() + 300, client_id=client.client_id, **fields
        )
        return construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(self, client, authorization_code):
        return self.codes.pop(authorization_code, None)

    async def exchange_authorization_code(self, client, authorization_code):
        token = f"access-{secrets.token_hex()}"
        self.tokens[token] = AccessToken(token=token, client_id=client.client_id, scopes=[])
        return OAuthToken(access_token=token, expires_in=3600)

    async def load_refresh_token(self, client, refresh_token) -> RefreshToken | None:
        return None

    async def load_access_token(self, token):
        return self.tokens.get(token)


def build(kind, argument, **options):
    bus = InMemorySubscriptionBus()

    def names():
        return Path(argument).read_text().split()

    async def announce():
        known = names()
        while True:
            await anyio.sleep(0.05)
            if names() != known:
                known = names()
                await bus.publish(ToolsListChanged())

    @contextlib.asynccontextmanager
    async def lifespan(_):
        async with anyio.create_task_group() as tasks:
            if kind == "changing":
                tasks.start_soon(announce)
            yield
            tasks.cancel_scope.cancel()

    class Server(MCPServer):
        async def list_tools(self):
            if kind not in ("many", "changing"):
                return await super().list_tools()
            listed = names() if kind == "changing" else [f"tool_{at}" for at in range(int(argument or 5000))]
            text = "Does one thing well. " * (15 if kind == "many" else 1)
            return [Tool(name=name, description=text.strip(), input_schema={"type": "object"}) for name in listed]

    server = Server(
        "notes",
        title="Notes",
        instructions="Search before you create.",
        log_level="ERROR",
        lifespan=lifespan,
        subscriptions=bus if kind == "changing" else False,
        **options,
    )

    @server.tool(title="Search notes", annotations=ToolAnnotations(read_only_hint=True))
    def search(query: str) -> str:
        """Find notes by their words."""
        raise AssertionError("Only listing is ever requested.")

    @server.tool()
    def create_note(text: str) -> str:
        """Write a new note."""
        raise AssertionError("Only listing is ever requested.")

    return server


def main(kind, *rest):
    argument = next((word for word in rest if not word.startswith("--")), "")
    if not any(word.startswith("--") for word in rest):
        build(kind, argument).run()
        return
    import uvicorn

    listener = socket.create_server(("127.0.0.1", 0))
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    url = f"{origin}/sse" if "--sse" in rest else f"{origin}/mcp"
    options = {}
    if "--oauth" in rest:
        options["auth_server_provider"] = Authority(declines=kind == "declining")
        options["auth"] = AuthSettings(
            issuer_url=origin,
            resource_server_url=url,
            validate_token_resource=False,
            client_registration_options=ClientRegistrationOptions(enabled=True),
        )
    server = build(kind, argument, **options)
    app = server.sse_app() if "--sse" in rest else server.streamable_http_app(json_response="--json" in rest)
    print(url, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])


if __name__ == "__main__":
    main(*sys.argv[1:])
