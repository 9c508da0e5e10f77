"""Builds the small catalogues that rules give as their good and bad examples."""

from typing import Any

ORDER_NUMBER = {"type": "string", "description": "Number of the order."}


def definition(name: str, description: str, /, **inputs: str) -> dict[str, Any]:
    """An MCP tool, with a text input for each `name="its description"`."""
    schema: dict[str, Any] = {"type": "object"}
    if inputs:
        schema["properties"] = {key: {"type": "string", "description": text} for key, text in inputs.items()}
    return {"name": name, "description": description, "inputSchema": schema}


def order_tool(
    properties: dict[str, Any] | None = None,
    root: dict[str, Any] | None = None,
    *,
    name: str = "get_order",
    description: str = "Gets one order. Returns its lines and its status.",
) -> list[dict[str, Any]]:
    """A catalogue of one sound tool, but for the parts that are given. `root` adds keywords to its input schema."""
    schema = {"type": "object", "properties": properties or {"order": ORDER_NUMBER}, **(root or {})}
    return [{"name": name, "description": description, "inputSchema": schema}]
