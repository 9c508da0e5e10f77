"""The code behind shop.json, for `patch`. It is never run."""

from mcp.server.mcpserver import MCPServer

server = MCPServer("shop")


@server.tool()
def list_orders(status: str = "", limit: int = 20):
    """Lists the orders of the plant shop, newest first."""


@server.tool()
def refund(order_id: str):
    """Reverses a charge."""
